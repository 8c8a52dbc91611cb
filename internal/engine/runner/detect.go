package runner

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
	"assay/internal/engine/selection"
)

var (
	pythonMarkers = []string{"pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"}
	scriptSuffix  = pattern.Lazy(`\.[cm]?[jt]sx?$`)
	// notOwn matches folders whose tests are samples or someone else's.
	notOwn = pattern.Lazy(`(^|/)(testdata|node_modules|vendor)/`)
)

// detector finds the runner of a test file, and the folder that it starts in.
type detector struct {
	tree *git.Tree
	// scriptRunners remembers what each folder's package.json and configuration name.
	scriptRunners map[string]string
}

// runnerOf gives no runner for a file that none of the project's can run.
func (d *detector) runnerOf(file string, project policy.Project) (runner, dir string) {
	named := project.Tests.Runner
	switch {
	case project.Tests.IsCommand():
		return "", ""
	case path.Ext(file) == ".go":
		runner, dir = policy.GoTest, d.nearest(folders(path.Dir(file), "."), "go.mod")
	case path.Ext(file) == ".py" || selection.IsDocument(file):
		outermostFirst := folders(path.Dir(file), project.Root)
		slices.Reverse(outermostFirst)
		if runner, dir = policy.Pytest, d.nearest(outermostFirst, pythonMarkers...); dir == "" || named != "" {
			dir = project.Root
		}
	case !scriptSuffix.MatchString(file):
	case named == policy.Jest || named == policy.Vitest || named == policy.NodeTest:
		runner, dir = named, project.Root
	default:
		runner, dir = d.scriptRunner(file, project.Root)
	}
	if dir == "" {
		return "", ""
	}
	return runner, dir
}

func (d *detector) scriptRunner(file, root string) (runner, dir string) {
	above := folders(path.Dir(file), ".")
	if content, _ := d.tree.Read(file); bytes.Contains(content, []byte(`"node:test"`)) || bytes.Contains(content, []byte(`'node:test'`)) {
		if dir = d.nearest(above, "package.json"); dir == "" {
			dir = root
		}
		return policy.NodeTest, dir
	}
	for _, dir := range above {
		if _, known := d.scriptRunners[dir]; !known {
			d.scriptRunners[dir] = d.configured(dir)
		}
		if runner := d.scriptRunners[dir]; runner != "" {
			return runner, dir
		}
	}
	return "", ""
}

// configured is the JavaScript runner that a folder's test script, configuration or dependencies name, in that order.
func (d *detector) configured(dir string) string {
	var manifest struct {
		Scripts                       struct{ Test string }
		Dependencies, DevDependencies map[string]string
	}
	content, _ := d.tree.Read(path.Join(dir, "package.json"))
	content, _ = policy.Text(content)
	_ = json.Unmarshal(content, &manifest) // one that cannot be read names no runner
	words := strings.Fields(manifest.Scripts.Test)
	if slices.Contains(words, "node") && slices.Contains(words, "--test") {
		return policy.NodeTest
	}
	signs := []func(runner string) bool{
		func(runner string) bool { return slices.Contains(words, runner) },
		func(runner string) bool {
			return slices.ContainsFunc([]string{"js", "ts", "mjs", "cjs", "mts", "cts", "json"}, func(suffix string) bool {
				return d.nearest([]string{dir}, runner+".config."+suffix) != ""
			})
		},
		func(runner string) bool { return manifest.DevDependencies[runner]+manifest.Dependencies[runner] != "" },
	}
	for _, names := range signs {
		for _, runner := range []string{policy.Vitest, policy.Jest} {
			if names(runner) {
				return runner
			}
		}
	}
	return ""
}

// nearest is the first folder that holds one of the files, or "".
func (d *detector) nearest(dirs []string, names ...string) string {
	for _, dir := range dirs {
		for _, name := range names {
			if _, found := d.tree.Lookup(path.Join(dir, name)); found {
				return dir
			}
		}
	}
	return ""
}

// folders lists dir and the folders above it, as far as top.
func folders(dir, top string) []string {
	dirs := []string{dir}
	for dir != top && dir != path.Dir(dir) {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func under(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// relative is the path of a file from a folder that holds it.
func relative(file, dir string) string {
	if file == dir {
		return "."
	}
	return strings.TrimPrefix(file, dir+"/")
}

var testFile = pattern.Lazy(`(_test\.go|_test\.py|(^|/)test_[^/]*\.py|\.(test|spec)\.[cm]?[jt]sx?)$`)

// Detect names the runners that a tree's test files would get with no policy.
func Detect(tree *git.Tree) []string {
	d := detector{tree: tree, scriptRunners: map[string]string{}}
	var runners []string
	for _, file := range tree.Files() {
		if !testFile.MatchString(file.Path) || notOwn.MatchString(file.Path) {
			continue
		}
		if runner, _ := d.runnerOf(file.Path, policy.Project{Root: ".", Tests: &policy.Tests{}}); runner != "" && !slices.Contains(runners, runner) {
			runners = append(runners, runner)
		}
	}
	return runners
}
