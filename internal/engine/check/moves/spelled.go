package moves

import (
	"slices"
	"strings"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// maxHoles bounds the work of spelling one target, whatever its constants refer to.
const maxHoles = 32

func hasPatches(file *syntax.File) bool {
	return slices.ContainsFunc(file.Units, func(unit syntax.Unit) bool { return len(unit.Patches) > 0 })
}

// checkSpelledPatches judges the patches whose target takes a constant from another file.
func (c *comparison) checkSpelledPatches(was, now id) {
	before, after := c.base.Unit(was).Patches, c.head.Unit(now).Patches
	for i := range min(len(before), len(after)) {
		oldRef, wasKnown := spellTarget(c.base, was, before[i])
		if ref, known := spellTarget(c.head, now, after[i]); wasKnown && known {
			c.checkRead(was, now, oldRef, ref)
		}
	}
}

func spellTarget(program *resolve.Program, at id, target syntax.Ref) (_ syntax.Ref, known bool) {
	budget := maxHoles
	target.Name, known = fillHoles(program, at, target.Name, &budget)
	if first := syntax.FirstPart(target.Name); target.Via != nil {
		target.Via = &syntax.Import{Module: first, Name: first}
	}
	return target, known && strings.Contains(target.Name, ".") && !slices.Contains(strings.Split(target.Name, "."), "")
}

// fillHoles puts in each hole the string of the one variable that its name means in a unit.
func fillHoles(program *resolve.Program, at id, template string, budget *int) (text string, known bool) {
	parts, reads := strings.Split(template, syntax.Hole), program.Unit(at).Reads
	for i := 1; i < len(parts); i += 2 {
		read := slices.IndexFunc(reads, func(ref syntax.Ref) bool { return ref.Name == parts[i] })
		if *budget--; read < 0 || *budget < 0 {
			return "", false
		}
		variable, found := variableOf(program, program.Resolve(at, reads[read]))
		if !found {
			return "", false
		}
		if parts[i], known = fillHoles(program, variable, program.Unit(variable).Spells, budget); !known {
			return "", false
		}
	}
	return strings.Join(parts, ""), template != ""
}

// variableOf gives the one unit that a name means, which may be a member of a class.
func variableOf(program *resolve.Program, meaning resolve.Meaning) (id, bool) {
	if len(meaning.Targets) != 1 || meaning.Targets[0].Kind != resolve.Defined {
		return id{}, false
	}
	target := meaning.Targets[0]
	if target.Rest == "" {
		return target.Unit, true
	}
	for _, member := range unitsOf(program, target.Unit.Path) {
		if unit := program.Unit(member); unit.Parent == target.Unit.Index && "."+unit.Name == target.Rest {
			return member, true
		}
	}
	return id{}, false
}
