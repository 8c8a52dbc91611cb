package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"assay/internal/engine/report"
)

// isTerminal reports whether w is a terminal that understands escape sequences.
func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

// widthOf is a terminal's number of columns, and 0 for anything else.
func widthOf(w io.Writer) (columns int) {
	if file, isFile := w.(*os.File); isFile {
		columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return max(columns, 0)
}

// forPeople makes w safe for a repository's text, and has it colour statuses where that is wanted.
func forPeople(w io.Writer) io.Writer {
	if isTerminal(w) && os.Getenv("NO_COLOR") == "" {
		return report.ColourTerminal(w)
	}
	return report.Terminal(w)
}
