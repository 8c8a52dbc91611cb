package views

import (
	"cmp"
	"net/url"
	"path"

	"assay/internal/engine/codediff"
	"assay/internal/engine/graph"
	"assay/internal/engine/index"
)

// Browsing is the code that a page is about: a repo at a ref, or with none its default branch.
type Browsing struct{ Repo, Ref string }

// url is a URL under the repo's Code page. The pairs are names and values, of which empty ones are left out.
func (b Browsing) url(page string, pairs ...string) string {
	return withQuery(RepoURL(b.Repo)+"/code"+page, url.Values{"ref": {b.Ref}}, pairs...)
}

// SymbolURL is the page of a symbol or source file.
func (b Browsing) SymbolURL(anchor string) string { return b.url("/symbol", "anchor", anchor) }

// Explorer is the input of a repo's Code page.
type Explorer struct {
	Browsing
	Commit, Query, Period string
}

// SymbolSource is the input of a symbol's page.
type SymbolSource struct {
	Browsing
	index.Symbol
	Commit    string
	Members   []index.Symbol
	Lines     []codediff.Line
	Truncated bool
}

// shortName is an anchor's symbol, or its file's name.
func shortName(anchor string) string {
	file, name := index.SplitAnchor(anchor)
	return cmp.Or(name, path.Base(file))
}

func pathOf(anchor string) string {
	file, _ := index.SplitAnchor(anchor)
	return file
}

// testAnchor is the code of a test: the start of its chain, or else its file.
func testAnchor(test graph.Test) string {
	if len(test.Chain) > 0 && pathOf(test.Chain[0]) == test.Path {
		return test.Chain[0]
	}
	return test.Path
}

// byDepth parts dependants, which come nearest first.
func byDepth(dependants []graph.Dependant) (levels [][]graph.Dependant) {
	for i, dependant := range dependants {
		if i == 0 || dependant.Depth != dependants[i-1].Depth {
			levels = append(levels, nil)
		}
		levels[len(levels)-1] = append(levels[len(levels)-1], dependant)
	}
	return levels
}

// listedAtMost is the length of the longest list of dependants, tests or commits.
const listedAtMost = 500
