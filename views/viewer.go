package views

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/a-h/templ"

	"assay/internal/engine/check/golden"
)

// viewer is a golden report with the places where its evidence is kept: on the server, or in a report's folder.
type viewer struct {
	report golden.Report
	// fileURL links to an artifact. The extension says what kind it is.
	fileURL func(hash, extension string) string
	// text draws a difference that is not a screenshot.
	text func(golden.Difference) templ.Component
	// expired is set once retention has removed the artifacts.
	expired bool
	// decisions is nil where there is no change to decide for.
	decisions *decisions
}

// scenarioView is a scenario's card.
type scenarioView struct {
	golden.Scenario
	state signal
	// groups are the differences that are first seen in this scenario, and repeats those of an earlier one.
	groups, repeats []*group
}

// group is one difference in every place that has it.
type group struct {
	id     string
	places []occurrence
}

type occurrence struct {
	golden.Difference
	scenario string
}

func (g *group) first() occurrence { return g.places[0] }

func (o occurrence) place() string {
	if o.Step == "" {
		return o.scenario
	}
	return o.scenario + " · " + o.Step
}

// caused are the scenarios that need attention, with the differences that the merge base does not share.
func (v viewer) caused() []scenarioView {
	var scenarios []golden.Scenario
	for _, scenario := range v.report.Scenarios {
		if needsAttention(scenario) {
			scenario.Differences = slices.DeleteFunc(slices.Clone(scenario.Differences), isInherited)
			scenarios = append(scenarios, scenario)
		}
	}
	return arrange("difference", scenarios, scenarioSignal)
}

// inherited are the scenarios with differences that the merge base has too.
func (v viewer) inherited() []scenarioView {
	var scenarios []golden.Scenario
	for _, scenario := range v.report.Scenarios {
		if scenario.Status == golden.Inherited {
			scenarios = append(scenarios, scenario)
		} else if shared := slices.DeleteFunc(slices.Clone(scenario.Differences), isNotInherited); len(shared) > 0 {
			// The rest of this scenario is on its card among the caused ones.
			scenarios = append(scenarios, golden.Scenario{Name: scenario.Name, Path: scenario.Path, Status: golden.Inherited, Differences: shared})
		}
	}
	return arrange("inherited", scenarios, scenarioSignal)
}

func (v viewer) edits() []scenarioView { return arrange("edit", v.report.BaselineEdits, editSignal) }

func (v viewer) unchanged() []golden.Scenario {
	return slices.DeleteFunc(slices.Clone(v.report.Scenarios), func(s golden.Scenario) bool { return s.Status != golden.Same })
}

func needsAttention(s golden.Scenario) bool {
	return s.Status != golden.Same && s.Status != golden.Inherited
}

func isInherited(d golden.Difference) bool    { return d.Cause == golden.CauseInherited }
func isNotInherited(d golden.Difference) bool { return !isInherited(d) }

// arrange puts the gravest scenarios first, and each difference under the first scenario that has it.
func arrange(section string, scenarios []golden.Scenario, signalOf func(golden.Status) signal) []scenarioView {
	order := []golden.Status{golden.Error, golden.Unstable, golden.Differs, golden.Added, golden.Removed}
	scenarios = slices.SortedStableFunc(slices.Values(scenarios), func(a, b golden.Scenario) int {
		return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status))
	})
	groups := map[string]*group{}
	cards := make([]scenarioView, len(scenarios))
	for i, scenario := range scenarios {
		card := scenarioView{Scenario: scenario, state: signalOf(scenario.Status)}
		for _, difference := range scenario.Differences {
			found := groups[difference.Hash]
			if found == nil {
				found = &group{id: fmt.Sprintf("%s-%.16s", section, difference.Hash)}
				groups[difference.Hash] = found
				card.groups = append(card.groups, found)
			} else if found.places[len(found.places)-1].scenario != scenario.Name {
				card.repeats = append(card.repeats, found)
			}
			found.places = append(found.places, occurrence{difference, scenario.Name})
		}
		cards[i] = card
	}
	return cards
}

func groupsOf(cards []scenarioView) []*group {
	var groups []*group
	for _, card := range cards {
		groups = append(groups, card.groups...)
	}
	return groups
}

// hasNotes reports whether there is more to say of a scenario than its status.
func hasNotes(s golden.Scenario) bool {
	return s.Halt != nil || s.Unverified || len(s.Effects)+len(s.Heals)+len(s.Allowances) > 0
}
