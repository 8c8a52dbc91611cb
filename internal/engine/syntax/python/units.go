package python

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

type reader struct {
	tree *cst.Tree
	file *syntax.File
	// lazyAnnotations is set by `from __future__ import annotations`.
	lazyAnnotations  bool
	hasher, cosmetic cst.Hasher
	constants        constants
	// patchAliases are the other names under which the file imports patch.
	patchAliases map[string]bool
}

// context is what encloses a statement.
type context struct {
	parent     int
	owner      string
	conditions []syntax.Condition
	// tests are the names that the conditions read.
	tests []syntax.Ref
}

func (c context) inClass() bool { return c.parent != syntax.NoParent }

var codingLine = pattern.Lazy(`\A(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)`)

func read(tree *cst.Tree) *syntax.File {
	r := &reader{tree: tree, file: &syntax.File{}, cosmetic: cst.Hasher{Cosmetic: true}, constants: constants{}, patchAliases: map[string]bool{}}
	top := context{parent: syntax.NoParent}
	if match := codingLine.FindStringSubmatch(tree.Source()); match != nil {
		if coding := strings.ToLower(match[1]); coding != "utf-8" && coding != "utf8" {
			top.conditions = []syntax.Condition{syntax.When("decoded as " + coding)}
		}
	}
	for n := range tree.Root().All() {
		if n.Start() == 0 && strings.HasPrefix(n.Text(), "#!") {
			unit := syntax.NewUnit(syntax.Directive, n)
			unit.Inert = true
			r.hasher.Text(strings.TrimSpace(n.Text()))
			r.add(unit, n, top, r.newNames())
		}
		break
	}
	r.block(tree.Root(), top)
	markObservers(r.file.Units)
	return r.file
}

func (r *reader) block(block cst.Node, in context) {
	for n := range block.Children() {
		definition := n
		if n.Kind() == "decorated_definition" {
			definition = n.Child("definition")
		}
		switch kind := definition.Kind(); {
		case kind == "function_definition":
			r.function(n, definition, in)
		case kind == "class_definition" && !definition.ChildOfKind("ERROR").Exists():
			r.class(n, definition, in)
		case n.Broken():
			r.statement(n, in)
		case kind == "if_statement":
			r.ifStatement(n, in)
		case kind == "try_statement":
			r.tryStatement(n, in)
		case isImport(n) && !in.inClass():
			r.importStatement(n, in)
			notePatchAliases(n, r.patchAliases)
		case kind != "pass_statement" && n.Text() != "...":
			r.statement(n, in)
		}
	}
}

func (r *reader) statement(n cst.Node, in context) {
	unit := syntax.NewUnit(syntax.Statement, n)
	names := r.newNames()
	names.visit(n)
	unit.Binds, unit.Unbinds = names.bound(), n.Kind() == "delete_statement"
	expression := n.First()
	if n.Kind() != "expression_statement" || expression.Next().Exists() || unit.Broken {
		expression = cst.Node{}
	}
	switch {
	case isPlainString(expression):
		r.docstring(&unit, n, in)
	case expression.Kind() == "assignment" && len(unit.Binds) > 0 && !names.mutates:
		r.assignment(&unit, expression, names, in)
	case n.Kind() == "type_alias_statement":
		unit.Kind = syntax.Type
	case isImport(n):
		unit.Inert = syntax.TypeOnly(in.conditions)
	case expression.Kind() == "augmented_assignment" && isExportList(expression):
		r.exportList(&unit, expression, names)
	default:
		unit.Effect = syntax.Acts
	}
	if len(unit.Binds) > 0 && unit.Kind != syntax.Docstring {
		unit.Name = unit.Binds[0]
	}
	r.add(unit, n, in, names)
}

func (r *reader) docstring(unit *syntax.Unit, n cst.Node, in context) {
	unit.Kind = syntax.Docstring
	// Examples in a docstring are tests.
	unit.Inert = !strings.Contains(n.Text(), ">>>")
	unit.Disposable = unit.Inert && !in.inClass()
	if n == r.tree.Root().First() {
		unit.Binds = []string{"__doc__"}
	}
}

func (r *reader) assignment(unit *syntax.Unit, n cst.Node, names *names, in context) {
	unit.Kind = syntax.Variable
	left, right, annotation := n.Child("left"), n.Child("right"), n.Child("type")
	if runs(n) {
		unit.Effect = syntax.Computes
	}
	if annotation.Exists() && in.inClass() {
		names.annotationsMatter = true
	}
	switch {
	case left.Kind() != "identifier":
	case isExportList(n) && !in.inClass():
		r.file.Wildcard = []string{}
		r.exportList(unit, n, names)
	case !right.Exists():
		unit.Name, unit.Binds = left.Text(), nil
		unit.Stub, unit.Inert = true, isPassive(annotation)
	case dotted(right) != "" && isPassive(annotation):
		unit.Alias = dotted(right)
		unit.Inert = !implicit(left.Text())
	case left.Text() == "__slots__" && right.Text() == "()":
		unit.Inert = true
	default:
		unit.Spells = names.template(right)
	}
}

func isExportList(assignment cst.Node) bool {
	list := assignment.Child("right")
	if assignment.Child("left").Text() != "__all__" || (list.Kind() != "list" && list.Kind() != "tuple") {
		return false
	}
	for item := range list.Children() {
		if stringValue(item) == "" {
			return false
		}
	}
	return isPassive(assignment.Child("type"))
}

// exportList reads a literal __all__, which matters through the names that it makes a star import take.
func (r *reader) exportList(unit *syntax.Unit, assignment cst.Node, names *names) {
	unit.Inert, unit.Disposable = true, true
	for item := range assignment.Child("right").Children() {
		r.file.Wildcard = append(r.file.Wildcard, stringValue(item))
	}
	names.uses = nil
}

// add completes a unit with what all statements share. The node is hashed without names.omit.
func (r *reader) add(unit syntax.Unit, n cst.Node, in context, names *names) {
	unit.Parent, unit.Owner, unit.Conditions = in.parent, in.owner, in.conditions
	unit.Reads = append(names.free(), in.tests...)
	unit.Writes, unit.Supers, unit.Patches = names.writes(), names.supers, names.patches
	unit.Provides = unit.Provides || hooks[unit.Name] || strings.HasPrefix(unit.Name, "pytest_")
	if !strings.HasPrefix(unit.Name, "_") {
		unit.Visibility = syntax.Public
	}
	if names.mangles && in.inClass() {
		unit.Conditions = append(slices.Clip(unit.Conditions), syntax.When("with the private names of "+syntax.LastPart(in.owner)))
	}
	if names.annotationsMatter && r.lazyAnnotations && !unit.Inert {
		unit.Conditions = append(slices.Clip(unit.Conditions), syntax.When("from __future__ import annotations"))
	}
	if in.inClass() {
		r.hasher.Text("member")
	}
	r.hasher.Omit = names.omit
	if unit.Kind != syntax.Class {
		r.hasher.Node(n)
		r.cosmetic.Node(n)
	}
	if comment := n.Next(); comment.IsComment() && comment.Line() == unit.EndLine && unit.Kind != syntax.Class {
		r.hasher.Node(comment)
		r.cosmetic.Node(comment)
	}
	unit.Fingerprint, unit.Cosmetic = r.hasher.Sum(), r.cosmetic.Sum()
	r.hasher.Omit = nil
	unit.Inert = unit.Inert && !unit.Broken
	r.file.Units = append(r.file.Units, unit)
}
