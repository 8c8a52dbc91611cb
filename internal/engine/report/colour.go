package report

import (
	"fmt"
	"io"
	"strings"
)

// ColourTerminal is Terminal, and also colours what WriteStatus writes to it.
func ColourTerminal(w io.Writer) io.Writer { return &terminal{w: w, coloured: true} }

// WriteStatus writes a status, padded to a width. The word carries the meaning, and a colour only repeats it.
func WriteStatus[S ~string](w io.Writer, status S, width int) {
	word := string(status)
	if t, isTerminal := w.(*terminal); isTerminal && t.coloured && colourOf(word) != "" {
		t.mu.Lock()
		fmt.Fprintf(t.w, "\x1b[%sm%s\x1b[0m", colourOf(word), word)
		t.mu.Unlock()
	} else {
		fmt.Fprint(w, word)
	}
	fmt.Fprint(w, strings.Repeat(" ", max(0, width-len(word))))
}

// colourOf knows a closed list of words, so no other text passes the Terminal's filter, and a skip is never green.
func colourOf(word string) string {
	const red, green, yellow, faint = "1;31", "32", "33", "2"
	switch word {
	case "pass", "Passed", "ok", "same", "written", "met", "reflected":
		return green
	case "fail", "FAIL", "Failed", "error", "ERROR", "Could not run", "missing", "differs", "unstable", "unmet", "drifted":
		return red
	case "new", "removed", "inherited", "pending", "FLAKY":
		return yellow
	case "skipped":
		return faint
	}
	return ""
}
