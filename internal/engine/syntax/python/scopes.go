package python

import (
	"slices"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// names collects what one unit binds and uses. A use is settled only at the end, because an
// assignment anywhere in a function makes the name local to all of it.
type names struct {
	top, scope *scope
	uses       []use
	globals    []string
	// supers are the names looked up through super().
	supers []string
	// patches are those whose target needs a constant of another file.
	patches []syntax.Ref
	// omit holds the nodes that a move may repoint; the uses account for them.
	omit            map[cst.Node]bool
	lazyAnnotations bool
	inAnnotation    bool
	constants       constants
	patchAliases    map[string]bool

	// mutates is set by an assignment to an attribute or an item.
	mutates bool
	// mangles is set by a name whose meaning depends on the enclosing class's name.
	mangles bool
	// annotationsMatter is set where code is likely to inspect the annotations.
	annotated, annotationsMatter bool
}

type scope struct {
	outer *scope
	// deferred code runs when it is called, not when it is defined.
	deferred             bool
	class, comprehension bool
	bound                []string
	locals, global       map[string]bool
	imports              map[string][]*syntax.Import
}

type use struct {
	ref        syntax.Ref
	at         cst.Node
	scope      *scope
	annotation bool
	// repointable is left out of the fingerprint if the name turns out to be free.
	repointable cst.Node
}

func (r *reader) newNames() *names {
	top := &scope{}
	return &names{top: top, scope: top, lazyAnnotations: r.lazyAnnotations, constants: r.constants, patchAliases: r.patchAliases}
}

func (w *names) enter(inner scope) {
	inner.outer = w.scope
	inner.deferred = inner.deferred || w.scope.deferred
	w.scope = &inner
}

func (w *names) leave() { w.scope = w.scope.outer }

func (s *scope) bind(name string) {
	if s.locals == nil {
		s.locals = map[string]bool{}
	}
	if !s.locals[name] {
		s.locals[name] = true
		s.bound = append(s.bound, name)
	}
}

func (w *names) use(name string, at cst.Node, how syntax.Use) *use {
	typeOnly := w.inAnnotation && w.lazyAnnotations
	ref := syntax.Ref{Name: name, Use: how, TypeOnly: typeOnly, Eager: !w.scope.deferred && !typeOnly && how == syntax.Read}
	w.uses = append(w.uses, use{ref: ref, at: at, scope: w.scope, annotation: w.inAnnotation})
	return &w.uses[len(w.uses)-1]
}

func (w *names) inject(name string, at cst.Node) { w.use(name, at, syntax.Inject) }

func (w *names) leaveOut(n cst.Node) {
	if w.omit == nil {
		w.omit = map[cst.Node]bool{}
	}
	w.omit[n] = true
}

// bound returns the names that the unit defines in the scope around it.
func (w *names) bound() []string { return w.top.bound }

func (w *names) writes() []string {
	slices.Sort(w.globals)
	return slices.Compact(w.globals)
}

// free returns the uses that reach outside the unit.
func (w *names) free() []syntax.Ref {
	type key struct {
		name                 string
		use                  syntax.Use
		via                  *syntax.Import
		deferred, annotation bool
	}
	var refs []syntax.Ref
	seen := map[key]bool{}
	for _, u := range w.uses {
		imports := []*syntax.Import{u.ref.Via}
		if home := u.scope.home(syntax.FirstPart(u.ref.Name)); home != nil && u.ref.Via == nil {
			imports = home.imports[syntax.FirstPart(u.ref.Name)]
		}
		for _, via := range imports {
			if u.repointable.Exists() {
				w.leaveOut(u.repointable)
			}
			// Each patch stays, since two may be repointed apart.
			k := key{u.ref.Name, u.ref.Use, via, u.scope.deferred, u.annotation}
			if !seen[k] || u.ref.Use == syntax.Patch {
				seen[k] = true
				u.ref.Via, u.ref.Line = via, u.at.Line()
				refs = append(refs, u.ref)
			}
		}
	}
	return refs
}

// home returns the scope within the unit that a name is local to, or nil.
func (s *scope) home(name string) *scope {
	for at := s; at.outer != nil; at = at.outer {
		switch {
		case at.global[name]:
			return nil
		case at.locals[name] && !at.class:
			return at
		}
	}
	return nil
}
