package git_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/git"
	"assay/internal/engine/git/gittest"
)

func contents(tree *git.Tree) map[string]string {
	files := map[string]string{}
	for _, file := range tree.Files() {
		files[file.Path] = string(ok(tree.Content(file)))
	}
	return files
}

func TestTreeGivesBackEveryByteAndName(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"empty": "", "image.bin": "\x00\xff\n\x00", "crlf.txt": "a\r\nb", "-dash": "dash",
		"tab\tand\nnewline": "odd", "déjà vu/ü.txt": "accents", "large": strings.Repeat("0123456789", 30_000),
	}
	source := gittest.New(t)
	source.Commit("files", files)
	tree := source.Tree("main")

	if got := contents(tree); !maps.Equal(got, files) {
		t.Errorf("the tree differs from what was committed; it holds %q", slices.Sorted(maps.Keys(got)))
	}
	if inMemory := git.MemoryTree(files); !slices.Equal(inMemory.Files(), tree.Files()) {
		t.Errorf("a tree in memory lists %v, git %v", inMemory.Files(), tree.Files())
	}
	for _, file := range tree.Files() {
		if got := tree.Size(file); got != int64(len(files[file.Path])) {
			t.Errorf("%q has the size %d", file.Path, got)
		}
	}
	if want := source.Git("rev-parse", "main^{tree}"); tree.ID != want {
		t.Errorf("the tree's id is %s, want %s", tree.ID, want)
	}
	if _, err := tree.Read("missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing file", err)
	}
}

func TestALostObjectIsAnErrorAndSparesTheOthers(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	source.Commit("files", map[string]string{"lost": "lost", "kept": "kept"})
	id := source.Git("rev-parse", "main:lost")
	if err := os.Remove(filepath.Join(source.Dir, ".git", "objects", id[:2], id[2:])); err != nil {
		t.Fatal(err)
	}
	tree := source.Tree("main")
	_, err := tree.Read("lost")
	wantError(t, err, "it is missing")
	if got := string(ok(tree.Read("kept"))); got != "kept" {
		t.Errorf("read %q after the error", got)
	}
}

func TestReadFollowsNoLink(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	if err := os.Symlink("../outside", filepath.Join(source.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	source.Commit("link", nil)
	_, err := source.Tree("main").Read("link")
	wantError(t, err, "symbolic link")
}

func TestAModeChangeIsAChange(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	source.Commit("script", map[string]string{"run": "true"})
	source.Git("update-index", "--chmod=+x", "run")
	source.Git("commit", "--message=executable")
	changes := git.Changes(source.Tree("main~1"), source.Tree("main"))
	if len(changes) != 1 || changes[0].After.Mode != git.Executable {
		t.Errorf("got %+v, want run made executable", changes)
	}
}

// The names sort just before and after a slash.
func anyFiles() *rapid.Generator[map[string]string] {
	return rapid.MapOf(rapid.StringMatching(`a[-.0]?(/b[-0]?){0,2}`), rapid.SampledFrom([]string{"", "x", "y"}))
}

func TestChangesTurnTheBaseIntoTheHead(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		files, want := anyFiles().Draw(t, "base"), anyFiles().Draw(t, "head")
		head := git.MemoryTree(want)
		for _, change := range git.Changes(git.MemoryTree(files), head) {
			switch {
			case change.After == nil:
				delete(files, change.Path)
			case change.Before != nil && files[change.Path] == want[change.Path]:
				t.Fatalf("%s is listed, and did not change", change.Path)
			default:
				files[change.Path] = string(ok(head.Content(*change.After)))
			}
		}
		if !maps.Equal(files, want) {
			t.Fatalf("got %v, want %v", files, want)
		}
	})
}

func TestUnderListsOneFolder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		tree := git.MemoryTree(anyFiles().Draw(t, "files"))
		want := slices.DeleteFunc(slices.Clone(tree.Files()), func(file git.File) bool { return !strings.HasPrefix(file.Path, "a/") })
		if got := tree.Under("a"); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
