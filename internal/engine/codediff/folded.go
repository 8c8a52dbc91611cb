package codediff

import (
	"slices"
	"strings"

	"assay/internal/engine/git"
)

// CompareFolded is Compare with the lines of some folds taken out. No two folds may share a line.
func CompareFolded(base, head *git.Tree, file File, folds []Fold, around int) (Diff, error) {
	if len(folds) == 0 {
		return Compare(base, head, file, around)
	}
	before, after, err := file.Texts(base, head)
	if err != nil {
		return Diff{}, err
	}
	oldSide, newSide := newSideOf(file.Path(), before), newSideOf(file.Path(), after)
	diff := draw(interleave(oldSide.lines, newSide.lines, folds), oldSide, newSide, around)

	origins := map[string]side{}
	var hunks []Hunk
	for _, hunk := range diff.Hunks {
		hunks = append(hunks, hunk)
		fold := hunk.Fold
		if fold == nil || fold.Kind != Carried || fold.New.Len() == 0 {
			continue
		}
		if _, known := origins[fold.OtherPath]; !known {
			text, err := base.Read(fold.OtherPath)
			if err != nil {
				return Diff{}, err
			}
			origins[fold.OtherPath] = newSideOf(fold.OtherPath, string(text))
		}
		edit := excerpt(origins[fold.OtherPath], newSide, fold.Other, fold.New, around)
		for _, part := range edit.Hunks {
			part.Within = fold
			hunks = append(hunks, part)
		}
		diff.Added, diff.Removed, diff.Partial = diff.Added+edit.Added, diff.Removed+edit.Removed, diff.Partial || edit.Partial
	}
	diff.Hunks = hunks
	diff = diff.bounded()
	diff.Notes = append(modeNotes(file), diff.Notes...)
	return diff, nil
}

// Unfold shows every line that a fold of the file stands for.
func Unfold(base, head *git.Tree, file File, oldLines, newLines Range) (Diff, error) {
	if size := file.Size(base, head); size > MaxBytes {
		return tooLarge(size), nil
	}
	before, after, err := file.Texts(base, head)
	if err != nil {
		return Diff{}, err
	}
	return excerpt(newSideOf(file.Path(), before), newSideOf(file.Path(), after), oldLines, newLines, Whole).bounded(), nil
}

// Unchanged shows some lines of a file whose content is the same on both sides.
func Unchanged(head *git.Tree, file File, lines Range) (Diff, error) {
	if size := file.Size(head, head); size > MaxBytes {
		return tooLarge(size), nil
	}
	content, err := contentOf(head, file.After)
	if err != nil {
		return Diff{}, err
	}
	both := newSideOf(file.Path(), string(content))
	var hunk Hunk
	for index := max(lines.First-1, 0); index < min(lines.Last, len(both.lines)); index++ {
		hunk.Lines = append(hunk.Lines, keptLine(both, position{index, index}))
	}
	return Diff{Hunks: []Hunk{hunk}}, nil
}

// Texts reads both sides of the file. An absent one is empty.
func (f File) Texts(base, head *git.Tree) (before, after string, err error) {
	oldContent, err := contentOf(base, f.Before)
	if err != nil {
		return "", "", err
	}
	newContent, err := contentOf(head, f.After)
	return string(oldContent), string(newContent), err
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

func newSideOf(name, text string) side { return newSide(name, text, linesOf(text)) }

// excerpt compares some lines of each side.
func excerpt(before, after side, oldLines, newLines Range, around int) Diff {
	entries := interleave(oldLines.of(before.lines), newLines.of(after.lines), nil)
	for i := range entries {
		if entries[i].old > 0 {
			entries[i].old += oldLines.First - 1
		}
		if entries[i].new > 0 {
			entries[i].new += newLines.First - 1
		}
	}
	return draw(entries, before, after, around)
}
