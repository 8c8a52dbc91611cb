package golden

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/policy"
	"assay/internal/engine/replay/record"
)

// maxAdvised is how many declarations a refusal proposes.
const maxAdvised = 5

// explainUnstable says what differs between two replays of one commit, and how to declare it.
func explainUnstable(differences []Difference, first, second *record.Record) string {
	// Text names the field, where pixels can only point at it.
	isPixels := func(d Difference) bool { return d.Channel == Screenshot }
	texts := slices.DeleteFunc(slices.Clone(differences), isPixels)
	pixels := slices.DeleteFunc(slices.Clone(differences), func(d Difference) bool { return !isPixels(d) })

	var advice []string
	if len(texts) > 0 {
		advice = append(advice, fmt.Sprintf("add `volatile: [%s]` to the scenario, or to golden in the policy", strings.Join(proposals(first, second), ", ")))
	}
	if len(pixels) > 0 {
		advice = append(advice, "hide the element that shows it with `mask: [{css: SELECTOR}]` in the scenario")
	}
	return "two replays differ: " + describe(append(texts, pixels...)) + ". If the app makes that up each time, " + strings.Join(advice, "; and ")
}

// proposals are declarations that fit the lines in which the records differ.
func proposals(first, second *record.Record) []string {
	var declarations []string
	lines := linesOnlyIn(allText(first), allText(second))
	for _, line := range lines[:min(len(lines), 10*maxAdvised)] {
		if proposed := propose(line); proposed != "" && !slices.Contains(declarations, proposed) && len(declarations) < maxAdvised {
			declarations = append(declarations, proposed)
		}
	}
	if len(declarations) == 0 {
		return []string{"{pattern: REGEXP}"}
	}
	return declarations
}

func propose(line string) string {
	for _, kind := range []string{"uuid", "jwt", "ulid", "timestamp", "epoch", "time"} {
		if regexp.MustCompile(policy.Volatile{Kind: kind}.Expression()).MatchString(line) {
			return kind
		}
	}
	if field := regexp.MustCompile(`^\s*"([\w-]+)": [^{[]`).FindStringSubmatch(line); field != nil {
		return "{field: " + field[1] + "}"
	}
	return ""
}

func allText(r *record.Record) string {
	var text strings.Builder
	for _, snapshot := range r.Snapshots {
		text.WriteString(snapshot.StateText() + snapshot.AccessibilityText())
	}
	return text.String() + r.TraceText() + r.RequestsText() + r.DownloadsText() + r.ErrorsText()
}
