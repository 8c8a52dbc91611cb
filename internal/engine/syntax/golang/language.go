// Package golang owns what is particular to Go in the syntax model.
package golang

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	grammar "github.com/smacker/go-tree-sitter/golang"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// Language describes Go.
func Language() *syntax.Language {
	return &syntax.Language{
		Name:       "Go",
		Extensions: []string{".go"},
		Grammar: cst.NewGrammar(grammar.GetLanguage(), cst.Rules{
			Comments:       []string{"comment"},
			Verbatim:       []string{"interpreted_string_literal", "raw_string_literal", "rune_literal"},
			Whitespace:     []string{"\n"},
			Separators:     []string{";"},
			TrailingCommas: []string{"argument_list", "parameter_list", "literal_value", "type_arguments", "type_parameter_list"},
			Directive:      directive.MatchString,
			Doubts:         doubts,
			Respell:        respell,
		}),
		Read:                 read,
		Runtime:              runtime,
		NewLayout:            newLayout,
		Acyclic:              true,
		RefusesUnusedImports: true,
		Public:               token.IsExported,
	}
}

var directive = pattern.Lazy(`^(//(go:|line |export |extern |sys\s|sysnb\s)|/\*line )`)

// doubts asks Go's own parser, because tree-sitter accepts line breaks that end a statement early.
func doubts(tree *cst.Tree) []int {
	_, err := parser.ParseFile(token.NewFileSet(), "", tree.Source(), parser.SkipObjectResolution)
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return nil
	}
	offsets := make([]int, len(list))
	for i, e := range list {
		offsets[i] = e.Pos.Offset
	}
	return offsets
}

// pureCalls only build a value, so the order in which they run does not matter.
var pureCalls = syntax.NewWords(`errors.New fmt.Errorf fmt.Sprintf regexp.MustCompile regexp.MustCompilePOSIX
	reflect.TypeOf reflect.TypeFor strings.NewReplacer big.NewInt time.Duration sync.OnceValue sync.OnceValues sync.OnceFunc`)

var builtins = syntax.NewWords(`any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32
	int64 rune string uint uint8 uint16 uint32 uint64 uintptr append cap clear close complex copy delete imag len make max
	min new panic print println real recover`)
