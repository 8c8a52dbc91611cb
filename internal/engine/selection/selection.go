// Package selection owns which tests a change can affect. docs/reference/selection.md gives its rules.
package selection

import (
	"slices"

	"assay/internal/engine/graph"
	"assay/internal/engine/index"
	"assay/internal/engine/policy"
)

// Selection is the tests to run, and why.
type Selection struct {
	Tests []graph.Test `json:"tests"`
	// Total counts the head's tests.
	Total int `json:"total"`
	// Widened has a sentence for each place where more was selected because the code does not tell.
	Widened []string `json:"widened"`
	// Changed lists the paths that changed more than cosmetically and are not ignored.
	Changed []string `json:"changed"`
	// Everything says to run the runners' own discovery, not a list.
	Everything bool `json:"everything"`
	// Builds lists the folders of Go packages that must still compile.
	Builds []string `json:"builds"`
}

func none(g *graph.Graph) Selection {
	return Selection{Tests: []graph.Test{}, Total: len(g.Tests()), Widened: []string{}, Changed: []string{}, Builds: []string{}}
}

// All selects every test.
func All(head *index.Index, _ policy.Policy) (Selection, error) {
	g, err := graph.Build(head)
	if err != nil {
		return Selection{}, err
	}
	s := none(g)
	s.everything(g, "every test was asked for")
	return s, nil
}

// everything adds the tests that are not yet selected.
func (s *Selection) everything(g *graph.Graph, reason string) {
	rest := slices.Clone(g.Tests())
	for i := range rest {
		rest[i].Reason, rest[i].Chain = reason, []string{rest[i].ID}
	}
	s.Everything, s.Tests = true, merge(g, s.Tests, rest)
}

// merge lists, in the graph's order, those of its tests that are in any list. The first list that has one explains it.
func merge(g *graph.Graph, lists ...[]graph.Test) []graph.Test {
	byID := map[string]graph.Test{}
	for _, list := range slices.Backward(lists) {
		for _, test := range list {
			byID[test.ID] = test
		}
	}
	tests := []graph.Test{}
	for _, test := range g.Tests() {
		if selected, ok := byID[test.ID]; ok {
			tests = append(tests, selected)
			delete(byID, test.ID)
		}
	}
	return tests
}

// ForSymbols selects the tests that an edit to some symbols or files could affect.
func ForSymbols(head *index.Index, p policy.Policy, anchors []string) (Selection, error) {
	g, err := graph.Build(head)
	if err != nil {
		return Selection{}, err
	}
	seeds := g.Seeds(links(p)...)
	for _, anchor := range anchors {
		if err := seeds.AddAnchor(anchor); err != nil {
			return Selection{}, err
		}
	}
	s := none(g)
	tests, widened := seeds.Reach()
	s.Tests, s.Widened = tests, append(s.Widened, widened...)
	return s, nil
}
