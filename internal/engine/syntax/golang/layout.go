package golang

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

// layout finds packages by directory, and import paths by the go.mod files of the tree.
type layout struct {
	syntax.PlainLayout
	source syntax.Source
	files  map[string][]string // by directory
	roots  map[string][]string // directories by module path
	// packages holds, for each directory read so far, its packages in order of their first file.
	packages map[string][]syntax.Module
	modules  map[string]syntax.Module // by file
	plugins  map[string]bool          // by the ID of a main package
}

var moduleLine = pattern.Lazy(`(?m)^\x{feff}?\s*module\s+"?([^\s"]+)`)

func newLayout(source syntax.Source) syntax.Layout {
	l := &layout{
		source: source, files: map[string][]string{}, roots: map[string][]string{},
		packages: map[string][]syntax.Module{}, modules: map[string]syntax.Module{}, plugins: map[string]bool{},
	}
	for _, file := range source.Paths() {
		if strings.HasSuffix(file, ".go") {
			l.files[path.Dir(file)] = append(l.files[path.Dir(file)], file)
		} else if name := path.Base(file); name == "go.mod" || name == "go.work" {
			l.addRoots(file)
		}
	}
	return l
}

func (l *layout) packagesIn(dir string) []syntax.Module {
	if known, ok := l.packages[dir]; ok {
		return known
	}
	var packages []syntax.Module
	for i, file := range l.source.Files(l.files[dir]...) {
		at := slices.IndexFunc(packages, func(m syntax.Module) bool { return m.Name == file.Package })
		if at < 0 {
			at = len(packages)
			packages = append(packages, syntax.Module{ID: dir + ":" + file.Package, Name: file.Package})
		}
		packages[at].Files = append(packages[at].Files, l.files[dir][i])
	}
	for _, module := range packages {
		for _, file := range module.Files {
			l.modules[file] = module
		}
	}
	l.packages[dir] = packages
	return packages
}

func (l *layout) Module(file string) syntax.Module {
	l.packagesIn(path.Dir(file))
	return l.modules[file]
}

var (
	systems = syntax.NewWords(`aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd
		plan9 solaris wasip1 windows zos`)
	architectures = syntax.NewWords(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le
		mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm`)
)

// Conditions follows go/build: name_GOOS_GOARCH_test.go, and the names that the go command skips.
func (l *layout) Conditions(file string, unit *syntax.Unit) []syntax.Condition {
	var conditions []syntax.Condition
	if isSkipped(file) {
		conditions = append(conditions, syntax.When("skipped by the go command"))
	}
	if strings.HasSuffix(file, "_test.go") {
		inTest := syntax.When("in a _test.go file")
		inTest.TestOnly = true
		conditions = append(conditions, inTest)
	}
	parts := strings.Split(strings.TrimSuffix(syntax.FirstPart(path.Base(file)), "_test"), "_")[1:]
	for _, known := range []syntax.Words{architectures, systems} {
		if last := len(parts) - 1; last >= 0 && known[parts[last]] {
			conditions = append(conditions, syntax.When("//go:build "+parts[last]))
			parts = parts[:last]
		}
	}
	if l.isLookedUp(file, unit) {
		conditions = append(conditions, syntax.When("built from "+path.Dir(file)))
	}
	return conditions
}

// exportedToHost is the condition of a function that C or a WebAssembly host calls by its name.
const exportedToHost = "exported to the host"

// isLookedUp reports whether a unit is found by name in what its package builds: a shared library, or a plugin.
func (l *layout) isLookedUp(file string, unit *syntax.Unit) bool {
	if slices.Contains(unit.Conditions, syntax.When(exportedToHost)) {
		return true
	}
	offered := unit.Visibility == syntax.Public && (unit.Kind == syntax.Function || unit.Kind == syntax.Variable)
	if !offered || strings.HasSuffix(file, "_test.go") || l.Module(file).Name != "main" {
		return false
	}
	module := l.Module(file)
	if _, known := l.plugins[module.ID]; !known {
		l.plugins[module.ID] = !slices.ContainsFunc(l.source.Files(module.Files...), runsAsProgram)
	}
	return l.plugins[module.ID]
}

// runsAsProgram reports whether a file has a main function that is not empty.
func runsAsProgram(file *syntax.File) bool {
	return slices.ContainsFunc(file.Units, func(u syntax.Unit) bool {
		return u.Symbol() == "main" && (len(u.Reads) > 0 || u.End-u.Start > len("func main() {\r\n}"))
	})
}

func (l *layout) Builtin(file, name string) (string, bool) {
	if name == directory {
		return "the directory " + path.Dir(file), true
	}
	return "the built-in " + name, builtins[name]
}
