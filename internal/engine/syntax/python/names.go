package python

import (
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// visit records the names of a statement or an expression.
func (w *names) visit(n cst.Node) {
	switch n.Kind() {
	case "identifier":
		w.identifier(n)
	case "attribute":
		w.attribute(n, syntax.Read)
	case "string":
		w.stringLiteral(n)
	case "keyword_argument":
		w.visit(n.Child("value"))
	case "call":
		w.call(n)
	case "type":
		w.annotation(n)
	case "member_type":
		w.visit(n.First())
	case "function_definition", "lambda":
		w.function(n)
	case "class_definition":
		w.target(n.Child("name"))
		w.visit(n.Child("superclasses"))
		w.enter(scope{class: true})
		w.visit(n.Child("body"))
		w.leave()
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		w.comprehension(n)
	case "assignment", "augmented_assignment", "for_statement":
		w.assignment(n)
	case "named_expression":
		w.visit(n.Child("value"))
		home := w.scope
		for home.comprehension {
			home = home.outer
		}
		home.bind(n.Child("name").Text())
	case "as_pattern_target":
		w.targets(n)
	case "delete_statement":
		w.children(n)
		w.targets(n)
	case "type_alias_statement":
		w.target(n.First().First())
		w.enter(scope{deferred: true})
		w.children(n)
		w.leave()
	case "global_statement":
		w.global(n)
	case "case_pattern":
		w.pattern(n)
	case "import_statement", "import_from_statement":
		w.localImport(n)
	default:
		w.children(n)
	}
}

func (w *names) children(n cst.Node) {
	for child := range n.Children() {
		w.visit(child)
	}
}

func (w *names) identifier(n cst.Node) {
	name := n.Text()
	w.noteMangling(name)
	if name == "__file__" && takesDirectory(n) {
		name = fileDirectory
	}
	w.mangles = w.mangles || name == "__class__"
	w.use(name, n, syntax.Read)
}

func (w *names) noteMangling(name string) {
	w.mangles = w.mangles || (strings.HasPrefix(name, "__") && !isDunder(name))
}

var directoryOfFile = pattern.Lazy(`^((os\.path\.)?dirname\(((os\.path\.)?(abs|real)path\()?__file__\)+|(pathlib\.)?Path\(__file__\)(\.resolve\(\))?\.parents?)$`)

// takesDirectory reports whether __file__ is used only for its directory.
func takesDirectory(n cst.Node) bool {
	for range 5 {
		if n = n.Parent(); len(n.Text()) < 200 && directoryOfFile.MatchString(withoutBlanks(n)) {
			return true
		}
	}
	return false
}

func (w *names) attribute(n cst.Node, how syntax.Use) {
	root := n
	for ; root.Kind() == "attribute"; root = root.Child("object") {
		w.noteMangling(root.Child("attribute").Text())
	}
	if root.Kind() != "identifier" {
		w.noteSuper(root)
		w.visit(root)
		return
	}
	w.noteMangling(root.Text())
	w.use(dotted(n), n, how)
}

// noteSuper records the member that is taken from a call of super.
func (w *names) noteSuper(object cst.Node) {
	if object.Kind() != "call" || object.Child("function").Text() != "super" {
		return
	}
	w.supers = append(w.supers, object.Parent().Child("attribute").Text())
	// super(Cart, self) ties the method to the class that it names.
	w.mangles = w.mangles || object.Child("arguments").First().Exists()
}

func (w *names) annotation(n cst.Node) {
	outer := w.inAnnotation
	w.inAnnotation, w.annotated = true, true
	w.children(n)
	w.inAnnotation = outer
}

var quotedName = pattern.Lazy(`[A-Za-z_][\w.]*`)

// stringLiteral reads an f-string's expressions, and the names of a quoted annotation.
func (w *names) stringLiteral(n cst.Node) {
	if !w.inAnnotation || !isPlainString(n) {
		w.children(n)
		return
	}
	for around, steps := n.Parent(), 0; steps < 3; around, steps = around.Parent(), steps+1 {
		if name := syntax.LastPart(dotted(around.First())); name == "Literal" || around.Kind() == "call" {
			return
		}
	}
	for _, name := range quotedName.FindAllString(stringValue(n), -1) {
		ref := &w.use(name, n, syntax.Read).ref
		ref.TypeOnly, ref.Eager = true, false
	}
}

func (w *names) function(n cst.Node) {
	w.target(n.Child("name"))
	w.enter(scope{})
	for parameter := range n.Child("type_parameters").Children() {
		for part := range parameter.Walk() {
			if part.Kind() == "identifier" {
				w.scope.bind(part.Text())
				break
			}
		}
	}
	w.visit(n.Child("type_parameters"))
	for parameter := range n.Child("parameters").Children() {
		w.visit(parameter.Child("type"))
		w.visit(parameter.Child("value"))
	}
	w.visit(n.Child("return_type"))
	w.enter(scope{deferred: true})
	for parameter := range n.Child("parameters").Children() {
		w.target(parameterName(parameter))
	}
	w.visit(n.Child("body"))
	w.leave()
	w.leave()
}

func parameterName(parameter cst.Node) cst.Node {
	for parameter.Exists() && parameter.Kind() != "identifier" {
		parameter = parameter.First()
	}
	return parameter
}

func (w *names) comprehension(n cst.Node) {
	// The first iterable is evaluated outside the comprehension.
	first := n.ChildOfKind("for_in_clause")
	iterables := func(clause cst.Node) {
		for part := range clause.Children() {
			if part.Field() != "left" {
				w.visit(part)
			}
		}
	}
	iterables(first)
	w.enter(scope{comprehension: true})
	for part := range n.Children() {
		if part.Kind() != "for_in_clause" {
			w.visit(part)
			continue
		}
		w.target(part.Child("left"))
		if part != first {
			iterables(part)
		}
	}
	w.leave()
}

func (w *names) assignment(n cst.Node) {
	for part := range n.Children() {
		if part.Field() == "left" {
			w.target(part)
		}
		switch {
		case part.Field() == "type" && w.scope.deferred && !w.scope.class:
			// Python never evaluates the annotation of a local variable.
			outer := w.lazyAnnotations
			w.lazyAnnotations = true
			w.visit(part)
			w.lazyAnnotations = outer
		case part.Field() != "left" || n.Kind() == "augmented_assignment":
			w.visit(part)
		}
	}
}

func (w *names) target(n cst.Node) {
	switch n.Kind() {
	case "identifier":
		w.noteMangling(n.Text())
		w.scope.bind(n.Text())
		if w.scope.global[n.Text()] {
			w.globals = append(w.globals, n.Text())
		}
	case "attribute":
		w.mutates = true
		w.attribute(n, syntax.Assign)
	case "subscript":
		w.mutates = true
		w.visit(n)
	default:
		w.targets(n)
	}
}

func (w *names) targets(n cst.Node) {
	for child := range n.Children() {
		w.target(child)
	}
}

func (w *names) global(n cst.Node) {
	if w.scope.global == nil {
		w.scope.global = map[string]bool{}
	}
	for name := range n.Children() {
		w.scope.global[name.Text()] = true
		w.use(name.Text(), name, syntax.Read)
	}
}

// pattern tells a case's captures from the classes and constants that it reads.
func (w *names) pattern(n cst.Node) {
	for part := range n.Walk() {
		parent := part.Parent().Kind()
		switch name := part.Text(); {
		case part.Kind() == "dotted_name" && (strings.Contains(name, ".") || parent == "class_pattern"):
			w.use(withoutBlanks(part), part, syntax.Read)
		case part.Kind() == "dotted_name", part.Kind() == "identifier" && (parent == "as_pattern" || parent == "splat_pattern"):
			w.scope.bind(name)
		}
	}
}

// localImport records an import inside a unit. A move may repoint the module of `from m import x`.
func (w *names) localImport(n cst.Node) {
	notePatchAliases(n, w.patchAliases)
	for _, imported := range importsOf(n) {
		w.scope.bind(imported.Name)
		if w.scope.global[imported.Name] {
			w.globals = append(w.globals, imported.Name)
		}
		if w.scope.imports == nil {
			w.scope.imports = map[string][]*syntax.Import{}
		}
		w.scope.imports[imported.Name] = append(w.scope.imports[imported.Name], &imported)
		u := w.use(imported.Name, n, syntax.Read)
		u.ref.Via = &imported
		if !imported.Star {
			u.repointable = n.Child("module_name")
		}
	}
}
