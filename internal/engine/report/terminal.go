// Package report writes the results of checks for people and for other tools.
package report

import (
	"io"
	"strings"
	"sync"
	"unicode"
)

// Terminal wraps w so that a repository's text cannot steer the terminal: control characters are shown as U+FFFD.
// The writer is safe for concurrent use.
func Terminal(w io.Writer) io.Writer { return &terminal{w: w} }

type terminal struct {
	mu       sync.Mutex
	w        io.Writer
	coloured bool
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, err := io.WriteString(t.w, strings.Map(printable, string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r == '\r':
		return -1
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}
