package moves

import (
	"slices"
	"strings"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// doubt is an import of outside code that may supply a unit's method on one side of the change only.
type doubt struct {
	was, now id
	ref      syntax.Ref
	source   string
	lost     bool
}

// noteDoubts keeps the guesses that a name gains or loses. Without types, no one of them can be judged by itself.
func (c *comparison) noteDoubts(was, now id, ref syntax.Ref, before, after resolve.Meaning) {
	note := func(own, other resolve.Meaning, file *syntax.File, lost bool) {
		for _, target := range own.Targets {
			if target.Kind != resolve.Outside || !target.Unlikely && target.Need != resolve.Possible ||
				slices.ContainsFunc(other.Targets, func(t resolve.Target) bool { return t.Name == target.Name }) {
				continue
			}
			source := strings.TrimSuffix(target.Name, ".*")
			if target.Unlikely {
				source = source[:max(strings.LastIndexByte(source, '.'), 0)]
			}
			// A method of the value's own comes before any extension, so a lost one can only give way to another extension.
			rivalled := !lost || slices.ContainsFunc(other.Targets, func(t resolve.Target) bool { return !t.Guessed && t.Rest == "" })
			if (!target.Unlikely || ref.Role == syntax.AsCall && rivalled) && importsName(file, syntax.LastPart(source)) {
				c.doubts = append(c.doubts, doubt{was, now, ref, source, lost})
			}
		}
	}
	note(before, after, c.base.File(was.Path), true)
	note(after, before, c.head.File(now.Path), false)
}

func importsName(file *syntax.File, name string) bool {
	return slices.ContainsFunc(file.Imports, func(i syntax.Import) bool {
		return !i.Global && (i.Member == name || strings.HasSuffix(i.Module, name))
	})
}

// checkDoubts lets code part from such an import, or meet one, only if other code accounts for the import on the other side.
func (c *comparison) checkDoubts() {
	if len(c.doubts) == 0 {
		return
	}
	servedBefore, servedAfter := outsideNames(c.base, c.paths), outsideNames(c.head, c.paths)
	for _, d := range c.doubts {
		name, unit := syntax.LastPart(d.ref.Name), label(c.head.Unit(d.now))
		switch {
		case c.faulty[d.now]:
		case d.lost && !servedAfter[d.source]:
			c.fault("name-changed", d.was, d.now, "In %s, %s may have come from %s, which now serves no code. Keep that import, or drop it in a commit of its own.",
				unit, name, d.source).Line = d.ref.Line
		case !d.lost && !servedBefore[d.source]:
			c.fault("name-changed", d.was, d.now, "In %s, %s may now come from %s, which served no code before. Drop that import.", unit, name, d.source).Line = d.ref.Line
		}
	}
}

// outsideNames holds each outside name that the units of some files may mean, with the names that it is within.
func outsideNames(program *resolve.Program, paths []string) map[string]bool {
	names := map[string]bool{}
	for _, at := range unitsOf(program, paths...) {
		unit := program.Unit(at)
		refs := slices.Clone(unit.Reads)
		for _, base := range unit.Bases {
			refs = append(refs, syntax.Ref{Name: base, Role: syntax.AsType})
		}
		for _, ref := range refs {
			for _, target := range program.Resolve(at, ref).Targets {
				for name := target.Name; target.Kind == resolve.Outside && name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
					names[name] = true
				}
			}
		}
	}
	return names
}
