package models

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on what users write, in bytes.
const (
	MaxLine = 1000
	MaxBody = 256 << 10
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// CheckName refuses a name that is unfit for a URL or a command line.
func CheckName(what, name string) error {
	if !namePattern.MatchString(name) {
		return Errorf(Invalid, "%s needs a name of up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.", what)
	}
	return nil
}

// CheckLine refuses what is not one line of text.
func CheckLine(field, text string) error {
	if len(text) > MaxLine || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return Errorf(Invalid, "The %s must be one line of text, of at most %d bytes.", field, MaxLine)
	}
	return nil
}

// CheckBody refuses text that is too long, or that the database would not give back as it was.
func CheckBody(field, text string) error {
	if len(text) > MaxBody {
		return Errorf(Invalid, "The %s is longer than %d KiB. Shorten it.", field, MaxBody>>10)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Errorf(Invalid, "The %s must be UTF-8 text with no NUL byte.", field)
	}
	return nil
}

// Storable makes a program's output fit for a text column.
func Storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

// OneLine makes any text one storable line, with single spaces.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(Storable(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Truncate keeps at most size bytes of a text, and no half character.
func Truncate(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// Shorten is Truncate with a mark where something was left out.
func Shorten(text string, size int) string {
	const mark = "…"
	if len(text) <= size {
		return text
	}
	return Truncate(text, size-len(mark)) + mark
}
