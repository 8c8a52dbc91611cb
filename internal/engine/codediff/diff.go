package codediff

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"assay/internal/engine/git"
)

const (
	// MaxBytes is the largest side that is compared line by line.
	MaxBytes = 8 << 20
	// MaxLines is the most lines that one diff shows.
	MaxLines = 50_000
	// Around is the usual number of unchanged lines on each side of a change.
	Around = 3
	// Whole is a number of surrounding lines that shows every line.
	Whole = MaxBytes
)

// Diff is the comparison of one file or text.
type Diff struct {
	Hunks          []Hunk
	Added, Removed int
	// Notes are sentences about what the lines do not show.
	Notes []string
	// Partial is set when some unchanged lines are left out.
	Partial bool
	// Withheld is set when the content differs and no line is shown. A note says why.
	Withheld bool
}

// Compare reads one file from both trees, and shows each change with so many lines around it.
func Compare(base, head *git.Tree, file File, around int) (Diff, error) {
	diff, err := compareContent(base, head, file, around)
	diff.Notes = append(modeNotes(file), diff.Notes...)
	return diff, err
}

func compareContent(base, head *git.Tree, file File, around int) (Diff, error) {
	if file.Identical() {
		return Diff{Notes: []string{"The content is identical."}}, nil
	}
	if size := file.Size(base, head); size > MaxBytes {
		return tooLarge(size), nil
	}
	before, err := contentOf(base, file.Before)
	if err != nil {
		return Diff{}, err
	}
	after, err := contentOf(head, file.After)
	if err != nil {
		return Diff{}, err
	}
	switch {
	case len(before) == 0 && len(after) == 0:
		return Diff{Notes: []string{"The file is empty."}}, nil
	case isBinary(before) || isBinary(after):
		return withheld("This file is binary, so no lines are shown. It was %s and is now %s.", sizeInWords(base, file.Before), sizeInWords(head, file.After)), nil
	}
	return Texts(file.Path(), string(before), string(after), around), nil
}

// Texts compares two texts. The name's extension chooses the highlighting.
func Texts(name, before, after string, around int) Diff {
	if size := max(len(before), len(after)); size > MaxBytes {
		return tooLarge(int64(size))
	}
	oldLines, newLines := linesOf(before), linesOf(after)
	edits := align(oldLines, newLines)
	groups := groupEdits(edits, len(oldLines), around)

	var diff Diff
	for _, edit := range edits {
		diff.Removed += edit.End - edit.Start
		diff.Added += edit.ReplEnd - edit.ReplStart
	}
	shown := diff.Added
	for _, group := range groups {
		shown += group.oldEnd - group.oldStart
	}
	if shown > MaxLines {
		return diff.tooLong(shown)
	}
	if len(edits) == 0 {
		return diff
	}

	diff.Partial = shown < len(oldLines)+diff.Added
	oldSide, newSide := newSide(name, before, oldLines), newSide(name, after, newLines)
	for _, group := range groups {
		diff.Hunks = append(diff.Hunks, group.hunk(oldSide, newSide))
	}
	if strings.ReplaceAll(before, "\r\n", "\n") == strings.ReplaceAll(after, "\r\n", "\n") {
		diff.Notes = append(diff.Notes, "Only the line endings differ.")
	}
	return diff
}

func withheld(format string, args ...any) Diff {
	return Diff{Withheld: true, Notes: []string{fmt.Sprintf(format, args...)}}
}

func (d Diff) tooLong(shown int) Diff {
	refusal := withheld("This diff has %d lines, and at most %d are shown. Read it with git diff.", shown, MaxLines)
	refusal.Added, refusal.Removed = d.Added, d.Removed
	return refusal
}

// Seek marks a line of the old or the new side, and reports whether the diff shows it.
func (d Diff) Seek(line int, old bool) bool {
	for _, hunk := range d.Hunks {
		for i, shown := range hunk.Lines {
			if old && hunk.Within == nil && shown.Old == line || !old && shown.New == line {
				hunk.Lines[i].Sought = true
				return true
			}
		}
	}
	return false
}

func tooLarge(size int64) Diff {
	return withheld("This file is too large to show: %s, where the limit is %s. Read it with git diff.", byteSize(size), byteSize(MaxBytes))
}

func byteSize(size int64) string { return humanize.IBytes(uint64(max(size, 0))) }

func sizeOf(tree *git.Tree, file *git.File) int64 {
	if file == nil {
		return 0
	}
	return tree.Size(*file)
}

func sizeInWords(tree *git.Tree, file *git.File) string {
	if file == nil {
		return "absent"
	}
	return byteSize(tree.Size(*file))
}

func contentOf(tree *git.Tree, file *git.File) ([]byte, error) {
	if file == nil {
		return nil, nil
	}
	return tree.Content(*file)
}

// isBinary is git's test, except that a few NUL bytes in a source file do not hide its lines.
func isBinary(content []byte) bool {
	start := content[:min(len(content), 8000)]
	return bytes.IndexByte(start, 0) >= 0 && (bytes.Count(start, []byte{0}) > 4 || len(bytes.ToValidUTF8(start, nil)) < len(start)-3)
}

func modeNotes(file File) []string {
	if file.Before != nil && file.After != nil && file.Before.Mode != file.After.Mode {
		return []string{fmt.Sprintf("This was %s and is now %s.", modeInWords(file.Before.Mode), modeInWords(file.After.Mode))}
	}
	entry := file.After
	if entry == nil {
		entry = file.Before
	}
	switch {
	case entry.Mode == git.Symlink:
		return []string{"This is a symbolic link. The line is its target."}
	case entry.Mode == git.Submodule:
		return []string{"This is a submodule. The line is its commit."}
	case entry.Mode == git.Executable && file.Before == nil:
		return []string{"This file is executable."}
	}
	return nil
}

func modeInWords(mode git.Mode) string {
	switch mode {
	case git.Executable:
		return "an executable file"
	case git.Symlink:
		return "a symbolic link"
	case git.Submodule:
		return "a submodule"
	default:
		return "a plain file"
	}
}
