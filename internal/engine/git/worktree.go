package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// WorkingTree takes a snapshot of the checkout, untracked files included and ignored ones left out.
// It writes to a scratch index and object folder, so the repository stays as it was.
func (r *Repo) WorkingTree(ctx context.Context) (*Tree, error) {
	scratch, err := os.MkdirTemp("", "assay-snapshot-")
	if err != nil {
		return nil, err
	}
	tree, err := r.snapshot(ctx, scratch)
	if err != nil {
		_ = os.RemoveAll(scratch)
		return nil, err
	}
	tree.WorkDir, tree.scratch = r.dir, scratch
	return tree, nil
}

func (r *Repo) snapshot(ctx context.Context, scratch string) (*Tree, error) {
	index, objects := r.places.index, r.places.objects
	scratchIndex := filepath.Join(scratch, "index")
	if err := copyIndex(index, scratchIndex); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	staged := r.with("GIT_INDEX_FILE="+scratchIndex, "GIT_OBJECT_DIRECTORY="+scratch,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(objects))
	staged.options = []string{"-c", "core.splitIndex=false"} // a split index keeps a part in the repository
	files, overlooked, err := staged.stageAll(ctx)
	if err == nil && len(overlooked) > 0 {
		marked := strings.NewReader(strings.Join(overlooked, "\x00"))
		if _, err = staged.output(ctx, marked, "update-index", "--no-assume-unchanged", "-z", "--stdin"); err == nil {
			files, _, err = staged.stageAll(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Tree{ID: treeID(files), repo: staged, files: files, objects: staged.catFile(ctx)}, nil
}

// stageAll adds every file to the index, and lists that. It also names the files whose edits git was told to overlook.
func (r *Repo) stageAll(ctx context.Context) (files []File, overlooked []string, err error) {
	if _, err := r.output(ctx, nil, "add", "--all"); err != nil {
		return nil, nil, err
	}
	listing, err := r.line(ctx, "ls-files", "-v", "--stage", "-z")
	if err != nil {
		return nil, nil, err
	}
	for header, path := range entriesOf(listing) {
		mark, mode, id, stage := header[0], header[1], header[2], header[3]
		if stage != "0" {
			return nil, nil, fmt.Errorf("%s has a merge conflict; resolve it first", path)
		}
		if mark == "h" {
			overlooked = append(overlooked, path)
		}
		files = append(files, File{Path: path, Mode: Mode(mode), ID: id})
	}
	return files, overlooked, settle(files)
}

// copyIndex keeps the modification time: git relies on it to notice a file edited just after it was staged.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// Checkout writes the tree's files into an empty folder, as a repository of its own that borrows the objects.
// No hook or filter of the machine's git configuration runs.
func (t *Tree) Checkout(ctx context.Context, dir string) error {
	if over, isOverlay := t.objects.(*overlay); isOverlay && over.under.Commit != "" {
		return over.checkout(ctx, dir)
	}
	if t.repo == nil {
		return t.writeFiles(dir, t.files)
	}
	facts, err := t.repo.line(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return err
	}
	format, objects, _ := strings.Cut(facts, "\n")
	unconfigured := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS="}
	clone := (&Repo{dir: dir, env: unconfigured}).withoutMachineAttributes()
	if _, err := clone.output(ctx, nil, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return err
	}
	_, err = clone.output(ctx, nil, "checkout", "--quiet", "--detach", t.Commit)
	return err
}
