package moves

import (
	"slices"
	"strings"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// checkReads makes sure that every name which a unit uses still means the same thing.
func (c *comparison) checkReads(was, now id) {
	c.checkSpelledPatches(was, now)
	isInjected := func(ref syntax.Ref) bool { return ref.Use == syntax.Inject }
	uses := slices.DeleteFunc(slices.Clone(c.head.Unit(now).Reads), isInjected)
	for _, before := range c.base.Unit(was).Reads {
		switch {
		case isInjected(before):
			c.checkRead(was, now, before, before)
		case len(uses) == 0 || (uses[0].Name != before.Name && (before.Use != syntax.Patch || uses[0].Use != syntax.Patch)):
			c.fault("changed", was, now, "%s no longer uses %s.", label(c.head.Unit(now)), before.Name).Diff = c.diff(was, now)
			return
		default:
			c.checkRead(was, now, before, uses[0])
			uses = uses[1:]
		}
	}
	if len(uses) > 0 {
		c.fault("changed", was, now, "%s now uses %s.", label(c.head.Unit(now)), uses[0].Name).Diff = c.diff(was, now)
	}
}

func (c *comparison) checkRead(was, now id, oldRef, ref syntax.Ref) {
	unit := c.head.Unit(now)
	before, after := c.base.Resolve(was, oldRef), c.head.Resolve(now, ref)
	from := viewpoint{conditions: unit.Conditions, typeOnly: ref.TypeOnly || syntax.TypeOnly(unit.Conditions)}
	c.checkSource(was, now, oldRef, ref, before, after)
	c.noteDoubts(was, now, ref, before, after)
	switch {
	case !before.Found() && ref.TypeOnly && !c.head.Language.ListsExports:
	case !c.changed[now.Path] && len(before.Targets) == 1 && before.Targets[0].Module.Dangling: // the move repairs its import
	case isModuleMock(ref, before, after):
		c.patches = append(c.patches, patch{was: was, now: now, oldRef: oldRef, ref: ref, before: before, after: after})
	case !c.same(before, after, from), !before.Found() && oldRef.Name != ref.Name:
		finding := c.fault(ruleFor(ref, before, after), was, now, "In %s, %s meant %s and now means %s.",
			label(unit), ref.Name, c.describe(c.base, before.Targets...), c.describe(c.head, after.Targets...))
		if ref.Use != syntax.Inject {
			finding.Line, finding.FromLine = ref.Line, oldRef.Line
		}
	case ref.Use == syntax.Patch || ref.Use == syntax.Assign:
		c.patches = append(c.patches, patch{was: was, now: now, oldRef: oldRef, ref: ref, before: before, after: after})
	case (!ref.Eager || c.head.Language.ListsExports) && !ref.TypeOnly && len(c.head.Language.PatchWords) > 0:
		for _, cell := range slices.Concat(before.Cells, after.Cells) {
			c.readers[cell] = append(c.readers[cell], reader{now: now, name: ref.Name, before: before.Cells, after: after.Cells})
		}
	}
	if submodule := loadedFor(c.base.File(was.Path), oldRef); submodule != "" && after.Found() && c.lacksSubmodule(now.Path, ref, submodule) {
		c.fault("name-unresolved", was, now, "In %s, %s needs the import of %s, which was left behind.", label(unit), ref.Name, submodule).Line = ref.Line
	}
}

func ruleFor(ref syntax.Ref, before, after resolve.Meaning) string {
	switch {
	case ref.Use == syntax.Patch:
		return "stale-patch"
	case slices.ContainsFunc(slices.Concat(before.Targets, after.Targets), func(t resolve.Target) bool { return t.Kind == resolve.Writer }):
		return "split-global"
	case !after.Found():
		return "name-unresolved"
	}
	return "name-changed"
}

// loadedFor returns the submodule that a file imports for a dotted name: xml.dom for xml.dom.Node.
func loadedFor(file *syntax.File, ref syntax.Ref) string {
	if strings.Count(ref.Name, ".") < 2 || ref.Via != nil || ref.TypeOnly {
		return ""
	}
	for _, imported := range file.Imports {
		if imported.Loads != imported.Module && imported.Loads != "" && strings.HasPrefix(ref.Name, imported.Loads+".") {
			return imported.Loads
		}
	}
	return ""
}

func (c *comparison) lacksSubmodule(path string, ref syntax.Ref, submodule string) bool {
	return !slices.ContainsFunc(c.head.File(path).Imports, func(i syntax.Import) bool {
		return strings.HasPrefix(i.Specifier()+".", submodule+".") || (i.Name == syntax.FirstPart(ref.Name) && i.Loads == "")
	})
}

// checkPlace makes sure that a unit's own names still lead to it, after the same earlier definitions.
func (c *comparison) checkPlace(was, now id) {
	before, unit := c.base.Unit(was), c.head.Unit(now)
	if unit.Visibility < before.Visibility || unit.Narrowed(before) {
		c.fault("visibility-narrowed", was, now, "%s is less visible than it was.", label(unit))
	}
	if before.Mode != "" && unit.Mode != "" && before.Mode != unit.Mode {
		c.fault("condition-changed", was, now, "%s ran in %s and now runs in %s.", label(unit), before.Mode, unit.Mode)
	}
	if name := c.head.NeededEarly(now); name != "" && c.base.NeededEarly(was) == "" {
		c.fault("name-unresolved", was, now, "This runs code that uses %s, which is now defined only after it.", name)
	}
	if unit.Parent != syntax.NoParent && before.Parent != syntax.NoParent {
		c.checkMember(was, now)
		return
	}
	for _, name := range unit.Binds {
		if unit.Disposable || (unit.Provides && name != unit.Name) {
			continue
		}
		own := syntax.Ref{Name: name}
		old, current := c.base.Resolve(was, own), c.head.Resolve(now, own)
		if !c.same(old, current, viewpoint{conditions: unit.Conditions}) {
			rule := ruleFor(own, old, current)
			if rule != "split-global" {
				rule = "redefined"
			}
			c.fault(rule, was, now, "Where %s is defined, that name meant %s and now means %s.",
				name, c.describe(c.base, old.Targets...), c.describe(c.head, current.Targets...))
		} else if c.head.Language.Sequential && !c.sameEarlier(was, now, name) {
			c.fault("redefined", was, now, "%s is defined more than once, and no longer in the same order in one module.", name)
		}
	}
}

func (c *comparison) sameEarlier(was, now id, name string) bool {
	before, _ := c.base.Earlier(was, name)
	after, found := c.head.Earlier(now, name)
	for found {
		if old, ok := c.ancestor(after); ok {
			return old == before
		}
		after, found = c.head.Earlier(after, name)
	}
	return before == id{}
}
