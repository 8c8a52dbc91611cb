package git_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/engine/git/gittest"
)

// onDisk reads every file below dir, those of .git included.
func onDisk(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(ok(fs.ReadFile(folder, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func snapshot(t *testing.T, source *gittest.Repo) map[string]string {
	t.Helper()
	tree := ok(source.Open().WorkingTree(t.Context()))
	defer tree.Close()
	return contents(tree)
}

func TestSnapshotShowsTheFilesAndLeavesTheRepositoryUntouched(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"core.untrackedCache", "core.splitIndex"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			source := gittest.New(t)
			source.Git("config", setting, "true")
			source.Commit("base", map[string]string{".gitignore": "*.log", "edited": "old", "deleted": "old"})
			source.Write(map[string]string{"edited": "staged"})
			source.Git("add", "edited")
			source.Write(map[string]string{"edited": "new", "new/untracked": "new", "ignored.log": "noise"})
			if err := os.Remove(filepath.Join(source.Dir, "deleted")); err != nil {
				t.Fatal(err)
			}
			before := onDisk(t, source.Dir)

			want := map[string]string{".gitignore": "*.log", "edited": "new", "new/untracked": "new"}
			if got := snapshot(t, source); !maps.Equal(got, want) {
				t.Errorf("the snapshot holds %v, want %v", got, want)
			}
			if !maps.Equal(onDisk(t, source.Dir), before) {
				t.Error("the snapshot wrote to the repository")
			}
		})
	}
}

func TestSnapshotSeesAnEditThatGitWasToldToOverlook(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	source.Commit("base", map[string]string{"rules.py": "old"})
	source.Git("update-index", "--assume-unchanged", "rules.py")
	source.Write(map[string]string{"rules.py": "edited"})
	if got := snapshot(t, source)["rules.py"]; got != "edited" {
		t.Errorf("the snapshot holds %q", got)
	}
}

func TestSnapshotHasTheIDThatGitGivesItsFiles(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		source := gittest.New(t)
		if err := os.RemoveAll(filepath.Join(source.Dir, ".git")); err != nil {
			t.Fatal(err)
		}
		source.Git("init", "--object-format="+format)
		// The names sort just before and after a slash.
		source.Write(map[string]string{"a-b": "", "a.b/c": "1", "a/b/c": "2", "a/b.c": "3", "a/b0": "4", "a0": "5", "tab\t ü": "6"})
		if err := errors.Join(os.Symlink("a0", filepath.Join(source.Dir, "link")), os.Chmod(filepath.Join(source.Dir, "a0"), 0o700)); err != nil {
			t.Fatal(err)
		}
		source.Git("init", "--object-format="+format, "a/b-")
		source.Git("-C", "a/b-", "commit", "--allow-empty", "--message=a submodule")
		tree := ok(source.Open().WorkingTree(t.Context()))
		t.Cleanup(tree.Close)

		if committed := source.Tree(source.Commit("all", nil)); tree.ID != committed.ID || !slices.Equal(tree.Files(), committed.Files()) {
			t.Errorf("the snapshot is %s with %v, the commit %s with %v", tree.ID, tree.Files(), committed.ID, committed.Files())
		}
	}
}

func TestSnapshotBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	files := map[string]string{"a": "a"}
	source.Write(files)
	if got := snapshot(t, source); !maps.Equal(got, files) {
		t.Errorf("the snapshot holds %v", got)
	}
}

func TestCheckoutHoldsTheCommitAndLeavesTheSourceUntouched(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	source.Commit("old", map[string]string{"dir/a": "old"})
	source.Commit("new", map[string]string{"dir/a": "new", "later": "new"})
	before, dir := onDisk(t, source.Dir), t.TempDir()

	if err := source.Tree("main~1").Checkout(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	if got := onDisk(t, dir); got["dir/a"] != "old" || got["later"] != "" {
		t.Errorf("dir/a is %q and later is %q", got["dir/a"], got["later"])
	}
	if !maps.Equal(onDisk(t, source.Dir), before) {
		t.Error("the checkout wrote to the source")
	}
}
