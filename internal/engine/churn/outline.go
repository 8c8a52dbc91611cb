package churn

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// body is one version of a symbol.
type body struct {
	// shape is equal for versions that differ only cosmetically.
	shape []syntax.Hash
	// lines are its own, without its members', blank ones or indentation.
	lines []string
}

func (b body) equals(other body) bool {
	if b.shape == nil || other.shape == nil {
		return slices.Equal(b.lines, other.lines)
	}
	return slices.Equal(b.shape, other.shape)
}

// outline is one version of a file: its symbols by name, and all of it under "".
type outline map[string]body

// versionPath is where a version stands in the tree of all versions.
func versionPath(file *git.File) string { return file.ID + "/" + path.Base(file.Path) }

func readOutline(x *index.Index, at string) (outline, error) {
	if entry, _ := x.Tree.Lookup(at); x.Tree.Size(entry) > cst.MaxBytes {
		return outline{"": {lines: []string{entry.ID}}}, nil
	}
	content, err := x.Tree.Read(at)
	if err != nil {
		return nil, err
	}
	file, lines := x.File(at), strings.Split(string(content), "\n")
	owners, found := make([]string, len(lines)), outline{}
	extend := func(name string, shape []syntax.Hash, line ...string) {
		found[name] = body{append(found[name].shape, shape...), append(found[name].lines, line...)}
	}
	extend("", nil)
	if len(file.Units) > 0 && file.ErrorLine == 0 {
		extend("", []syntax.Hash{file.Cosmetic})
	}
	for i := range file.Units {
		unit := &file.Units[i]
		if unit.Symbol() == "" {
			continue
		}
		name := unit.Symbol()
		extend(name, []syntax.Hash{unit.Cosmetic})
		for line := max(unit.Line, 1); line <= min(unit.EndLine, len(lines)); line++ {
			owners[line-1] = name
		}
	}
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		extend("", nil, line)
		if owners[i] != "" {
			extend(owners[i], nil, line)
		}
	}
	return found, x.Err()
}

var word = pattern.Lazy(`[\pL\pN_$]+`)

// renamed reports whether two versions are the same but for the last part of their names.
func renamed(before, after body, from, to string) bool {
	from, to = from[strings.LastIndex(from, ".")+1:], to[strings.LastIndex(to, ".")+1:]
	rename := func(name string) string {
		if name == from {
			return to
		}
		return name
	}
	return len(after.lines) > 1 && slices.EqualFunc(before.lines, after.lines, func(a, b string) bool {
		return a == b || word.ReplaceAllStringFunc(a, rename) == b
	})
}
