package codediff

import (
	"cmp"
	"strconv"
	"strings"

	"assay/internal/engine/pattern"
)

// Patched is one file's part of a patch.
type Patched struct {
	// Path is empty for text that comes before the first file.
	Path string
	Diff
	// shown is the last old line that a hunk has held.
	shown int
}

var hunkHeader = pattern.Lazy(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

// ReadPatch reads the output of git diff, which may be cut short. A line that is not part of a hunk becomes a note.
func ReadPatch(patch string) (files []Patched) {
	for lines := linesOf(patch); len(lines) > 0; {
		line := strings.TrimRight(lines[0], "\r\n")
		lines = lines[1:]
		if names, starts := strings.CutPrefix(line, "diff --git "); starts {
			files = append(files, Patched{Path: newName(names)})
			continue
		}
		if len(files) == 0 {
			files = append(files, Patched{})
		}
		file := &files[len(files)-1]
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			lines = file.readHunk(header, lines)
		} else if word, _, _ := strings.Cut(line, " "); line != "" && (file.Path == "" || word != "index" && word != "---" && word != "+++") {
			file.Notes = append(file.Notes, line)
		}
	}
	return files
}

// newName finds the second of a header's two names.
func newName(names string) string {
	if at := strings.LastIndex(names, ` "b/`); at >= 0 {
		if name, err := strconv.Unquote(names[at+1:]); err == nil {
			return name[len("b/"):]
		}
	}
	// A name may hold " b/", but is only repeated in the middle.
	if first, second := names[:len(names)/2], names[len(names)/2:]; strings.TrimPrefix(first, "a/") == strings.TrimPrefix(second, " b/") {
		return strings.TrimPrefix(first, "a/")
	}
	_, name, _ := strings.Cut(names, " b/")
	return cmp.Or(name, names)
}

// readHunk takes the lines that its header counts, and returns the rest.
func (p *Patched) readHunk(header, lines []string) []string {
	number := func(i int) int {
		n, _ := strconv.Atoi(cmp.Or(header[i], "1")) // nine digits always fit
		return n
	}
	oldAt, newAt, oldLeft, newLeft := number(1), number(3), number(2), number(4)
	hunk := Hunk{Skipped: max(0, oldAt-min(oldLeft, 1)-p.shown)} // an empty side names the line above it
	for ; len(lines) > 0; lines = lines[1:] {
		line := Line{Text: lines[0][1:]}
		switch mark := lines[0][0]; {
		case mark == ' ' && oldLeft > 0 && newLeft > 0:
			line.Kind, line.Old, line.New = Kept, oldAt, newAt
		case mark == '-' && oldLeft > 0:
			line.Kind, line.Old = Removal, oldAt
			p.Removed++
		case mark == '+' && newLeft > 0:
			line.Kind, line.New = Insertion, newAt
			p.Added++
		}
		if line.Kind == "" {
			break
		}
		if line.Kind != Insertion {
			p.shown, oldAt, oldLeft = oldAt, oldAt+1, oldLeft-1
		}
		if line.Kind != Removal {
			newAt, newLeft = newAt+1, newLeft-1
		}
		line.Spans = Reveal(strings.TrimSuffix(line.Text, "\n"))
		if len(lines) > 1 && strings.HasPrefix(lines[1], `\ `) {
			line.Text, lines = strings.TrimSuffix(line.Text, "\n"), lines[1:]
		}
		hunk.Lines = append(hunk.Lines, line)
	}
	p.Hunks = append(p.Hunks, hunk)
	return lines
}
