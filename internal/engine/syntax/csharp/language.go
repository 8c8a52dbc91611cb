// Package csharp owns what is particular to C# in the syntax model.
package csharp

import (
	_ "embed"
	"strings"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/csharp"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/classbased"
	"assay/internal/engine/syntax/cst"
)

// Language describes C#.
func Language() *syntax.Language {
	return &syntax.Language{
		Name:       "C#",
		Extensions: []string{".cs"},
		Grammar: cst.NewGrammar(grammar.GetLanguage(), cst.Rules{
			Comments:       []string{"comment", "preproc_region", "preproc_endregion", "preproc_define", "preproc_undef", "preproc_error", "preproc_warning"},
			Directive:      instruction.MatchString,
			Verbatim:       literals,
			TrailingCommas: []string{"initializer_expression", "anonymous_object_creation_expression", "switch_expression"},
			Doubts:         doubts,
		}),
		Read:      read,
		NewLayout: newLayout,
		Implicit:  func(name string) bool { return implicit[name] },
		Lexical: &syntax.Lexical{
			Extensions: true, Super: "base", Common: common,
			Library: sync.OnceValue(func() *syntax.Library { return syntax.NewLibrary(standardLibrary, otherLibraries) }),
		},
	}
}

// instruction matches the directives that are free text up to the line's end, as a comment is, and yet count.
var instruction = pattern.Lazy(`^#\s*(define|undef|error|warning)`)

var literals = []string{"string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression", "character_literal"}

// doubts finds directives that share a line with code, which the grammar accepts and the compiler does not.
func doubts(tree *cst.Tree) []int {
	offsets := classbased.LineBreaksInComments(tree, "\u0085\u2028\u2029")
	for n := range tree.Root().Walk() {
		if !strings.HasPrefix(n.Kind(), "#") {
			continue
		}
		if _, first := tree.Indent(n.Start()); !first {
			offsets = append(offsets, n.Start())
		}
	}
	for _, d := range directives(tree) {
		if !d.wellFormed() {
			offsets = append(offsets, d.start)
		}
	}
	return offsets
}

// standardLibrary is written by testdata/Library.cs.
//
//go:embed library.txt
var standardLibrary string

const otherLibraries = `Microsoft.VisualStudio.TestTools.UnitTesting Assert DataRowAttribute TestClassAttribute TestInitializeAttribute TestMethodAttribute
NUnit.Framework Assert Is SetUpAttribute TearDownAttribute TestAttribute TestCaseAttribute TestFixtureAttribute
System.Console ReadLine Write WriteLine
System.Drawing
System.Security.Permissions
System.Web
System.Windows.Input
System.Windows.Markup
System.Math Abs Ceiling Floor Max Min PI Pow Round Sqrt
Xunit Assert FactAttribute InlineDataAttribute MemberDataAttribute TheoryAttribute TraitAttribute`

var implicit = syntax.NewWords(`Deconstruct Dispose Equals GetAwaiter GetEnumerator GetHashCode GetType Main MemberwiseClone ReferenceEquals ToString`)

var common = syntax.NewWords(`Add AddRange Append AppendFormat AppendLine Cancel Clear Clone Close CompareTo ConfigureAwait Contains
	ContainsKey CopyTo Count Deconstruct Dequeue Dispose DisposeAsync EndsWith Enqueue Equals Exists Find Flush ForEach GetAwaiter
	GetEnumerator GetHashCode GetResult GetType GetValue GetValueOrDefault IndexOf Insert Invoke IsMatch Key LastIndexOf Length Match
	MoveNext Name Next PadLeft PadRight Peek Pop Push Read ReadLine ReadToEnd Remove RemoveAll RemoveAt Replace Reset SetValue Slice Sort
	Split Start StartsWith Stop Substring ToArray ToCharArray ToLower ToLowerInvariant ToString ToUpper ToUpperInvariant Trim TrimEnd
	TrimStart TryAdd TryGetValue Value Wait Write WriteLine`)

var collections = syntax.NewWords("ConcurrentDictionary`2 Dictionary`2 HashSet`1 List`1 Lock Queue`1 Stack`1 StringBuilder object")
