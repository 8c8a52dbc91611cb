package codediff

import (
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Past these limits a side is shown in full, without colours.
const (
	maxHighlightBytes = 1 << 20
	maxHighlightTime  = time.Second
)

// Span is a piece of a line that is drawn in one way.
type Span struct {
	Text string
	// Class is chroma's short name for the kind of token, or empty.
	Class string
	// Changed marks the words that differ from the line on the other side.
	Changed bool
	// Invisible is set when Text is the name of a character that cannot be seen.
	Invisible bool
}

// side is one of the two texts, with the kind of token that each byte belongs to.
type side struct {
	lines  []string
	starts []int
	kinds  []chroma.TokenType
}

func newSide(name, text string, lines []string) side {
	starts := make([]int, len(lines))
	for i := 1; i < len(lines); i++ {
		starts[i] = starts[i-1] + len(lines[i-1])
	}
	return side{lines: lines, starts: starts, kinds: highlight(name, text)}
}

// highlight covers as much of the text as the lexer gives back unaltered and in time.
func highlight(name, text string) []chroma.TokenType {
	if text == "" || len(text) > maxHighlightBytes {
		return nil
	}
	lexer := lexers.Match(path.Base(name))
	if lexer == nil {
		return nil
	}
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil
	}
	kinds := make([]chroma.TokenType, 0, len(text))
	deadline := time.Now().Add(maxHighlightTime)
	for token := range tokens {
		if time.Now().After(deadline) || !strings.HasPrefix(text[len(kinds):], token.Value) {
			break
		}
		for range len(token.Value) {
			kinds = append(kinds, token.Type)
		}
	}
	return kinds
}

func (s side) classAt(offset int) string {
	if offset >= len(s.kinds) || s.kinds[offset].InCategory(chroma.Text) {
		return ""
	}
	return chroma.StandardTypes[s.kinds[offset]]
}

func (s side) spans(index int, changed marks) []Span {
	line, ended := strings.CutSuffix(s.lines[index], "\n")
	if ended && strings.HasSuffix(line, "\r") && (changed == nil || !changed[len(line)-1]) {
		line = line[:len(line)-1]
	}
	var spans []Span
	start := 0 // of the last span
	for at := 0; at < len(line); {
		character, width := utf8.DecodeRuneInString(line[at:])
		span := Span{Class: s.classAt(s.starts[index] + at), Changed: changed != nil && changed[at]}
		last := len(spans) - 1
		switch name := invisibleName(character, line[at:at+width]); {
		case name != "":
			spans = append(spans, Span{Text: name, Changed: span.Changed, Invisible: true})
		case last >= 0 && !spans[last].Invisible && spans[last].Class == span.Class && spans[last].Changed == span.Changed:
			spans[last].Text = line[start : at+width]
		default:
			start, span.Text = at, line[at:at+width]
			spans = append(spans, span)
		}
		at += width
	}
	return spans
}

// Reveal splits a short text, such as a path, so that its invisible characters are named.
func Reveal(text string) []Span {
	// The added newline is the one that spans drops, so a newline in the text is kept.
	return side{lines: []string{text + "\n"}, starts: []int{0}}.spans(0, nil)
}

// invisibleName names a character that would be unseen, or would reorder its neighbours. For any other it is "".
func invisibleName(character rune, encoded string) string {
	switch {
	case character == '\t' || ' ' <= character && character <= '~':
		return ""
	case character == '\r':
		return "CR"
	case character == utf8.RuneError && len(encoded) == 1:
		return fmt.Sprintf("0x%02X", encoded[0])
	case unicode.In(character, unicode.Cc, unicode.Cf, unicode.Z, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return fmt.Sprintf("%U", character)
	default:
		return ""
	}
}
