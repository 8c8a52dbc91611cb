package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// overlay is the store of a tree in which some files of one tree lie over those of another.
type overlay struct {
	under, over *Tree
	files       []File
	dropped     []string
}

// With gives the tree with some plain files of another in place of its own, and without those that the other lacks.
// It can be used while both are open.
func (t *Tree) With(other *Tree, paths []string) *Tree {
	store := &overlay{under: t, over: other}
	for _, name := range paths {
		if file, found := other.Lookup(name); found && file.IsRegular() {
			store.files = append(store.files, file)
		} else if own, has := t.Lookup(name); !found && has && own.IsRegular() {
			store.dropped = append(store.dropped, name)
		}
	}
	files := slices.DeleteFunc(slices.Concat(store.files, t.files), func(file File) bool { return slices.Contains(store.dropped, file.Path) })
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return &Tree{objects: store, files: slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })}
}

func (o *overlay) holder(id string) objectStore {
	if slices.ContainsFunc(o.files, func(file File) bool { return file.ID == id }) {
		return o.over.objects
	}
	return o.under.objects
}

func (o *overlay) read(id string) ([]byte, error) { return o.holder(id).read(id) }
func (o *overlay) size(id string) (int64, error)  { return o.holder(id).size(id) }
func (*overlay) close()                           {}

func (o *overlay) checkout(ctx context.Context, dir string) error {
	if err := o.under.Checkout(ctx, dir); err != nil {
		return err
	}
	for _, name := range o.dropped {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return o.over.writeFiles(dir, o.files)
}

// writeFiles follows no symbolic link out of the folder.
func (t *Tree) writeFiles(dir string, files []File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, file := range files {
		content, err := t.Content(file)
		if err != nil {
			return err
		}
		if err := root.MkdirAll(path.Dir(file.Path), 0o700); err != nil {
			return err
		}
		switch file.Mode {
		case Regular:
			err = root.WriteFile(file.Path, content, 0o600)
		case Executable:
			err = root.WriteFile(file.Path, content, 0o700)
		case Symlink:
			err = root.Symlink(string(content), file.Path)
		case Submodule:
			err = root.Mkdir(file.Path, 0o700)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
