package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/engine/pattern"
)

// pytestConfig is what decides which tests pytest collects.
type pytestConfig struct {
	root                                                                    string
	files, classes, functions, paths, skipped, fixtures, documents, imports []string
	doctests                                                                bool
}

// configFiles are in pytest's order, each with the section that makes it count.
var configFiles = [][2]string{
	{"pytest.toml", ""}, {"pytest.ini", ""}, {".pytest.ini", ""}, {"pyproject.toml", "[tool.pytest"}, {"tox.ini", "[pytest]"}, {"setup.cfg", "[tool:pytest]"},
}

// setting matches a key with a TOML list, or with the rest of its line and the indented lines below.
var setting = pattern.Lazy(`(?m)^(\w+)[ \t]*[=:][ \t]*(\[[^\]]*\]|.*(?:\n[ \t]+.*)*)`)

// configIn returns the nearest configuration at or above a folder.
func (l *layout) configIn(dir string) *pytestConfig {
	if l.configs[dir] == nil {
		l.configs[dir] = l.findConfig(dir)
	}
	return l.configs[dir]
}

func (l *layout) findConfig(dir string) *pytestConfig {
	for _, candidate := range configFiles {
		if text := l.source.Text(path.Join(dir, candidate[0])); text != nil {
			if _, section, found := strings.Cut(string(text), candidate[1]); found {
				return readConfig(dir, section)
			}
		}
	}
	if dir == "." {
		return readConfig(dir, "")
	}
	return l.configIn(path.Dir(dir))
}

func readConfig(root, text string) *pytestConfig {
	values := map[string][]string{
		"python_files": {"test_*.py", "*_test.py", "tests.py"}, "python_classes": {"Test"}, "python_functions": {"test"},
		"norecursedirs": strings.Fields("*.egg .* _darcs build CVS dist node_modules venv"),
	}
	for _, match := range slices.Backward(setting.FindAllStringSubmatch(text, -1)) {
		values[match[1]] = strings.FieldsFunc(strings.Trim(match[2], "[]"), func(r rune) bool { return strings.ContainsRune("\"', \t\r\n", r) })
	}
	return &pytestConfig{
		root: root, files: values["python_files"], classes: values["python_classes"], functions: values["python_functions"],
		paths: values["testpaths"], skipped: values["norecursedirs"], fixtures: values["usefixtures"], imports: values["pythonpath"],
		doctests: slices.Contains(values["addopts"], "--doctest-modules"), documents: doctestGlobs(values["addopts"]),
	}
}

var doctestGlob = pattern.Lazy(`--doctest-glob[= \\]+([^ \\]+)`)

func doctestGlobs(options []string) (globs []string) {
	for _, match := range doctestGlob.FindAllStringSubmatch(strings.Join(options, " "), -1) {
		globs = append(globs, match[1])
	}
	if globs == nil {
		return []string{"test*.txt"}
	}
	return globs
}

// IsTestDocument reports whether pytest runs the examples in a file that is not Python.
func (l *layout) IsTestDocument(file string) bool {
	config := l.configIn(path.Dir(file))
	return matches(config.documents, file) && config.visits(file) && bytes.Contains(l.source.Text(file), []byte(">>> "))
}

// visits reports whether pytest looks at a file at all.
func (c *pytestConfig) visits(file string) bool {
	file = strings.TrimPrefix(file, c.root+"/")
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if matches(c.skipped, dir) {
			return false
		}
	}
	return len(c.paths) == 0 || slices.ContainsFunc(c.paths, func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Join(pattern, "**"), file)
	})
}

// matches reports whether a pattern fits the end of a path.
func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated("**/"+pattern, file) })
}

// named reports whether a name has one of some prefixes, or fits one as a pattern.
func named(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return strings.HasPrefix(name, pattern) || (strings.ContainsAny(pattern, "*?[") && doublestar.MatchUnvalidated(pattern, name))
	})
}
