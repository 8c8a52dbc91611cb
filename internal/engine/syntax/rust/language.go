// Package rust owns what is particular to Rust in the syntax model: its items, its tree of modules
// and its rules for names. docs/reference/languages.md describes them.
package rust

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/rust"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// Language describes Rust.
func Language() *syntax.Language {
	return &syntax.Language{
		Name:       "Rust",
		Extensions: []string{".rs"},
		Grammar: cst.NewGrammar(grammar.GetLanguage(), cst.Rules{
			Comments: []string{"line_comment", "block_comment"},
			Verbatim: []string{"string_literal", "raw_string_literal", "char_literal"},
			TrailingCommas: strings.Fields(`arguments parameters closure_parameters type_arguments type_parameters
				array_expression field_initializer_list field_declaration_list ordered_field_declaration_list
				enum_variant_list struct_pattern tuple_struct_pattern slice_pattern use_list`),
			Directive: isDoc,
		}),
		Read:       read,
		Docstrings: docstrings,
		NewLayout:  newLayout,
		// A use declaration runs nothing.
		Quiet: func(string) bool { return true },
	}
}

// isDoc reports whether a comment is documentation, which the compiler reads as an attribute.
func isDoc(comment string) bool {
	has := func(prefix string) bool { return strings.HasPrefix(comment, prefix) }
	return isInnerDoc(comment) || (has("///") && !has("////")) || (has("/**") && !has("/***") && !has("/**/"))
}

func isInnerDoc(comment string) bool {
	return strings.HasPrefix(comment, "//!") || strings.HasPrefix(comment, "/*!")
}

// Besides paths, a unit reads these names, for what it takes from its surroundings unasked.
// A macro's name ends in "!".
const (
	thisModule    = "<module>"
	thisFile      = "<file>"
	thisDirectory = "<directory>"
	thisPackage   = "<package>"
	// includedFile is followed by a relative path.
	includedFile = "<included file> "
	// calledMethod is followed by a method's name, which the traits in scope give its meaning.
	calledMethod = "<method> "
	usedField    = "<field> "
	// patternName is followed by a name that binds a variable unless a constant has it.
	patternName = "<pattern> "
)

// The levels of visibility, as syntax.Access ranks them.
const (
	toModule = iota
	toParent
	toPath
	toCrate
	toAll
)

func accessOf(item cst.Node) int {
	return levelOf(item.ChildOfKind("visibility_modifier"))
}

func levelOf(modifier cst.Node) int {
	switch strings.Join(strings.Fields(modifier.Text()), "") {
	case "", "pub(self)":
		return toModule
	case "pub(super)":
		return toParent
	case "pub(crate)", "crate":
		return toCrate
	case "pub":
		return toAll
	}
	return toPath
}

func visibilityOf(level int) syntax.Visibility {
	switch level {
	case toModule:
		return syntax.Private
	case toAll:
		return syntax.Public
	}
	return syntax.Internal
}

func dotted(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
