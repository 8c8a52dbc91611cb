package golden

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
)

// maxQuoted is how many characters of a line a summary shows.
const maxQuoted = 100

// fullHash matches a SHA-256, and captures as much as a person needs of it.
var fullHash = pattern.Lazy(`\b([0-9a-f]{8})[0-9a-f]{56}\b`)

func summarisePixels(image *Image) string {
	var parts []string
	if before, after := image.BeforeSize, image.AfterSize; before != after {
		parts = append(parts, fmt.Sprintf("the size went from %d×%d to %d×%d", before.Width, before.Height, after.Width, after.Height))
	}
	if image.Shift != "" {
		parts = append(parts, image.Shift)
	}
	first := image.Regions[0]
	parts = append(parts, fmt.Sprintf("%s changed in %s from (%d, %d)", count(image.Pixels, "pixel"), count(len(image.Regions), "region"), first.X, first.Y))
	return strings.Join(parts, ", ")
}

// headline is the one difference that says most, and how many others there are.
func headline(differences []Difference) string {
	// Words say more than a count of pixels.
	first := max(0, slices.IndexFunc(differences, func(d Difference) bool { return d.Channel != Screenshot }))
	if len(differences) == 1 {
		return differences[first].String()
	}
	return fmt.Sprintf("%s (and %s)", differences[first], count(len(differences)-1, "other difference"))
}

// summariseText quotes the first line that only one side has.
func summariseText(before, after string) string {
	removed, added := linesOnlyIn(before, after), linesOnlyIn(after, before)
	var summary string
	switch {
	case len(removed) > 0 && len(added) > 0:
		from := sharedStart(removed[0], added[0])
		summary = quote(removed[0], from) + " became " + quote(added[0], from)
	case len(removed) > 0:
		summary = "lost " + quote(removed[0], 0)
	case len(added) > 0:
		summary = "gained " + quote(added[0], 0)
	default:
		return "the same lines are in another order"
	}
	if others := max(len(removed), len(added)) - 1; others > 0 {
		summary += ", and " + count(others, "more line")
	}
	return summary
}

// linesOnlyIn lists the lines of text that other has not, or has less often.
func linesOnlyIn(text, other string) []string {
	available := map[string]int{}
	for line := range strings.Lines(other) {
		available[line]++
	}
	var lines []string
	for line := range strings.Lines(text) {
		if available[line]--; available[line] < 0 {
			lines = append(lines, fullHash.ReplaceAllString(line, "$1…"))
		}
	}
	// A brace or a heading alone says less than the field under it.
	for len(lines) > 1 && strings.HasSuffix(lines[0], "{\n") {
		lines = lines[1:]
	}
	return lines
}

// sharedStart counts the characters with which both lines begin.
func sharedStart(a, b string) int {
	first, second := []rune(strings.TrimSpace(a)), []rune(strings.TrimSpace(b))
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	return shared
}

// quote shortens a line so that the character at focus stays in view.
func quote(line string, focus int) string {
	characters := []rune(strings.TrimSpace(line))
	if focus > maxQuoted*3/4 {
		characters = append([]rune("…"), characters[focus-maxQuoted/2:]...)
	}
	if len(characters) > maxQuoted {
		characters = append(characters[:maxQuoted], '…')
	}
	return "`" + string(characters) + "`"
}
