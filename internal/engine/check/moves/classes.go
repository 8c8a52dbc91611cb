package moves

import (
	"maps"
	"slices"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// checkClass makes sure that a class has the same ancestors, mixins aside, and finds the same
// definitions of each member in the same order.
func (c *comparison) checkClass(was, now id) {
	before, after := c.base.Ancestry(was), c.head.Ancestry(now)
	name := label(c.head.Unit(now))
	from := viewpoint{conditions: c.head.Unit(now).Conditions}
	old := map[identity]bool{}
	var oldOrder, newOrder []identity
	for _, ancestor := range before {
		known := c.identify(c.base, ancestor, from)
		old[known], oldOrder = true, append(oldOrder, known)
	}
	for _, ancestor := range after {
		if known := c.identify(c.head, ancestor, from); old[known] || !c.isMixin(ancestor, known, before) {
			newOrder = append(newOrder, known)
		}
	}
	if !slices.Equal(oldOrder, newOrder) {
		c.fault("bases-changed", was, now, "%s inherited from %s and now inherits from %s.",
			name, c.describe(c.base, before[1:]...), c.describe(c.head, after[1:]...)).Diff = c.diff(was, now)
		return
	}

	if isClosed(c.base, before) != isClosed(c.head, after) {
		c.fault("bases-changed", was, now, "Whether an instance of %s takes any attribute has changed. It and each of its ancestors need their own __slots__, even if empty.", name)
		return
	}
	c.checkSupers(before, after)
	oldTable, newTable := c.memberTable(c.base, before), c.memberTable(c.head, after)
	inspected := c.isInspected(after)
	for _, member := range slices.Sorted(maps.Keys(newTable)) {
		definitions := newTable[member]
		if len(oldTable[member]) == 0 {
			c.checkNewMember(was, now, member, definitions, inspected)
		} else if !slices.EqualFunc(oldTable[member], definitions, func(a, b definition) bool { return a.known == b.known }) {
			c.fault("member-changed", oldTable[member][0].unit, definitions[0].unit, "%s no longer finds the same definitions of %s in the same order.", name, member)
		}
	}
	if inspected && c.head.Language.Lexical == nil && !slices.Equal(c.fields(c.base, was), c.fields(c.head, now)) {
		c.fault("member-changed", was, now, "%s no longer has the same fields in the same order, which its decorator or base may depend on.", name)
	}
}

// isClosed reports whether the classes of the tree give an instance no more than a fixed set of fields.
func isClosed(program *resolve.Program, ancestry []resolve.Target) bool {
	return !slices.ContainsFunc(ancestry, func(t resolve.Target) bool { return program.IsClass(t) && !program.Unit(t.Unit).Closed })
}

// isMixin reports whether an added ancestor is a new shell, or a class that took over a member.
func (c *comparison) isMixin(ancestor resolve.Target, known identity, before []resolve.Target) bool {
	if !c.head.IsClass(ancestor) {
		return false
	}
	return known.fresh || slices.ContainsFunc(c.head.Members(ancestor.Unit), func(member id) bool {
		was, ok := c.ancestor(member)
		return ok && slices.ContainsFunc(before, func(t resolve.Target) bool {
			return t.Unit == id{Path: was.Path, Index: c.base.Unit(was).Parent}
		})
	})
}

// isInspected reports whether a decorator, a metaclass or unknown code may look at a class's members.
func (c *comparison) isInspected(ancestry []resolve.Target) bool {
	return slices.ContainsFunc(ancestry, func(t resolve.Target) bool {
		return !c.head.IsClass(t) || c.head.Unit(t.Unit).Reflective || c.head.Unit(t.Unit).SeesSubclasses
	})
}

// definition is a unit that defines a member.
type definition struct {
	unit  id
	known struct {
		identity
		// behind counts the unknown ancestors that are asked first, and depth the classes that define it first.
		behind, depth int
		// hidden marks one that the class cannot see, and so does not override.
		hidden bool
	}
}

func (c *comparison) memberTable(program *resolve.Program, ancestry []resolve.Target) map[string][]definition {
	table := map[string][]definition{}
	behind := 0
	for _, ancestor := range ancestry {
		if !program.IsClass(ancestor) {
			behind++
			continue
		}
		depths := map[string]int{}
		for _, member := range program.Members(ancestor.Unit) {
			unit := program.Unit(member)
			for _, name := range unit.Binds {
				d := definition{unit: member}
				d.known.identity = c.identify(program, resolve.Target{Unit: member}, viewpoint{})
				// A new shell's empty slots only keep its heirs as they were.
				if d.known.fresh && (syntax.TypeOnly(unit.Conditions) || c.isEmptySlots(program, ancestor, unit)) {
					continue
				}
				if _, seen := depths[name]; !seen {
					depths[name] = len(table[name])
				}
				d.known.behind, d.known.depth = behind, depths[name]
				table[name] = append(table[name], d)
			}
		}
	}
	if program.Language.Lexical != nil {
		for _, definitions := range table {
			settleOverloads(program, ancestry[0].Unit, definitions)
		}
	}
	return table
}

func (c *comparison) isEmptySlots(program *resolve.Program, class resolve.Target, member *syntax.Unit) bool {
	return member.Name == "__slots__" && member.Inert && c.identify(program, class, viewpoint{}).fresh
}

// settleOverloads takes the order out of a Lexical class's definitions of one name, and marks those
// that it cannot see. With Packages, an inherited overload is as good as the class's own.
func settleOverloads(program *resolve.Program, class id, definitions []definition) {
	for i := range definitions {
		d := &definitions[i]
		d.known.hidden = d.known.depth > 0 && !program.Accessible(d.unit, class)
		if program.Language.Lexical.Packages && program.Unit(d.unit).Kind == syntax.Method {
			d.known.depth = 0
		}
	}
	slices.SortFunc(definitions, func(a, b definition) int { return a.known.unit.Compare(b.known.unit) })
}

// checkNewMember refuses a member that a class did not have, unless it is a stub that can override nothing.
func (c *comparison) checkNewMember(was, now id, name string, definitions []definition, inspected bool) {
	implicit := c.head.Language.Implicit
	for _, d := range definitions {
		unit := c.head.Unit(d.unit)
		own := d.unit.Path == now.Path && unit.Parent == now.Index
		switch {
		case d.known.fresh && !unit.Inert: // reported as new code
		case !d.known.fresh && c.mayBeInherited(unit, inspected):
		case d.known.fresh && !own && unit.Kind == syntax.Variable && unit.Alias == "":
		case !d.known.fresh || inspected || (implicit != nil && implicit(name)):
			c.fault("member-changed", was, d.unit, "%s did not have the member %s before.", label(c.head.Unit(now)), name)
		}
	}
}

// fields lists a class's own variables and declarations.
func (c *comparison) fields(program *resolve.Program, class id) []identity {
	var fields []identity
	for _, member := range program.Members(class) {
		if unit := program.Unit(member); unit.Kind == syntax.Variable && !syntax.TypeOnly(unit.Conditions) {
			fields = append(fields, c.identify(program, resolve.Target{Unit: member}, viewpoint{}))
		}
	}
	return fields
}

// checkMember makes sure that the class which a member left still inherits it.
func (c *comparison) checkMember(was, now id) {
	oldClass := id{Path: was.Path, Index: c.base.Unit(was).Parent}
	home := resolve.Target{Unit: id{Path: now.Path, Index: c.head.Unit(now).Parent}}
	known := c.identify(c.head, home, viewpoint{})
	if known == c.identify(c.base, resolve.Target{Unit: oldClass}, viewpoint{}) {
		return
	}
	unit := c.head.Unit(now)
	class, survives := c.forward[oldClass]
	inherits := survives && slices.ContainsFunc(c.head.Ancestry(class), func(t resolve.Target) bool { return t.Unit == home.Unit })
	if !inherits || (len(unit.Binds) == 0 && !unit.Stub && unit.Kind != syntax.Branch) {
		c.fault("member-changed", was, now, "%s went to %s, where %s does not find it.", label(c.base.Unit(was)), unit.Owner, label(c.base.Unit(oldClass)))
	}
}
