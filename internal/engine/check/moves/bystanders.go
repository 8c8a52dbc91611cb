package moves

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// bystanders lists the unchanged files that may have lost something to the change. Only files that
// mention an affected name are parsed.
func (c *comparison) bystanders() []string {
	if c.head.Scoping != nil {
		return c.dependents()
	}
	unchanged := slices.DeleteFunc(c.head.Paths(), func(file string) bool {
		return c.changed[file] || !c.head.Language.Handles(file) || !c.base.Has(file)
	})
	if len(unchanged) == 0 {
		return nil
	}
	if c.concernsEveryFile() {
		c.head.Files(unchanged...)
		return unchanged
	}
	affected, left := c.affectedWords()
	var paths []string
	for _, file := range unchanged {
		if slices.ContainsFunc(c.head.Layout.Providers(file), func(p string) bool { return c.changed[p] }) || c.mentions(file, affected, left) {
			paths = append(paths, file)
		}
	}
	c.head.Files(paths...)
	return paths
}

func (c *comparison) mentions(file string, affected, left map[string]bool) bool {
	if len(affected) == 0 && len(left) == 0 && !c.head.Language.ListsExports {
		return false
	}
	text := string(c.head.Text(file))
	patches := c.hasPatchWord(text)
	if patches && (c.head.Language.ListsExports || len(left) > 0 && hasPatches(c.head.File(file))) {
		return true
	}
	searched := map[string]bool{}
	for word := range words(text) {
		if affected[word] {
			return true
		}
		if left[word] && !searched[word] {
			if searched[word] = true; patches || assignsThrough(text, word) {
				return true
			}
		}
	}
	return false
}

// assignsThrough reports whether a text may assign to a member of a module: "config.DEBUG = ".
func assignsThrough(text, module string) bool {
	for _, after := range strings.Split(text, module+".")[1:] {
		after = strings.TrimLeft(strings.TrimLeftFunc(after, isWordRune), " +-*/|&")
		if strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") {
			return true
		}
	}
	return strings.Contains(text, module+" as ")
}

// affectedWords returns the names and modules whose meaning differs between the sides, and the
// modules that code has left or entered.
func (c *comparison) affectedWords() (affected, left map[string]bool) {
	affected, left = map[string]bool{}, map[string]bool{}
	seen := map[[2]string]bool{}
	for _, file := range c.paths {
		before, after := c.modulesAround(file)
		if seen[[2]string{before.ID, after.ID}] {
			continue
		}
		seen[[2]string{before.ID, after.ID}] = true
		if before.ID != after.ID || !slices.Equal(c.base.File(file).Wildcard, c.head.File(file).Wildcard) {
			addModuleWords(affected, before)
			addModuleWords(affected, after)
		}
		for _, name := range slices.Concat(c.base.Names(before), c.head.Names(after)) {
			old, current := c.base.Member(before, name), c.head.Member(after, name)
			if !c.same(old, current, viewpoint{}) && (old.Found() || !c.head.Language.Sequential || c.mayShadow(file, name)) {
				affected[name] = true
			}
		}
	}
	for now, was := range c.backward {
		if before, after := c.base.Layout.Module(was.Path), c.head.Layout.Module(now.Path); before.ID != after.ID {
			addModuleWords(left, before)
			addModuleWords(left, after)
		}
	}
	return affected, left
}

// mayShadow reports whether a name that is new to a module could hide another behind a star import.
func (c *comparison) mayShadow(file, name string) bool {
	public := c.head.Language.Public
	return c.base.Has(file) && (public == nil || public(name))
}

// modulesAround returns the module of a changed file on each side. One that a side lacks is empty.
func (c *comparison) modulesAround(file string) (before, after syntax.Module) {
	find := func(program, other *resolve.Program) syntax.Module {
		if program.Has(file) {
			return program.Layout.Module(file)
		}
		if other.Has(file) {
			for _, sibling := range other.Layout.Module(file).Files {
				if program.Has(sibling) {
					return program.Layout.Module(sibling)
				}
			}
		}
		return syntax.Module{}
	}
	return find(c.base, c.head), find(c.head, c.base)
}

func addModuleWords(set map[string]bool, module syntax.Module) {
	if module.ID == "" {
		return
	}
	set[syntax.LastPart(module.Name)] = true
	for word := range words(path.Base(module.ID)) {
		set[word] = true
	}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) })
}
