package moves

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

var (
	// launcher matches the files that load or run source files by their path.
	launcher = pattern.Lazy(`(?i)(^|/)((package|deno|manifest|angular|[tj]sconfig[^/]*)\.json|` +
		`(make|docker|proc)file|[^/]+\.(html?|vue|svelte|sh|mk))$|^\.github/workflows/`)
	// launchedPath finds a path. Where a file is expected, it may lack both a folder and an extension.
	launchedPath = pattern.Lazy(`("main"\s*:\s*"|\bnode )?([\pL\pN_@./-]+)`)
	// quotedPath finds a relative path in source code, such as a worker's script.
	quotedPath = pattern.Lazy("([\"'`])(\\.\\.?/[\\pL\\pN_@./-]+\\.\\w+)[\"'`]")
	// builtScript matches the path of compiler output, whose source is under src.
	builtScript = pattern.Lazy(`^(?:\./)?(?:dist|lib|build|out)/(.+?)(?:\.d\.ts|\.[cm]?js)$`)
)

// checkPaths fails where a file still names, by its path, a source file that is gone.
func (c *comparison) checkPaths(ignored func(path string) bool) {
	gone := map[string]string{}
	for _, file := range c.paths {
		if c.base.Has(file) && !c.head.Has(file) {
			gone[file], gone[stem(file)] = file, file
		}
	}
	if len(gone) == 0 {
		return
	}
	stems := map[string]bool{}
	var holders []string
	for _, file := range c.head.Paths() {
		isSource := c.head.Language.Handles(file)
		if isSource {
			stems[stem(file)], stems[path.Dir(file)] = true, true
		}
		if !ignored(file) && (launcher.MatchString(file) || isSource && c.head.Language.Sequential) {
			holders = append(holders, file)
		}
	}
	for _, file := range holders {
		c.checkPathsIn(file, gone, stems)
	}
}

// checkPathsIn reads one file. Gone is keyed by path, with and without its extension, and stems
// holds what a path without one may still mean.
func (c *comparison) checkPathsIn(file string, gone map[string]string, stems map[string]bool) {
	pattern, isSource := launchedPath, c.head.Language.Handles(file)
	if isSource {
		pattern = quotedPath
	}
	for index, line := range strings.Split(string(c.head.Text(file)), "\n") {
		if isSource && !strings.Contains(line, "./") {
			continue
		}
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			name := match[2]
			if match[1] == "" && !strings.ContainsAny(name, "./") {
				continue
			}
			places := placesOf(file, name)
			at := slices.IndexFunc(places, func(place string) bool { return gone[place] != "" || stems[place] || c.head.Has(place) })
			if at < 0 || stems[places[at]] || c.head.Has(places[at]) || isSource && c.isImported(file, name) {
				continue
			}
			c.report.add(check.Finding{
				Rule: "stale-path", Path: file, Line: index + 1, FromPath: gone[places[at]], FromLine: 1,
				Message: fmt.Sprintf("This still names %s, but %s is gone. Keep that file, or repoint this.", name, gone[places[at]]),
			})
		}
	}
}

// isImported reports whether a path is a specifier, which the rules on imports judge.
func (c *comparison) isImported(file, name string) bool {
	_, found := c.head.Import(file, name)
	return found || slices.ContainsFunc(c.head.File(file).Imports, func(i syntax.Import) bool { return i.Module == name })
}

// placesOf lists what a path in a file may mean, likeliest first: a page's root and a command's
// working directory may be any folder above the file.
func placesOf(file, name string) []string {
	dir := path.Dir(file)
	places := []string{path.Join(dir, name)}
	if built := builtScript.FindStringSubmatch(name); built != nil && path.Base(file) == "package.json" {
		places = append(places, path.Join(dir, "src", built[1]))
	}
	for dir != "." && path.Ext(file) != ".json" && !strings.HasPrefix(name, "../") {
		dir = path.Dir(dir)
		places = append(places, path.Join(dir, name))
	}
	return places
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
