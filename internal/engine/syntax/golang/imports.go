package golang

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

// localReplacement matches a replace directive that leads to a folder.
var localReplacement = pattern.Lazy(`(?m)^\s*(?:replace\s+)?"?([^\s"]+)"?(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?(\.[^\s"]*)`)

// addRoots notes the folders that a go.mod or go.work file gives to module paths.
func (l *layout) addRoots(file string) {
	text, dir := string(l.source.Text(file)), path.Dir(file)
	add := func(module, root string) {
		if !slices.Contains(l.roots[module], root) {
			l.roots[module] = append(l.roots[module], root)
		}
	}
	if match := moduleLine.FindStringSubmatch(text); match != nil {
		add(match[1], dir)
	}
	for _, match := range localReplacement.FindAllStringSubmatch(text, -1) {
		add(match[1], path.Join(dir, match[2]))
	}
}

func (l *layout) Import(from, specifier string) (syntax.Module, bool) {
	if found := l.importable(from, specifier); len(found) > 0 {
		return found[0], true
	}
	return syntax.Module{}, false
}

// Variants lists the files of the further packages that an import path may mean.
func (l *layout) Variants(from, specifier string) []string {
	var files []string
	for i, module := range l.importable(from, specifier) {
		if i > 0 {
			files = append(files, module.Files...)
		}
	}
	return files
}

func (l *layout) importable(from, specifier string) []syntax.Module {
	if found := l.find(from, specifier); len(found) > 0 || l.roots["std"] == nil {
		return found
	}
	// The standard library's own tree leaves its module's name out.
	return l.find(from, "std/"+specifier)
}

func (l *layout) find(from, specifier string) []syntax.Module {
	var found []syntax.Module
	for prefix := specifier; len(found) == 0 && prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		for _, root := range nearest(l.roots[prefix], from) {
			for _, module := range l.packagesIn(path.Join(root, strings.TrimPrefix(specifier, prefix))) {
				if module.Name != "main" && !strings.HasSuffix(module.Name, "_test") {
					found = append(found, module)
				}
			}
		}
	}
	return found
}

// nearest narrows the roots of modules that share a path to the innermost one that holds a file, if any does.
func nearest(roots []string, file string) []string {
	for dir := path.Dir(file); len(roots) > 1; dir = path.Dir(dir) {
		if slices.Contains(roots, dir) {
			return []string{dir}
		}
		if dir == "." {
			break
		}
	}
	return roots
}
