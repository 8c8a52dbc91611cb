package coverage

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
)

// maxSources keeps the search for a file small, whatever a report lists.
const maxSources = 100

var (
	outside   = pattern.Lazy(`^(/|[A-Za-z]:/|\.\./)`)
	installed = pattern.Lazy(`(^|/)(node_modules|site-packages|dist-packages|pkg/mod)/`)
)

// In gives a report's lines under the paths of a tree, and the paths that name no file of it, or several.
// Root is the folder in which the tool ran, and may be empty.
func (r Report) In(tree *git.Tree, root string) (files Files, unmatched []string, err error) {
	finder, err := newFinder(r, tree, root)
	if err != nil {
		return nil, nil, err
	}
	files, unmatched = Files{}, []string{}
	for _, written := range slices.Sorted(maps.Keys(r.Files)) {
		if found := finder.find(written); len(found) == 1 {
			files.add(found[0], r.Files[written])
		} else {
			unmatched = append(unmatched, written)
		}
	}
	return files, unmatched, nil
}

type finder struct {
	report Report
	tree   *git.Tree
	root   string
	// modules maps a Go module's path to its folders, and named a file name to its paths.
	modules, named map[string][]string
	// checkout is where the repository stood on the machine that wrote the report.
	checkout string
}

func newFinder(report Report, tree *git.Tree, root string) (*finder, error) {
	f := &finder{report: report, tree: tree, root: root, modules: map[string][]string{}, named: map[string][]string{}}
	for _, file := range tree.Files() {
		name := path.Base(file.Path)
		f.named[name] = append(f.named[name], file.Path)
		if name == "go.mod" && report.Format == Go && file.IsRegular() {
			content, err := tree.Content(file)
			if err != nil {
				return nil, err
			}
			module := modfile.ModulePath(content)
			f.modules[module] = append(f.modules[module], path.Dir(file.Path))
		}
	}
	f.checkout = f.likeliestCheckout()
	return f, nil
}

// likeliestCheckout is the folder that explains the most paths, so that a stray file is not taken for its namesake.
func (f *finder) likeliestCheckout() (best string) {
	votes := map[string]int{}
	for written := range f.report.Files {
		for _, spelling := range f.spellings(written) {
			for folder, rest := range splits(spelling) {
				if outside.MatchString(spelling) && f.has(rest) && !installed.MatchString(folder+"/") {
					votes[folder+"/"]++
				}
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(votes)) {
		if votes[folder] > votes[best] {
			best = folder
		}
	}
	return best
}

// spellings gives a path as it stands under each of the report's sources.
func (f *finder) spellings(written string) (all []string) {
	if written = clean(written); outside.MatchString(written) || len(f.report.Sources) == 0 {
		return []string{written}
	}
	for _, source := range f.report.Sources[:min(len(f.report.Sources), maxSources)] {
		all = append(all, path.Join(clean(source), written))
	}
	return all
}

// find lists the files that a path may mean.
func (f *finder) find(written string) (found []string) {
	for _, spelling := range f.spellings(written) {
		if rest, inside := strings.CutPrefix(spelling, f.checkout); inside && f.checkout != "" && f.has(rest) {
			found = append(found, rest)
		} else if local := path.Join(f.root, spelling); !path.IsAbs(spelling) && f.has(local) {
			found = append(found, local)
		}
	}
	if slices.Sort(found); len(found) > 0 {
		return slices.Compact(found)
	}
	written = clean(written)
	if f.report.Format == Go {
		return f.inModule(written)
	}
	if f.has(written) && f.root == "" {
		return []string{written}
	}
	for _, candidate := range f.named[path.Base(written)] {
		if strings.HasSuffix("/"+candidate, "/"+written) && f.underRoot(candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// inModule reads an import path. The innermost module that has the file wins.
func (f *finder) inModule(written string) (found []string) {
	for module, rest := range splits(written) {
		var here []string
		for _, folder := range f.modules[module] {
			if candidate := path.Join(folder, rest); f.has(candidate) && (len(f.modules[module]) == 1 || f.underRoot(candidate)) {
				here = append(here, candidate)
			}
		}
		if len(here) > 0 {
			found = here
		}
	}
	return found
}

func (f *finder) underRoot(file string) bool {
	return f.root == "" || strings.HasPrefix(file, f.root+"/")
}

func (f *finder) has(file string) bool {
	_, found := f.tree.Lookup(file)
	return found
}

func clean(written string) string {
	return path.Clean(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"), "file://"))
}

// splits cuts a path at each slash, from the left. What is longer than any real path has no parts.
func splits(whole string) iter.Seq2[string, string] {
	const maxPath = 4096
	return func(yield func(before, after string) bool) {
		for i := range min(len(whole), maxPath) {
			if len(whole) > maxPath || whole[i] == '/' && !yield(whole[:i], whole[i+1:]) {
				return
			}
		}
	}
}
