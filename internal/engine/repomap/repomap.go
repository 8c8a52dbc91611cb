// Package repomap owns the ways to find one's way in a tree: symbol search, a summary, and the files that suit a task.
package repomap

import (
	"slices"
	"strings"
	"sync"

	"assay/internal/engine/graph"
	"assay/internal/engine/index"
	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax/languages"
)

// Map is a tree's source files and symbols. It holds no open tree, and is safe for concurrent use.
type Map struct {
	Graph *graph.Graph

	files  []*file // sorted by path
	corpus func() *corpus
}

// Symbol is a symbol with the number of its direct dependants.
type Symbol struct {
	index.Symbol
	Uses int `json:"uses"`
}

type file struct {
	path    string
	symbols []Symbol
	// doc is what the file says of itself, and reads are the outside names that its code uses.
	doc   string
	reads []string
	// test marks a file with tests, and generated one that people do not keep.
	test, generated bool
}

// Build reads a whole tree.
func Build(x *index.Index) (*Map, error) {
	g, err := graph.Build(x)
	if err != nil {
		return nil, err
	}
	m, uses, tested := &Map{Graph: g}, g.Uses(), map[string]bool{}
	m.corpus = sync.OnceValue(m.newCorpus)
	for _, test := range g.Tests() {
		tested[test.Path] = true
	}
	for _, path := range x.Sources() {
		f := &file{path: path, test: tested[path] || testPath.MatchString(path)}
		for _, symbol := range x.Symbols(path) {
			if symbol.Name != "_" {
				f.symbols = append(f.symbols, Symbol{symbol, uses[symbol.Anchor]})
			}
		}
		f.readUnits(x)
		if len(f.symbols) > 0 {
			if f.generated, err = languages.Generated(x.Tree, path); err != nil {
				return nil, err
			}
		}
		m.files = append(m.files, f)
	}
	return m, x.Err()
}

var testPath = pattern.Lazy(`(^|/)(tests?|__tests__)/|(^|/)(test_[^/]*|conftest)\.py$|[._](test|spec)\.[^./]+$`)

// IsTestPath reports whether a path is named as tests and their helpers are.
func IsTestPath(path string) bool { return testPath.MatchString(path) }

func (f *file) readUnits(x *index.Index) {
	units := x.File(f.path).Units
	for i := range units {
		if units[i].Symbol() == "" && f.doc == "" {
			f.doc = units[i].Doc
		}
		for _, read := range units[i].Reads {
			f.reads = append(f.reads, read.Name)
		}
	}
	slices.Sort(f.reads)
	f.reads = slices.Clone(slices.Compact(f.reads))
}

func (m *Map) file(path string) *file {
	if i, found := slices.BinarySearchFunc(m.files, path, func(f *file, path string) int { return strings.Compare(f.path, path) }); found {
		return m.files[i]
	}
	return nil
}

// Symbols lists a file's symbols in source order. The caller must not change them.
func (m *Map) Symbols(path string) []Symbol {
	if f := m.file(path); f != nil {
		return f.symbols
	}
	return nil
}

// Symbol finds what an anchor with a name stands for.
func (m *Map) Symbol(anchor string) (Symbol, bool) {
	path, name := index.SplitAnchor(anchor)
	for _, symbol := range m.Symbols(path) {
		if symbol.Name == name {
			return symbol, true
		}
	}
	return Symbol{}, false
}

// IsTest reports whether a file holds tests or their helpers.
func (m *Map) IsTest(path string) bool {
	f := m.file(path)
	return f != nil && f.test
}
