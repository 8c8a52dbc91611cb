package codediff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"assay/internal/engine/pattern"
)

// maxMarkedLine is the longest line whose changed words are marked.
const maxMarkedLine = 2000

var wordPattern = pattern.Lazy(`(?s)[\pL\pN_]+|[ \t]+|.`)

// marks says of each byte of a line whether it changed. It is nil for a line with no marks.
type marks []bool

// markWords compares each removed line with the added line that stands beside it.
func markWords(removed, added []string) (oldMarks, newMarks []marks) {
	oldMarks, newMarks = make([]marks, len(removed)), make([]marks, len(added))
	for i := range min(len(removed), len(added)) {
		oldMarks[i], newMarks[i] = markPair(removed[i], added[i])
	}
	return oldMarks, newMarks
}

func markPair(before, after string) (oldMarks, newMarks marks) {
	if max(len(before), len(after)) > maxMarkedLine {
		return markCarriageReturn(before, after), markCarriageReturn(after, before)
	}
	oldWords, newWords := wordPattern.FindAllString(before, -1), wordPattern.FindAllString(after, -1)
	oldChanged, newChanged := make([]bool, len(oldWords)), make([]bool, len(newWords))
	for _, edit := range alignGap(oldWords, newWords) {
		flag(edit, oldChanged, newChanged)
	}
	oldMarks, keptBytes := spread(oldWords, oldChanged)
	newMarks, _ = spread(newWords, newChanged)
	// Marks on two lines that have little in common are noise.
	if keptBytes*3 < min(len(strings.TrimSpace(before)), len(strings.TrimSpace(after))) {
		return markCarriageReturn(before, after), markCarriageReturn(after, before)
	}
	return oldMarks, newMarks
}

func flag(edit lcs.Diff, oldChanged, newChanged []bool) {
	for i := edit.Start; i < edit.End; i++ {
		oldChanged[i] = true
	}
	for i := edit.ReplStart; i < edit.ReplEnd; i++ {
		newChanged[i] = true
	}
}

// spread turns a flag for each word into one for each byte, and counts the unchanged bytes that are not blank.
func spread(words []string, changed []bool) (result marks, keptBytes int) {
	for i, word := range words {
		for range len(word) {
			result = append(result, changed[i])
		}
		if !changed[i] {
			keptBytes += len(strings.TrimSpace(word))
		}
	}
	return result, keptBytes
}

// markCarriageReturn marks only a CRLF ending that the other line lacks.
func markCarriageReturn(line, other string) marks {
	if !strings.HasSuffix(line, "\r\n") || strings.HasSuffix(other, "\r\n") {
		return nil
	}
	result := make(marks, len(line))
	result[len(line)-2] = true
	return result
}
