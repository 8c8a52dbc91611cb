package resolve

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

// placedImport is an import with the file that holds it.
type placedImport struct {
	path string
	*syntax.Import
}

// level is one of the namespaces around a unit, with the imports that are written in it.
type level struct {
	namespace string
	imports   []placedImport
}

// levelsAt lists the namespaces around a place in a file, innermost first.
func (p *Program) levelsAt(path, namespace string, offset int) []level {
	key := UnitID{path, offset}
	if known, ok := p.index().levels[key]; ok {
		return known
	}
	levels := []level{{namespace: namespace}}
	for namespace != "" && !p.Language.Lexical.Packages {
		namespace = outerNamespace(namespace)
		levels = append(levels, level{namespace: namespace})
	}
	file := p.File(path)
	for i := range file.Imports {
		imported := &file.Imports[i]
		at := slices.IndexFunc(levels, func(l level) bool { return l.namespace == imported.Namespace })
		if at >= 0 && !imported.Global && imported.Start <= offset && offset < imported.Until {
			levels[at].imports = append(levels[at].imports, placedImport{path, imported})
		}
	}
	project, last := p.project(path), &levels[len(levels)-1]
	last.imports = append(last.imports, p.index().globals[project.Root]...)
	for i := range project.Imports {
		last.imports = append(last.imports, placedImport{path, &project.Imports[i]})
	}
	p.index().levels[key] = levels
	return levels
}

var dottedName = pattern.Lazy("[\\pL\\pN_$.`:]+")

// ImportedName returns what an import of a Lexical language names. A namespace comes back as Outside.
func (p *Program) ImportedName(path string, imported *syntax.Import) []Target {
	key := placedImport{path, imported}
	targets, known := p.index().imported[key]
	if known {
		return targets
	}
	p.index().imported[key] = nil // ends a cycle through a class's bases
	at := site{Program: p, unit: UnitID{path, syntax.NoParent}, class: UnitID{path, syntax.NoParent}}
	if imported.Namespace != "" && !p.Language.Lexical.Packages {
		// An import sees the namespaces around it, but not the imports beside it.
		at.levels = slices.Clone(p.levelsAt(path, imported.Namespace, imported.Start))
		at.levels[0].imports = nil
	}
	// An alias may name a whole type expression, such as Map<Key, int[]>.
	names := dottedName.FindAllString(imported.Module, -1)
	for _, name := range names {
		targets = append(targets, at.importedPath(name)...)
	}
	if len(names) != 1 || names[0] != imported.Module {
		targets = append(targets, Target{Kind: Builtin, Name: imported.Module})
	}
	p.index().imported[key] = targets
	return targets
}

func (s site) importedPath(name string) []Target {
	name, absolute := strings.CutPrefix(name, globalPrefix)
	parts := strings.Split(name, ".")
	var targets []Target
	if !absolute {
		targets, _ = s.inLevels(parts[0], syntax.AsType)
	}
	if len(targets) == 0 {
		targets = s.inNamespace("", parts[0])
	}
	if len(targets) == 0 {
		targets = []Target{{Kind: Outside, Name: parts[0]}}
	}
	for _, part := range parts[1:] {
		targets = s.step(targets, part, anyRole)
	}
	return targets
}

// Declared reports whether a target is a unit or a namespace of the tree.
func (p *Program) Declared(target Target) bool {
	return (target.Kind == Defined && target.Rest == "") || (target.Kind == Outside && p.index().namespaces[target.Name])
}

// wildcard is an imported namespace or outside type, of which the tree may not hold every name.
type wildcard struct {
	Target
	static bool
}

// inLevels finds the nearest sure meaning of a name outside all classes. If there is none, it
// returns the wildcard imports that might supply one.
func (s site) inLevels(name string, role syntax.Role) (found []Target, open []wildcard) {
	for _, l := range s.levels {
		found = s.inNamedImports(l, name, role)
		if len(found) == 0 && role != syntax.AsCall {
			found = s.inNamespace(l.namespace, name)
		}
		if len(found) > 0 {
			return found, nil
		}
		for _, imported := range l.imports {
			for _, source := range s.starSources(imported) {
				if s.IsClass(source) {
					found = through(found, s.inClass(s.Ancestry(source.Unit), name, role), binding{conditions: imported.Conditions}, false)
					open = append(open, s.outsideAncestors(source.Unit, imported.Static)...)
					continue
				}
				if role != syntax.AsCall || imported.Static {
					found = through(found, s.typesIn(source.Name, name), binding{conditions: imported.Conditions}, false)
				}
				source.Conditions = imported.Conditions
				open = append(open, wildcard{source, imported.Static})
			}
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, open
}

func (s site) starSources(imported placedImport) []Target {
	if !imported.Star {
		return nil
	}
	return s.ImportedName(imported.path, imported.Import)
}

func (s site) outsideAncestors(class UnitID, static bool) []wildcard {
	var open []wildcard
	for _, ancestor := range s.Ancestry(class) {
		if ancestor.Kind == Outside && static {
			open = append(open, wildcard{ancestor, true})
		}
	}
	return open
}

func (s site) inNamedImports(l level, name string, role syntax.Role) []Target {
	var found []Target
	for _, imported := range l.imports {
		if imported.Name != name || (role == syntax.AsCall && !imported.Static) {
			continue
		}
		for _, target := range s.ImportedName(imported.path, imported.Import) {
			if target.Kind != Defined || target.Rest != "" || (s.fits(target.Unit, "", role) && s.Accessible(target.Unit, s.unit)) {
				found = through(found, []Target{target}, binding{conditions: imported.Conditions}, false)
			}
		}
	}
	return found
}

// inNamespace finds a type or, where namespaces nest, an inner namespace.
func (s site) inNamespace(namespace, name string) []Target {
	found := s.typesIn(namespace, name)
	full := syntax.Qualify(namespace, name)
	if rules := s.Language.Lexical; len(found) == 0 && !rules.Packages && (s.index().namespaces[full] || rules.Library().Complete(full)) {
		return []Target{{Kind: Outside, Name: full}}
	}
	return found
}

// typesIn finds a namespace's types of one name. Those of the reader's own project hide the others.
func (s site) typesIn(namespace, name string) []Target {
	full := syntax.Qualify(namespace, name)
	var own, others []Target
	for _, id := range s.index().types[full] {
		switch {
		case s.Parts(id)[0] != id || !s.Accessible(id, s.unit):
		case s.sameProject(id.Path, s.unit.Path):
			own = append(own, s.defined(id))
		default:
			others = append(others, s.defined(id))
		}
	}
	switch {
	case own != nil:
		return own
	case others == nil && s.Language.Lexical.Library().Has(namespace, name):
		return []Target{{Kind: Outside, Name: full}}
	}
	return others
}
