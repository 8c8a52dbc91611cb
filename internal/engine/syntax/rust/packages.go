package rust

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

// cargoPackage is a directory with a Cargo.toml, or one that is laid out as if it had one.
type cargoPackage struct {
	dir string
	// name is what other crates call the library.
	name     string
	manifest bool
	// rootedImports says that a use path starts at the crate's root, as in the 2015 edition.
	rootedImports bool
	// targets gives the section of the manifest that names a file.
	targets map[string]string
	files   []string

	loaded  bool
	library *crate
}

var manifestLine = pattern.Lazy(`^\x{feff}?\s*(?:\[+\s*([^\]\s]+)|([\w.-]+)\s*=\s*["']?([^"'\s]*))`)

// readManifest takes the few settings that decide where crates start and what they are called.
func (p *cargoPackage) readManifest(text string) {
	section := ""
	p.manifest, p.rootedImports = true, true
	for line := range strings.Lines(text) {
		match := manifestLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch key, value := syntax.FirstPart(match[2]), match[3]; {
		case match[1] != "":
			section = match[1]
		case key == "name" && (section == "package" || section == "lib"):
			p.name = strings.ReplaceAll(value, "-", "_")
		case key == "edition" && section == "package":
			p.rootedImports = value == "2015"
		case key == "path" && strings.HasSuffix(value, ".rs"):
			p.targets[path.Join(p.dir, value)] = section
		case key == "build" && section == "package":
			p.targets[path.Join(p.dir, value)] = key
		}
	}
}

var targetFolders = map[string]string{"tests": "test", "examples": "example", "benches": "bench", "src/bin": "bin"}

// target says which kind of crate starts at a file, or "".
func (p *cargoPackage) target(file string) string {
	if kind, ok := p.targets[file]; ok {
		return kind
	}
	relative := strings.TrimPrefix(file, p.dir+"/")
	if !p.manifest && !strings.Contains(relative, "/") && relative != "build.rs" {
		relative = "src/" + relative
	}
	switch relative {
	case "src/lib.rs":
		return "lib"
	case "src/main.rs":
		return "bin"
	case "build.rs":
		return "build"
	}
	if kind, ok := targetFolders[path.Dir(relative)]; ok {
		return kind
	}
	return targetFolders[path.Dir(strings.TrimSuffix(relative, "/main.rs"))]
}

// findPackages gives each Rust file its package.
func (l *layout) findPackages() {
	var files []string
	starts := map[string]bool{}
	for _, file := range l.source.Paths() {
		switch dir, name := path.Dir(file), path.Base(file); {
		case name == "Cargo.toml":
			l.addPackage(dir).readManifest(string(l.source.Text(file)))
		case strings.HasSuffix(name, ".rs"):
			files = append(files, file)
			starts[dir] = starts[dir] || name == "lib.rs" || name == "main.rs"
		}
	}
	for _, file := range files {
		p := l.addPackage(l.packageDir(file, starts))
		p.files, l.packageOf[file] = append(p.files, file), p
	}
	slices.SortFunc(l.packages, func(a, b *cargoPackage) int { return strings.Compare(a.dir, b.dir) })
	for _, p := range l.packages {
		l.named[p.name] = append(l.named[p.name], p)
	}
}

// packageDir is the nearest directory with a manifest, or else the one that Cargo's layout suggests.
func (l *layout) packageDir(file string, starts map[string]bool) string {
	guess := "."
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if p := l.packageAt[dir]; p != nil && p.manifest {
			return dir
		}
		if name := path.Base(dir); name == "src" || targetFolders[name] != "" {
			guess = path.Dir(dir)
		} else if starts[dir] && guess == "." {
			guess = dir
		}
		if dir == "." {
			return guess
		}
	}
}

func (l *layout) addPackage(dir string) *cargoPackage {
	if l.packageAt[dir] == nil {
		l.packageAt[dir] = &cargoPackage{dir: dir, name: strings.ReplaceAll(path.Base(dir), "-", "_"), targets: map[string]string{}}
		l.packages = append(l.packages, l.packageAt[dir])
	}
	return l.packageAt[dir]
}

// load builds the module trees of a package's crates.
func (l *layout) load(p *cargoPackage) {
	if p.loaded {
		return
	}
	p.loaded = true
	l.source.Files(p.files...)
	product := false
	for _, file := range p.files {
		if kind := p.target(file); kind != "" {
			c := l.startCrate(p, file, kind)
			product = product || kind == "lib" || kind == "bin"
			if kind == "lib" && (p.library == nil || p.targets[file] != "") {
				p.library = c
			}
		}
	}
	if !product && !p.manifest {
		l.loadLoose(p)
	}
}

// loadLoose makes sense of files that have no lib.rs or main.rs. One that declares a file beside it
// starts a crate. If none does, they are taken for the modules of a crate whose root is not shown.
func (l *layout) loadLoose(p *cargoPackage) {
	loose := slices.DeleteFunc(slices.Clone(p.files), func(file string) bool { return len(l.mounts[file]) > 0 })
	slices.SortStableFunc(loose, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	found := false
	for _, file := range loose {
		parsed := l.file(file)
		declares := slices.ContainsFunc(parsed.Submodules, func(m syntax.Submodule) bool {
			return l.packageOf[path.Join(path.Dir(file), parsed.Units[m.Unit].Name+".rs")] != nil
		})
		if declares && path.Base(file) != "mod.rs" && len(l.mounts[file]) == 0 {
			l.startCrate(p, file, "bin")
			found = true
		}
	}
	if found {
		return
	}
	c := newCrate(p, "bin")
	c.root = newScope(c, nil, "crate")
	for _, file := range loose {
		dir := strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod")
		if path.Dir(dir) == path.Dir(strings.TrimSuffix(loose[0], "/mod.rs")) {
			module := newScope(c, c.root, path.Base(dir))
			c.root.children[path.Base(dir)] = []*scope{module}
			l.mount(module, file, dir)
		}
	}
}
