package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// MaxFileSize is the largest file that a Tree reads into memory.
const MaxFileSize = 100 << 20

// ErrTooLarge is returned for a file past MaxFileSize.
var ErrTooLarge = errors.New("file too large")

// Mode is the kind of a tree entry, in git's notation.
type Mode string

// The modes that git stores.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
)

// File is one entry of a Tree. Its ID is the hash of its content.
type File struct {
	Path string
	Mode Mode
	ID   string
}

// IsRegular reports whether the entry is a plain file, executable or not.
func (f File) IsRegular() bool { return f.Mode == Regular || f.Mode == Executable }

// Tree is an immutable set of files: a commit, or a snapshot of the working tree.
// It is safe for concurrent use, and must be closed.
type Tree struct {
	// ID is the tree's object id. Git holds no such object for a snapshot.
	ID string
	// Commit is empty unless the tree is a commit's.
	Commit string
	// WorkDir is the checkout's folder when the tree is a snapshot of it.
	WorkDir string

	repo    *Repo
	files   []File // sorted by path
	objects objectStore
	scratch string // holds the objects of a snapshot
}

// Tree opens the files of a commit id. Reads stop working when ctx ends.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	objects := r.catFile(ctx)
	tree := &Tree{Commit: commit, repo: r, objects: objects}
	var naming errgroup.Group
	naming.Go(func() (err error) {
		tree.ID, err = objects.treeOf(commit)
		return err
	})
	listing, err := r.line(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	for header, path := range entriesOf(listing) {
		tree.files = append(tree.files, File{Path: path, Mode: Mode(header[0]), ID: header[2]})
	}
	if err := cmp.Or(err, naming.Wait(), settle(tree.files)); err != nil {
		tree.Close()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return tree, nil
}

// entriesOf gives the header's words and the path of each entry that ls-tree or ls-files listed with -z.
func entriesOf(listing string) iter.Seq2[[4]string, string] {
	return func(yield func([4]string, string) bool) {
		for entry := range strings.SplitSeq(listing, "\x00") {
			header, path, found := strings.Cut(entry, "\t")
			var words [4]string
			for i := range words {
				words[i], header, _ = strings.Cut(header, " ")
			}
			if found && !yield(words, path) {
				return
			}
		}
	}
}

// settle sorts a tree's files, and refuses a path that leads out of it.
func settle(files []File) error {
	for _, file := range files {
		if leavesRepo(file.Path) {
			return fmt.Errorf("the path %q leaves the repository; remove it from the commit", file.Path)
		}
	}
	slices.SortFunc(files, byPath)
	return nil
}

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

func leavesRepo(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return true
		}
	}
	return false
}

// Files lists every entry, sorted by path. The caller must not change it.
func (t *Tree) Files() []File { return t.files }

func (t *Tree) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
}

// Lookup finds the entry at a slash-separated path.
func (t *Tree) Lookup(path string) (File, bool) {
	if i, found := t.search(path); found {
		return t.files[i], true
	}
	return File{}, false
}

// Under lists the entries below a folder, at any depth. "" and "." are the top.
func (t *Tree) Under(dir string) []File {
	if dir == "" || dir == "." {
		return t.files
	}
	dir = strings.TrimSuffix(dir, "/")
	first, _ := t.search(dir + "/")
	end, _ := t.search(dir + "0") // '0' follows '/'
	return t.files[first:end:end]
}

// Read gives the content of a plain file. It follows no symbolic link, and wraps fs.ErrNotExist for a missing path.
func (t *Tree) Read(path string) ([]byte, error) {
	file, found := t.Lookup(path)
	switch {
	case !found:
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	case file.Mode == Symlink:
		return nil, fmt.Errorf("%s is a symbolic link, which could lead out of the repository; commit the file itself", path)
	}
	return t.Content(file)
}

// Size gives an entry's length in bytes. It asks git, so it is not for a walk over the whole tree.
// It is 0 for a submodule, and for an entry that cannot be read, of which Content says why.
func (t *Tree) Size(file File) int64 {
	if file.Mode == Submodule {
		return 0
	}
	size, _ := t.objects.size(file.ID)
	return size
}

// Content gives what git stores for an entry: a file's bytes, a link's target or a submodule's commit id.
func (t *Tree) Content(file File) ([]byte, error) {
	if file.Mode == Submodule {
		return []byte(file.ID + "\n"), nil
	}
	size, err := t.objects.size(file.ID)
	if err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		return nil, fmt.Errorf("%s: %w: the limit is %d MiB", file.Path, ErrTooLarge, MaxFileSize>>20)
	}
	return t.objects.read(file.ID)
}
