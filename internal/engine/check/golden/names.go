package golden

import (
	"slices"

	"assay/internal/engine/git"
	"assay/internal/engine/policy"
)

// Names lists what Run and Record take as the name of a tree's scenario.
func Names(tree *git.Tree, rules policy.Policy) (names []string) {
	for _, e := range entries(tree, rules) {
		if e.hasScenario() {
			names = append(names, e.name, e.group)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
