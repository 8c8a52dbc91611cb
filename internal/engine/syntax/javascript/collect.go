package javascript

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

var (
	// surelyTest matches the names that every runner collects, and maybeTest those that only some do.
	surelyTest = pattern.Lazy(`\.(test|spec)\.\w+$`)
	maybeTest  = pattern.Lazy(`(^|/)(__tests__|tests?|spec)/|(^|[/_-])(test|spec)\.\w+$|(^|/)test-[^/]+$`)
	// runnerConfig matches the source files that a runner reads unasked.
	runnerConfig = pattern.Lazy(`^((jest|vitest|vite|babel|playwright|ava)\.(config|workspace)(\.\w+)?|\.(babel|mocha)rc|setupTests)\.\w+$`)
	pathInText   = pattern.Lazy(`[\w.<>/-]*(/[\w.-]+|\.[cm]?[jt]sx?\b)`)
	// benchmarkObject matches a declaration whose value a benchmarking library constructs.
	benchmarkObject = pattern.Lazy(`^[^=]*=\s*new\s+Bench`)
	testModules     = syntax.NewWords(`node:test vitest @jest/globals ava tape tap`)
)

func isSource(file string) bool { return slices.Contains(extensions, path.Ext(file)) }

// Collect takes a test file as one test, since a runner loads it as a whole.
func (l *layout) Collect(p *resolve.Program, file string) []resolve.Case {
	if skippedFolder.MatchString(file) || !l.isTestFile(file, p.File(file)) {
		return nil
	}
	wholes := []string{file}
	for dir, files := range l.setUpFiles() {
		if dir == "." || strings.HasPrefix(file, dir+"/") {
			wholes = append(wholes, files...)
		}
	}
	slices.Sort(wholes[1:])
	return []resolve.Case{{Wholes: wholes}}
}

func (l *layout) isTestFile(name string, file *syntax.File) bool {
	if surelyTest.MatchString(name) {
		return true
	}
	declares := slices.ContainsFunc(file.Units, func(unit syntax.Unit) bool {
		if unit.Test {
			return !l.constructs(name, file, syntax.FirstPart(unit.Signature))
		}
		return unit.Kind == syntax.Statement && slices.ContainsFunc(unit.Reads, func(ref syntax.Ref) bool {
			first := syntax.FirstPart(ref.Name)
			return first == "assert" || (suites[first] || cases[first]) && !l.constructs(name, file, first)
		})
	})
	hasRunner := slices.ContainsFunc(file.Imports, func(imported syntax.Import) bool { return testModules[imported.Module] })
	if maybeTest.MatchString(name) {
		return declares || file.ErrorLine > 0 || (hasRunner && len(file.Exports) < 2 && slices.ContainsFunc(file.Units, func(u syntax.Unit) bool { return u.Effect == syntax.Acts }))
	}
	return hasRunner && slices.ContainsFunc(file.Units, func(unit syntax.Unit) bool { return unit.Test })
}

// constructs reports whether a variable only has a runner's name, as in `let bench = new Bench()`.
func (l *layout) constructs(name string, file *syntax.File, variable string) bool {
	return slices.ContainsFunc(file.Units, func(unit syntax.Unit) bool {
		if unit.Kind != syntax.Variable || unit.Name != variable {
			return false
		}
		text := l.source.Text(name)
		return unit.End <= len(text) && benchmarkObject.Match(text[unit.Start:unit.End])
	})
}

// setUpFiles lists, by folder, what runs for every test below it: configuration, the files that it names, and manual mocks.
func (l *layout) setUpFiles() map[string][]string {
	if l.setUp != nil {
		return l.setUp
	}
	l.setUp = map[string][]string{}
	for _, file := range l.paths {
		dir, text := path.Dir(file), ""
		switch base := path.Base(file); {
		case strings.Contains(file, "node_modules/"):
		case strings.Contains(file, "__mocks__/") && isSource(file):
			l.setUp["."] = append(l.setUp["."], file)
		case runnerConfig.MatchString(base) || strings.HasPrefix(base, ".mocharc"):
			l.setUp[dir], text = append(l.setUp[dir], file), string(l.source.Text(file))
		case base == "package.json":
			text = l.testSettings(file)
		}
		for _, name := range pathInText.FindAllString(text, -1) {
			found := l.find(file, path.Join(dir, strings.TrimPrefix(name, "<rootDir>")))
			if isSource(found) && !surelyTest.MatchString(found) {
				l.setUp[dir] = append(l.setUp[dir], found)
			}
		}
	}
	return l.setUp
}

// testSettings returns the text of a manifest's settings for runners, and of its scripts that run tests.
func (l *layout) testSettings(file string) string {
	manifest := l.settings(file)
	texts := []string{manifest.Get("[jest,mocha,ava]").Raw}
	for name, script := range manifest.Get("scripts").Map() {
		if strings.HasPrefix(name, "test") {
			texts = append(texts, script.String())
		}
	}
	return strings.Join(texts, " ")
}
