package python

import (
	"strings"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// maxParts bounds the work of spelling one string, whatever its constants refer to.
const maxParts = 64

// constants holds, for each module or function looked at so far, the value of every name
// that it assigns. The value is missing where the name is assigned twice.
type constants map[cst.Node]map[string]cst.Node

func (c constants) of(body cst.Node) map[string]cst.Node {
	if c[body] == nil {
		values := map[string]cst.Node{}
		for n := range body.Walk() {
			if n.Kind() != "assignment" && n.Kind() != "augmented_assignment" {
				continue
			}
			name := n.Child("left").Text()
			if _, again := values[name]; again {
				values[name] = cst.Node{}
			} else if n.Kind() == "assignment" {
				values[name] = n.Child("right")
			}
		}
		c[body] = values
	}
	return c[body]
}

// constant returns what a name is assigned, if that happens once in its function or its file.
func (w *names) constant(name cst.Node) cst.Node {
	if w.scope.home(name.Text()) == nil {
		return w.constants.of(fileOf(name))[name.Text()]
	}
	around := name
	for around.Parent().Exists() && around.Kind() != "function_definition" {
		around = around.Parent()
	}
	return w.constants.of(around)[name.Text()]
}

// isForeign reports whether an expression is a dotted name that its function does not assign.
func (w *names) isForeign(n cst.Node) bool {
	name := dotted(n)
	if first := syntax.FirstPart(name); name == "" || first == "self" || first == "cls" || strings.HasSuffix(name, ".__name__") {
		return false
	}
	return n.Kind() != "identifier" || w.scope.home(name) == nil || !w.constant(n).Exists()
}

func fileOf(n cst.Node) cst.Node {
	for n.Parent().Exists() {
		n = n.Parent()
	}
	return n
}

// spelled returns the text of a string made of literals and constants, as in f"{MODULE}.tax", or "".
// For module.__name__ it gives the name that the file has for the module.
func (w *names) spelled(n cst.Node) string { return w.spell(n, false) }

// template is spelled, with a hole for each name from outside the function. It is "" for what can be no part of a dotted name.
func (w *names) template(n cst.Node) string {
	const longest = 300
	if !n.Exists() || n.End()-n.Start() > longest {
		return ""
	}
	if text := w.spell(n, true); !strings.ContainsAny(text, " \n/") {
		return text
	}
	return ""
}

func (w *names) spell(n cst.Node, holes bool) string {
	var text strings.Builder
	parts := 0
	var spell func(n cst.Node) bool
	fill := func(template cst.Node, hole string, value cst.Node) bool {
		prefix, suffix, found := strings.Cut(stringValue(template), hole)
		text.WriteString(prefix)
		found = found && spell(value)
		text.WriteString(suffix)
		return found
	}
	spell = func(n cst.Node) bool {
		if parts++; parts > maxParts {
			return false
		}
		if holes && w.isForeign(n) {
			text.WriteString(syntax.Hole + dotted(n) + syntax.Hole)
			return true
		}
		switch n.Kind() {
		case "string_start", "string_end":
		case "string_content":
			text.WriteString(n.Text())
		case "identifier":
			return spell(w.constant(n))
		case "attribute":
			object, name := dotted(n.Child("object")), n.Child("attribute").Text()
			if name == "__name__" && object != "" {
				text.WriteString(object)
				return true
			}
			return (object == "self" || object == "cls") && spell(w.constants.of(fileOf(n))[name])
		case "call":
			format := n.Child("function")
			return format.Child("attribute").Text() == "format" && fill(format.Child("object"), "{}", n.Child("arguments").First())
		case "binary_operator":
			if n.Child("operator").Text() == "%" {
				return fill(n.Child("left"), "%s", n.Child("right"))
			}
			return n.Child("operator").Text() == "+" && spell(n.Child("left")) && spell(n.Child("right"))
		case "interpolation":
			return n.Text() == "{"+n.First().Text()+"}" && spell(n.First())
		case "string", "concatenated_string", "parenthesized_expression":
			for part := range n.Children() {
				if !spell(part) {
					return false
				}
			}
		default:
			return false
		}
		return true
	}
	if !spell(n) {
		return ""
	}
	return text.String()
}
