package brief

import (
	"fmt"
	"strings"

	"assay/internal/engine/codediff"
	"assay/internal/engine/git"
	"assay/internal/engine/symboldiff"
)

// unproved writes every changed file, with one line in place of each thing that is proved. It stops soon after MaxSize.
func unproved(base, head *git.Tree, readings []symboldiff.Reading) (string, error) {
	var text strings.Builder
	for _, reading := range readings {
		if text.Len() > MaxSize {
			break
		}
		fmt.Fprintf(&text, "=== %q, %s", reading.Path(), reading.Status())
		if reading.Status() == codediff.Renamed {
			fmt.Fprintf(&text, " from %q", reading.Before.Path)
		}
		if reading.Proof != "" {
			fmt.Fprintf(&text, ": left out, proved %s\n", reading.Proof)
			continue
		}
		text.WriteString("\n")
		diff, err := codediff.CompareFolded(base, head, reading.File, reading.Folds, codediff.Around)
		if err != nil {
			return "", err
		}
		if diff.Withheld && (diff.Added+diff.Removed > 0 || reading.Size(base, head) > codediff.MaxBytes) {
			return "", fmt.Errorf("the diff of %s is too large to send; split the change, or have a person review it", reading.Path())
		}
		for _, note := range diff.Notes {
			fmt.Fprintf(&text, "Note: %s\n", note)
		}
		for _, doubt := range reading.Doubts {
			fmt.Fprintf(&text, "Note: %s\n", doubt.Message)
		}
		for _, hunk := range diff.Hunks {
			writeHunk(&text, hunk)
		}
	}
	return text.String(), nil
}

func writeHunk(text *strings.Builder, hunk codediff.Hunk) {
	if fold := hunk.Fold; fold != nil {
		names := strings.Join(fold.Names, ", ")
		switch fold.Kind {
		case codediff.Reformatted:
			fmt.Fprintf(text, "@@ left out, proved only reformatted: %s\n", names)
		case codediff.Moved:
			fmt.Fprintf(text, "@@ left out, proved moved intact (other side in %q): %s\n", fold.OtherPath, names)
		default:
			fmt.Fprintf(text, "@@ moved and not proved; any edits are shown where it arrives (other side in %q): %s\n", fold.OtherPath, names)
		}
		return
	}
	signs := map[codediff.Kind]string{codediff.Kept: " ", codediff.Removal: "-", codediff.Insertion: "+"}
	text.WriteString("@@\n")
	for _, line := range hunk.Lines {
		number := line.New
		if line.Kind == codediff.Removal {
			number = line.Old
		}
		fmt.Fprintf(text, "%d %s%s\n", number, signs[line.Kind], strings.TrimSuffix(line.Text, "\n"))
	}
}
