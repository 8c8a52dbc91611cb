package views

import (
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"
)

// sentence gives an error's message a capital, unless it opens with a name such as a path.
func sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if first == "" || strings.ContainsFunc(first, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLower(r) }) {
		return message
	}
	return strings.ToUpper(message[:1]) + message[1:]
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func exactTime(moment time.Time) string { return moment.UTC().Format("2 Jan 2006, 15:04 UTC") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func day(moment time.Time) string { return moment.UTC().Format("2 Jan 2006") }
