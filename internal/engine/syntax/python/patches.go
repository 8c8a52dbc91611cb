package python

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

var patchTarget = pattern.Lazy(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$`)

// call records the target of mock.patch, patch.object, monkeypatch.setattr and their kin.
// A move may repoint such a target, so the target stays out of the fingerprint.
func (w *names) call(n cst.Node) {
	callee := n.Child("function")
	method := callee.Text()
	if callee.Kind() == "attribute" {
		method = callee.Child("attribute").Text()
	}
	if w.patchAliases[dotted(callee)] {
		method = "patch"
	}
	switch method {
	case "patch", "setattr", "delattr", "object", "multiple", "spy":
	case "import_module":
		w.dynamicImport(n)
		fallthrough
	default:
		w.children(n)
		return
	}
	w.visit(callee)
	arguments := slices.Collect(n.Child("arguments").Children())
	if n.Child("arguments").Kind() != "argument_list" || len(arguments) == 0 {
		w.visit(n.Child("arguments"))
		return
	}
	first := arguments[0]
	if first.Child("name").Text() == "target" {
		first = first.Child("value")
	}
	var second cst.Node
	if len(arguments) > 1 {
		if second = arguments[1]; second.Child("name").Text() == "attribute" || second.Child("name").Text() == "name" {
			second = second.Child("value")
		}
	}
	attribute := w.spelled(second)
	byObject := method != "object" || strings.HasSuffix(dotted(callee), "patch.object") || w.patchAliases[dotted(callee.Child("object"))]
	switch target := w.spelled(first); {
	case method == "multiple":
		w.patchEach(first, arguments[1:])
	case patchTarget.MatchString(target) && strings.Contains(first.Text(), ".__name__"):
		w.use(target, first, syntax.Patch).repointable = first
		arguments = arguments[1:]
	case patchTarget.MatchString(target):
		w.patchByName(target, first).repointable = first
		arguments = arguments[1:]
	case byObject && dotted(first) != "" && patchTarget.MatchString("x."+attribute):
		w.use(dotted(first)+"."+attribute, first, syntax.Patch).repointable = first
		arguments = arguments[1:]
	case byObject:
		w.patchLater(first, second)
	}
	for _, argument := range arguments {
		w.visit(argument)
	}
}

// patchLater records the targets that a call may have once the constants of other files are known.
func (w *names) patchLater(first, second cst.Node) {
	if target := w.template(first); strings.Contains(target, syntax.Hole) {
		w.patches = append(w.patches, syntax.Ref{Name: target, Use: syntax.Patch, Line: first.Line(), Via: &syntax.Import{}})
	}
	if attribute := w.template(second); dotted(first) != "" && strings.Contains(attribute, syntax.Hole) {
		w.patches = append(w.patches, syntax.Ref{Name: dotted(first) + "." + attribute, Use: syntax.Patch, Line: first.Line()})
	}
}

func notePatchAliases(statement cst.Node, aliases map[string]bool) {
	for imported := range statement.Children() {
		if imported.Kind() == "aliased_import" && imported.Child("name").Text() == "patch" {
			aliases[imported.Child("alias").Text()] = true
		}
	}
}

// patchByName records a target that is given as an absolute dotted name.
func (w *names) patchByName(target string, at cst.Node) *use {
	u := w.use(target, at, syntax.Patch)
	u.ref.Via = &syntax.Import{Module: syntax.FirstPart(target), Name: syntax.FirstPart(target)}
	return u
}

func (w *names) patchEach(module cst.Node, keywords []cst.Node) {
	for _, keyword := range keywords {
		switch name := keyword.Child("name").Text(); {
		case name == "":
		case w.spelled(module) != "":
			w.patchByName(w.spelled(module)+"."+name, keyword)
		case dotted(module) != "":
			w.use(dotted(module)+"."+name, keyword, syntax.Patch)
		}
	}
}

// dynamicImport records importlib.import_module("name") as a use of that module.
func (w *names) dynamicImport(call cst.Node) {
	if module := stringValue(call.Child("arguments").First()); module != "" {
		name := syntax.LastPart(module)
		w.use(name, call, syntax.Read).ref.Via = &syntax.Import{Module: module, Name: name}
	}
}
