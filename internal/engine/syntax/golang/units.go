package golang

import (
	"go/token"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// directory is a name that units read when their meaning depends on the directory they are in.
const directory = "<directory>"

var testName = pattern.Lazy(`^(Test|Benchmark|Fuzz|Example)($|[^a-z])`)

type reader struct {
	tree       *cst.Tree
	file       *syntax.File
	conditions []syntax.Condition
	// comments are those since the last declaration.
	comments         []cst.Node
	hasher, cosmetic cst.Hasher
}

func read(tree *cst.Tree) *syntax.File {
	r := &reader{tree: tree, file: &syntax.File{}, cosmetic: cst.Hasher{Cosmetic: true}}
	r.declarations(tree.Root())
	r.freeDirectives()
	r.nameImports()
	return r.file
}

func (r *reader) declarations(list cst.Node) {
	for n := range list.All() {
		switch n.Kind() {
		case "comment":
			r.comment(n)
		case "\n", ";", "(", ")", "var", "const", "type", "import":
		case "package_clause":
			r.packageClause(n)
		case "import_declaration", "import_spec_list", "var_declaration", "var_spec_list", "type_declaration":
			r.declarations(n)
		case "const_declaration":
			if countsByPosition(n) {
				r.values(n)
			} else {
				r.declarations(n)
			}
		case "import_spec":
			r.importSpec(n)
		case "var_spec", "const_spec":
			r.values(n)
		case "type_spec", "type_alias":
			unit := syntax.NewUnit(syntax.Type, n)
			unit.Binds = []string{n.Child("name").Text()}
			if n.Kind() == "type_alias" && n.Child("type").Kind() == "qualified_type" {
				unit.Alias, unit.Inert = n.Child("type").Text(), true
			}
			describeType(&unit, n.Child("type"))
			r.add(unit, n)
		case "function_declaration", "method_declaration":
			r.function(n)
		default:
			unit := syntax.NewUnit(syntax.Statement, n)
			unit.Effect = syntax.Acts
			r.add(unit, n)
		}
	}
}

// comment keeps a comment for the next declaration, unless it is a directive that belongs to none.
func (r *reader) comment(n cst.Node) {
	if strings.HasPrefix(n.Text(), "//go:generate") || strings.HasPrefix(n.Text(), "//go:debug") {
		r.directiveUnit(n)
		return
	}
	r.comments = append(r.comments, n)
}

func (r *reader) freeDirectives() {
	for _, n := range r.comments {
		if directive.MatchString(n.Text()) {
			r.directiveUnit(n)
		}
	}
	r.comments = nil
}

func (r *reader) directiveUnit(n cst.Node) {
	unit := syntax.NewUnit(syntax.Directive, n)
	indent, _ := r.tree.Indent(n.Start())
	unit.Fingerprint = r.hasher.Text(indent).Node(n).Sum()
	unit.Cosmetic = unit.Fingerprint
	unit.Conditions = r.conditions
	unit.Reads = []syntax.Ref{{Name: directory, Line: unit.Line}}
	r.file.Units = append(r.file.Units, unit)
}

// countsByPosition reports whether a const group's values depend on their order, which makes it one unit.
func countsByPosition(group cst.Node) bool {
	for n := range group.Walk() {
		if n.Kind() == "iota" || (n.Kind() == "const_spec" && !n.Child("value").Exists()) {
			return true
		}
	}
	return false
}

func (r *reader) values(n cst.Node) {
	unit := syntax.NewUnit(syntax.Variable, n)
	for part := range n.Walk() {
		if part.Kind() == "identifier" && part.Field() == "name" && part.Text() != "_" && (part.Parent() == n || part.Parent().Parent() == n) {
			unit.Binds = append(unit.Binds, part.Text())
		}
	}
	if value := n.Child("value").First(); len(unit.Binds) == 1 && !n.Child("type").Exists() &&
		value.Kind() == "selector_expression" && value.Child("operand").Kind() == "identifier" {
		unit.Alias, unit.AliasCopies, unit.Inert = value.Text(), n.Kind() == "var_spec", true
	}
	if n.Kind() == "var_spec" && calls(n.Child("value")) {
		unit.Effect = syntax.Computes
		if len(unit.Binds) == 0 {
			unit.Effect = syntax.Acts
		}
	}
	r.add(unit, n)
}

// calls reports whether evaluating an expression may run unknown code.
func calls(n cst.Node) bool {
	switch n.Kind() {
	case "func_literal":
		return false
	case "unary_expression":
		if n.Child("operator").Kind() == "<-" {
			return true
		}
	case "call_expression":
		callee := n.Child("function")
		pointerConversion := callee.Kind() == "parenthesized_expression" && n.Child("arguments").First().Kind() == "nil"
		if !pureCalls[callee.Text()] && !builtins[callee.Text()] && !pointerConversion {
			return true
		}
	}
	for child := range n.Children() {
		if calls(child) {
			return true
		}
	}
	return false
}

func (r *reader) function(n cst.Node) {
	unit := syntax.NewUnit(syntax.Function, n)
	unit.Name = n.Child("name").Text()
	unit.Signature = syntax.OneLine(strings.TrimSuffix(n.Text(), n.Child("body").Text()))
	switch {
	case n.Kind() == "method_declaration":
		unit.Kind = syntax.Method
		for part := range n.Child("receiver").Walk() {
			if part.Kind() == "type_identifier" {
				unit.Owner = part.Text()
				break
			}
		}
	case unit.Name == "init":
		unit.Effect, unit.Phase = syntax.Acts, 1
	case unit.Name != "_":
		unit.Binds = []string{unit.Name}
		unit.Test = testName.MatchString(unit.Name)
		unit.Provides = unit.Name == "TestMain"
		if unit.Name == "main" {
			unit.Conditions = []syntax.Condition{syntax.When("package " + r.file.Package)}
		}
	}
	if unit.Test && strings.HasPrefix(unit.Name, "Example") {
		r.expectedOutput(n)
	}
	r.add(unit, n)
}

// expectedOutput adds an example's output comments to its fingerprint: they are its assertion.
func (r *reader) expectedOutput(example cst.Node) {
	started := false
	for n := range example.Walk() {
		if n.IsComment() && (started || strings.Contains(strings.ToLower(n.Text()), "output:")) {
			started = true
			r.hasher.Text(strings.TrimSpace(n.Text()))
		}
	}
}

// add completes a unit with what all declarations share.
func (r *reader) add(unit syntax.Unit, n cst.Node) {
	if len(unit.Binds) > 0 {
		unit.Name = unit.Binds[0]
	}
	unit.Visibility = syntax.Internal
	if token.IsExported(unit.Name) {
		unit.Visibility = syntax.Public
	}
	unit.Conditions = slices.Concat(r.conditions, unit.Conditions)
	unit.Reads = freeNames(n)
	for _, comment := range r.comments {
		r.cosmetic.Node(comment)
		if !directive.MatchString(comment.Text()) {
			continue
		}
		r.hasher.Node(comment)
		unit.Inert = false
		unit.Start, unit.Line = min(unit.Start, comment.Start()), min(unit.Line, comment.Line())
		if strings.HasPrefix(comment.Text(), "//export ") || strings.HasPrefix(comment.Text(), "//go:wasmexport ") {
			unit.Conditions = append(unit.Conditions, syntax.When(exportedToHost))
		}
		if strings.HasPrefix(comment.Text(), "//go:embed") {
			unit.Reads = append(unit.Reads, syntax.Ref{Name: directory, Line: comment.Line()})
			unit.Conditions = append(unit.Conditions, r.embedCondition()...)
		}
	}
	if unit.Test && unit.Name != "TestMain" {
		unit.Reads = append(unit.Reads, syntax.Ref{Name: "TestMain", Line: unit.Line, Use: syntax.Inject})
	}
	r.comments = nil
	unit.Fingerprint = r.hasher.Node(n).Sum()
	unit.Cosmetic = r.cosmetic.Node(n).Sum()
	r.file.Units = append(r.file.Units, unit)
}
