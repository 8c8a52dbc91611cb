package golang

import (
	"go/build/constraint"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// packageClause takes the package's name, and the build constraints from the comments above it.
func (r *reader) packageClause(n cst.Node) {
	r.file.Package = n.First().Text()
	var modern, legacy []syntax.Condition
	for _, comment := range r.comments {
		line := strings.TrimSpace(comment.Text())
		if expression, err := constraint.Parse(line); err == nil {
			line = "//go:build " + expression.String()
		}
		switch {
		case constraint.IsGoBuild(comment.Text()):
			modern = append(modern, syntax.When(line))
		case constraint.IsPlusBuild(comment.Text()) && comment.Start() < len(legacyHeader.FindString(r.tree.Source())):
			legacy = append(legacy, syntax.When(line))
		}
	}
	r.conditions = modern
	if modern == nil {
		r.conditions = legacy
	}
	r.comments = slices.DeleteFunc(r.comments, func(c cst.Node) bool { return constraint.IsGoBuild(c.Text()) })
	r.freeDirectives()
}

// legacyHeader matches where go/build reads "// +build": the leading line comments, up to their last blank line.
var legacyHeader = pattern.Lazy(`\A\x{feff}?(?:[ \t\r]*(?://.*)?\n)*[ \t\r]*\n`)

func (r *reader) importSpec(n cst.Node) {
	path := strings.Trim(n.Child("path").Text(), "\"`")
	imported := syntax.Import{Module: path, Name: n.Child("name").Text(), Qualifier: true, Line: n.Line(), Start: n.Start()}
	switch {
	case path == "C":
		r.cgo(n)
		return
	case imported.Name == "_":
		imported.Name = ""
		if path != "embed" && path != "unsafe" {
			unit := syntax.NewUnit(syntax.Statement, n)
			unit.Effect, unit.Phase = syntax.Acts, syntax.Unordered
			r.add(unit, n)
		}
	case imported.Name == ".":
		imported.Name, imported.Star = "", true
	case imported.Name == "":
		imported.Unnamed = true
	}
	r.file.Imports = append(r.file.Imports, imported)
}

// cgo makes a unit of `import "C"`, whose comment is C code and which confines its file to cgo builds.
func (r *reader) cgo(n cst.Node) {
	r.conditions = append(slices.Clip(r.conditions), syntax.When("cgo"))
	line := n.Line()
	for _, comment := range slices.Backward(r.comments) {
		if comment.EndLine() < line-1 {
			break
		}
		r.hasher.Text(comment.Text())
		line = comment.Line()
	}
	unit := syntax.NewUnit(syntax.Directive, n)
	unit.Binds = []string{"C"}
	r.add(unit, n)
}

// embedCondition marks a go:embed in a file that lacks the import which it needs to compile.
func (r *reader) embedCondition() []syntax.Condition {
	if slices.ContainsFunc(r.file.Imports, func(i syntax.Import) bool { return i.Module == "embed" }) {
		return nil
	}
	return []syntax.Condition{syntax.When(`without import "embed"`)}
}

var decoration = pattern.Lazy(`^go-|([./]v\d+|[-.]go)$`)

// nameImports gives each import the name that its path suggests, if the file uses that name.
// The others stay Unnamed: only the imported package knows what it is called.
func (r *reader) nameImports() {
	used := map[string]bool{}
	for i := range r.file.Units {
		for _, ref := range r.file.Units[i].Reads {
			if first, _, dotted := strings.Cut(ref.Name, "."); dotted {
				used[first] = true
			}
		}
	}
	last := func(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
	for i := range r.file.Imports {
		imported := &r.file.Imports[i]
		plain := decoration.ReplaceAllString(last(decoration.ReplaceAllString(imported.Module, "")), "")
		for _, name := range []string{last(imported.Module), plain} {
			if imported.Unnamed && used[name] {
				imported.Name, imported.Unnamed = name, false
			}
		}
	}
}
