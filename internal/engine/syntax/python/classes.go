package python

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// class makes a unit of the header, then reads the members. Plain bases stay out of the
// fingerprint, since a move to a mixin adds one.
func (r *reader) class(n, definition cst.Node, in context) {
	unit := syntax.NewUnit(syntax.Class, n)
	body := definition.Child("body")
	if colon := definition.ChildOfKind(":"); colon.Exists() {
		unit.End, unit.EndLine = colon.End(), colon.Line()
	}
	unit.Name = definition.Child("name").Text()
	unit.Binds = []string{unit.Name}
	unit.Signature = r.header(definition)
	unit.Inert, unit.Broken = true, false

	names := r.newNames()
	r.hasher.Text("class").Text(unit.Name).Node(definition.Child("type_parameters"))
	for decorator := range decorators(n) {
		names.visit(decorator)
		r.hasher.Text("@").Node(decorator)
		unit.Closed = unit.Closed || addsSlots.MatchString(decorator.Text()) && !dropsSlots.MatchString(decorator.Text())
		unit.Inert, unit.Reflective = unit.Inert && dotted(decorator) == "runtime_checkable", true
		if !isPureDecorator(decorator) {
			unit.Effect = syntax.Computes
		}
	}
	for base := range definition.Child("superclasses").Children() {
		if name := dotted(base); name != "" {
			unit.Bases = append(unit.Bases, name)
			continue
		}
		if name := dotted(base.Child("value")); name != "" && base.Kind() == "subscript" {
			unit.Bases = append(unit.Bases, name)
		} else {
			unit.Inert, unit.Reflective = false, true
			r.hasher.Text(strings.Repeat(",", len(unit.Bases)))
		}
		unit.Inert = unit.Inert && isPassive(base)
		if runs(base) {
			unit.Effect = syntax.Computes
		}
		names.visit(base)
		r.hasher.Node(base)
	}
	if unit.Test = isTestClass(&unit, body); unit.Test {
		unit.Inert = unit.Inert && len(unit.Bases) == 0
		injectHooks(names, n)
	}
	r.cosmetic.Omit = map[cst.Node]bool{body: true}
	r.cosmetic.Node(n)
	r.cosmetic.Omit = nil

	members := in
	members.parent, members.owner = len(r.file.Units), strings.TrimPrefix(in.owner+"."+unit.Name, ".")
	r.add(unit, n, in, names)
	r.block(body, members)
	r.file.Units[members.parent].Closed = unit.Closed || slices.ContainsFunc(r.file.Units[members.parent:], func(u syntax.Unit) bool {
		return u.Name == "__slots__" && u.Parent == members.parent && !u.Stub && !syntax.TypeOnly(u.Conditions)
	})
	r.file.Units[members.parent].SeesSubclasses = hasMetaclass(definition) ||
		slices.ContainsFunc(r.file.Units[members.parent:], func(u syntax.Unit) bool { return u.Name == "__init_subclass__" })
}

var (
	// addsSlots matches a decorator of dataclasses or attrs that writes __slots__.
	addsSlots  = pattern.Lazy(`\bslots\s*=|^(attrs?\.)?(define|frozen|mutable)\b`)
	dropsSlots = pattern.Lazy(`\bslots\s*=\s*False\b`)
)

func hasMetaclass(class cst.Node) bool {
	for argument := range class.Child("superclasses").Children() {
		if argument.Child("name").Text() == "metaclass" {
			return syntax.LastPart(dotted(argument.Child("value"))) != "ABCMeta"
		}
	}
	return false
}

// isTestClass reports whether a runner would find tests in a class, its own or inherited.
func isTestClass(class *syntax.Unit, body cst.Node) bool {
	named := strings.HasPrefix(class.Name, "Test")
	if named && class.Name != "TestCase" && slices.ContainsFunc(class.Bases, func(base string) bool { return !builtins[base] }) {
		return true
	}
	if !named && !strings.Contains(strings.Join(class.Bases, " "), "Test") {
		return false
	}
	for member := range body.Children() {
		if member.Kind() == "decorated_definition" {
			member = member.Child("definition")
		}
		if strings.HasPrefix(member.Child("name").Text(), "test") {
			return true
		}
	}
	return false
}
