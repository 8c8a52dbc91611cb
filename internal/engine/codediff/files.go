// Package codediff turns two trees, or two texts, into what a reviewer reads:
// a list of files, and for each its hunks, with syntax classes and word marks.
// Whatever it cannot show as lines, it states in a note.
package codediff

import (
	"cmp"
	"slices"

	"assay/internal/engine/git"
)

// Status is what happened to a file.
type Status string

// The statuses of a file.
const (
	Added    Status = "added"
	Deleted  Status = "deleted"
	Modified Status = "modified"
	Renamed  Status = "renamed"
)

// File is one entry of a diff. Before is nil for a new file, and After for a deleted one.
type File struct {
	Before, After *git.File
}

// Path is where the file is now, or where it was if it was deleted.
func (f File) Path() string { return cmp.Or(f.After, f.Before).Path }

// Size is that of the larger side, in bytes.
func (f File) Size(base, head *git.Tree) int64 {
	return max(sizeOf(base, f.Before), sizeOf(head, f.After))
}

// Identical reports whether only the path or the mode changed.
func (f File) Identical() bool { return f.Before != nil && f.After != nil && f.Before.ID == f.After.ID }

// Status says what happened to the file.
func (f File) Status() Status {
	switch {
	case f.Before == nil:
		return Added
	case f.After == nil:
		return Deleted
	case f.Before.Path != f.After.Path:
		return Renamed
	default:
		return Modified
	}
}

// Files lists what differs between two trees, sorted by path. It reads content only to pair renamed files.
func Files(base, head *git.Tree) ([]File, error) {
	var files []File
	var deleted, added []*git.File
	for _, change := range git.Changes(base, head) {
		switch {
		case change.Before == nil:
			added = append(added, change.After)
		case change.After == nil:
			deleted = append(deleted, change.Before)
		default:
			files = append(files, File{Before: change.Before, After: change.After})
		}
	}

	renames := pairing{origin: map[*git.File]*git.File{}, taken: map[*git.File]bool{}}
	renames.pairIdentical(head, deleted, added)
	if err := renames.pairSimilar(base, head, deleted, added); err != nil {
		return nil, err
	}
	for _, file := range added {
		files = append(files, File{Before: renames.origin[file], After: file})
	}
	for _, file := range deleted {
		if !renames.taken[file] {
			files = append(files, File{Before: file})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path(), b.Path()) })
	return files, nil
}

// At finds the entry that Files listed, by its two paths, without pairing renames again.
// A path is empty for a side that has no file.
func At(base, head *git.Tree, beforePath, afterPath string) (File, bool) {
	var file File
	if before, found := base.Lookup(beforePath); found {
		file.Before = &before
	} else if beforePath != "" {
		return File{}, false
	}
	if after, found := head.Lookup(afterPath); found {
		file.After = &after
	} else if afterPath != "" {
		return File{}, false
	}
	return file, file != File{}
}
