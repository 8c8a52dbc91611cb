// Package cst owns the concrete syntax tree: a tree-sitter parse flattened into Go memory, and
// the fingerprints taken from it. It knows no language; a Grammar describes one.
package cst

import (
	"hash/crc32"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// Rules say which parts of a language's text carry meaning. Lists hold node kinds.
type Rules struct {
	Comments []string
	// Verbatim nodes, such as strings, count byte for byte, whitespace included.
	Verbatim []string
	// Markup nodes hold text in which blanks count. Only the indentation of its lines is layout, and never cosmetic.
	Markup []string
	// Whitespace nodes never count: line continuations, newline tokens.
	Whitespace []string
	// Separators count for the cosmetic fingerprint only. List one only if the tree's shape says the same.
	Separators []string
	// TrailingCommas are the lists in which a last comma is only layout.
	TrailingCommas []string
	// Directive reports whether a comment instructs a tool, and so counts as code.
	Directive func(comment string) bool
	// Doubts returns the offsets of errors that the tree-sitter grammar lets through. It may be nil.
	Doubts func(*Tree) []int
	// Respell may rewrite a file that did not parse, at the same length, so that the grammar reads syntax which it lacks.
	// Only the parser sees the result. Respell may be nil, or return nil.
	Respell func(source []byte) []byte
}

// Grammar is a tree-sitter language with its rules. It is safe for concurrent use.
type Grammar struct {
	language *sitter.Language
	rules    Rules
	symbols  []symbol
	fields   []string
	// roles holds the code of each field.
	roles []uint32
}

type symbol struct {
	kind                                                           string
	named, comment, verbatim, whitespace, separator, trailingComma bool
	markup                                                         bool
	// code stands for the kind in a fingerprint. It is the same in every grammar, so dialects compare.
	code uint32
}

// errorSymbol is tree-sitter's id of an ERROR node, which no grammar lists.
const errorSymbol = 0xFFFF

// NewGrammar prepares a language for parsing.
func NewGrammar(language *sitter.Language, rules Rules) *Grammar {
	g := &Grammar{language: language, rules: rules, fields: []string{""}}
	for id := range language.SymbolCount() {
		kind := language.SymbolName(sitter.Symbol(id))
		g.symbols = append(g.symbols, symbol{
			kind:          kind,
			named:         language.SymbolType(sitter.Symbol(id)) == sitter.SymbolTypeRegular,
			comment:       slices.Contains(rules.Comments, kind),
			verbatim:      slices.Contains(rules.Verbatim, kind),
			whitespace:    slices.Contains(rules.Whitespace, kind),
			separator:     slices.Contains(rules.Separators, kind),
			markup:        slices.Contains(rules.Markup, kind),
			code:          crc32.ChecksumIEEE([]byte(language.SymbolType(sitter.Symbol(id)).String() + kind)),
			trailingComma: slices.Contains(rules.TrailingCommas, kind),
		})
	}
	g.symbols = append(g.symbols, symbol{kind: "ERROR", named: true})
	for language.FieldName(len(g.fields)) != "" {
		g.fields = append(g.fields, language.FieldName(len(g.fields)))
	}
	for _, field := range g.fields {
		g.roles = append(g.roles, crc32.ChecksumIEEE([]byte(field)))
	}
	return g
}

func (g *Grammar) symbol(id uint16) *symbol {
	return &g.symbols[min(int(id), len(g.symbols)-1)]
}
