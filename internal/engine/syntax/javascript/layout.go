package javascript

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

type layout struct {
	syntax.PlainLayout
	source  syntax.Source
	paths   []string
	files   map[string]bool
	configs map[string]*compilerConfig
	// packages gives the folder of each package of the tree. It is filled on first use.
	packages map[string]string
	// These too are filled as they are needed.
	dependencies map[string]syntax.Words
	stems, setUp map[string][]string
}

func newLayout(source syntax.Source) syntax.Layout {
	l := &layout{source: source, paths: source.Paths(), files: map[string]bool{}, configs: map[string]*compilerConfig{}, dependencies: map[string]syntax.Words{}}
	for _, file := range l.paths {
		l.files[file] = true
	}
	return l
}

func (l *layout) Module(file string) syntax.Module {
	name := strings.TrimSuffix(file, path.Ext(file))
	if path.Base(name) == "index" && path.Dir(name) != "." {
		name = path.Dir(name)
	}
	return syntax.Module{ID: file, Name: name, Files: []string{file}}
}

func (l *layout) Import(from, specifier string) (syntax.Module, bool) {
	if specifier == ownModule {
		return l.Module(from), true
	}
	relative := specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
	outside := specifier
	var candidates []string
	if relative {
		outside = "./" + path.Join(path.Dir(from), specifier)
		candidates = []string{path.Join(path.Dir(from), specifier)}
		if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; strings.Trim(last, ".") == "" {
			candidates[0] += "/"
		}
	} else if name := strings.TrimPrefix(specifier, "node:"); nodeModules[strings.Split(name, "/")[0]] && name != specifier {
		return syntax.Module{Outside: name}, false
	} else {
		candidates = slices.Concat(l.configFor(from).candidates(specifier), l.packageCandidates(from, specifier))
	}
	for _, candidate := range candidates {
		if file := l.find(from, candidate); slices.Contains(extensions, path.Ext(file)) {
			if l.needsExtension(from) && relative && file != candidate {
				break
			}
			return l.Module(file), true
		} else if file != "" {
			return syntax.Module{Outside: "./" + file}, false
		}
	}
	return syntax.Module{Outside: outside, Dangling: relative && l.isFolder(path.Clean(candidates[0]))}, false
}

// isFolder tells a folder without an index from a file that a build may yet write.
func (l *layout) isFolder(dir string) bool {
	at, _ := slices.BinarySearch(l.paths, dir+"/")
	return at < len(l.paths) && strings.HasPrefix(l.paths[at], dir+"/")
}

// needsExtension reports whether a file can only be run by a loader that guesses nothing.
func (*layout) needsExtension(file string) bool { return path.Ext(file) == ".mjs" }

// sources gives the extensions that are compiled to another.
var sources = map[string][]string{".js": {".ts", ".tsx", ".d.ts"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

// find returns the file that a path means, or "". A path that ends with a slash means a folder.
func (l *layout) find(from, target string) string {
	endings := []string{".js", ".jsx", ".json", ".ts", ".tsx", ".mjs", ".cjs", ".d.ts"}
	if strings.Contains(path.Ext(from), "ts") {
		endings = []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cjs", ".json"}
	}
	tries := []string{target}
	for _, ending := range sources[path.Ext(target)] {
		tries = append(tries, strings.TrimSuffix(target, path.Ext(target))+ending)
	}
	stems := []string{target}
	if main := l.manifest(target).Get("main").String(); main != "" {
		stems = append(stems, path.Join(target, main))
	}
	for i, stem := range append(stems, path.Join(target, "index")) {
		if i > 0 && i < len(stems) {
			tries = append(tries, stem)
		}
		for _, ending := range endings {
			tries = append(tries, stem+ending)
		}
	}
	if at := slices.IndexFunc(tries, func(file string) bool { return l.files[file] }); at >= 0 {
		return tries[at]
	}
	return ""
}

var (
	testName      = pattern.Lazy(`(^|/)__tests__/|(^|[./])(test|spec)\.\w+$`)
	testFolder    = pattern.Lazy(`(^|/)(tests?|spec)/`)
	skippedFolder = pattern.Lazy(`(^|/)(node_modules|dist|\.[^/]+)/`)
	// foundByPath matches files that a tool looks for by their path.
	foundByPath = pattern.Lazy(`(^|/)(__mocks__/|\.[^/]*rc\.\w+$|[^/]+\.config\.\w+$)`)
)

func (l *layout) Conditions(file string, unit *syntax.Unit) []syntax.Condition {
	collected := unit.Test && !skippedFolder.MatchString(file)
	switch {
	case collected && testName.MatchString(file):
		return []syntax.Condition{syntax.When("collected as a test")}
	case collected && testFolder.MatchString(file):
		return []syntax.Condition{syntax.When("a test in " + path.Dir(file))}
	case unit.Test, foundByPath.MatchString(file) && unit.Visibility == syntax.Public && unit.Name == defaultName,
		strings.Contains(file, "__mocks__/") && unit.Visibility == syntax.Public:
		return []syntax.Condition{syntax.When("in " + file)}
	case strings.Contains(path.Base(file), ".d.") && unit.Kind != syntax.Type && unit.Kind != syntax.Directive && !unit.Stub:
		return []syntax.Condition{syntax.When("in a declaration file")}
	}
	if platform := path.Ext(strings.TrimSuffix(file, path.Ext(file))); platforms[platform] {
		return []syntax.Condition{syntax.When("in a " + platform + " file")}
	}
	return nil
}

// platforms are the suffixes by which a bundler picks one file of several.
var platforms = syntax.NewWords(`.ios .android .native .web`)

func (l *layout) Builtin(file, name string) (string, bool) {
	switch name {
	case directoryName:
		return "the directory " + path.Dir(file), true
	case fileName:
		return "the path " + file, true
	case jsxFactory:
		return l.describeJSX(file), true
	}
	return "", false
}

// describeJSX names what a file's JSX calls. Unless the compiler is known to import that itself, it is React.
func (l *layout) describeJSX(file string) string {
	config := l.configFor(file)
	if config.jsx == "" || config.jsx == "react" {
		for _, imported := range l.source.Files(file)[0].Imports {
			if imported.Name == config.factory && !imported.Exported {
				return "JSX with " + imported.Name + " from " + imported.Module
			}
		}
	}
	return "JSX without an imported factory"
}
