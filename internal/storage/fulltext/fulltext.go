// Package fulltext turns typed text into queries for SQLite's FTS5 and PostgreSQL's text search.
// Whatever is typed stays text: quotes, operators and column names have no meaning.
package fulltext

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxWords is how many different words of a text are searched for. The rest are dropped.
const maxWords = 32

// Words splits text as FTS5's default tokenizer does, in lower case and without repeats.
func Words(text string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(norm.NFC.String(strings.ToLower(text)), separates) {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
		if len(words) == maxWords {
			break
		}
	}
	return words
}

func separates(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Co)
}

// Query is some words, and how they must match.
type Query struct {
	words           []string
	every, prefixes bool
}

// All matches the rows that hold every word of text, each whole or as the start of a longer word.
func All(text string) Query { return Query{words: Words(text), every: true, prefixes: true} }

// AnyWhole matches the rows that hold one of the words in full.
func AnyWhole(words []string) Query { return Query{words: Words(strings.Join(words, " "))} }

// Empty reports whether there are no words. An empty query cannot be run.
func (q Query) Empty() bool { return len(q.words) == 0 }
