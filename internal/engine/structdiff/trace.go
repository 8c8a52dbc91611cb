package structdiff

import (
	"strings"

	"assay/internal/engine/codediff"
	"assay/internal/engine/pattern"
)

var stepNumber = pattern.Lazy(`^\d+\. `)

// Trace aligns two action traces and keeps every step. A step that only has another number is the same step.
// A row's label is the step's number, or both numbers.
func Trace(before, after string) []Row {
	old, current := entriesOf(before), entriesOf(after)
	oldActions, newActions := keysOf(old, entry.action), keysOf(current, entry.action)
	sameVerb := func(i, j int) bool { return firstWord(oldActions[i]) == firstWord(newActions[j]) }

	var rows []Row
	for _, pair := range codediff.Pairs(oldActions, newActions, sameVerb) {
		was, is := at(old, pair.Before), at(current, pair.After)
		label := was.number()
		if label == "" {
			label = is.number()
		} else if is.number() != "" && is.number() != label {
			label += " → " + is.number()
		}
		rows = append(rows, Row{Label: label, Before: was.story(), After: is.story()})
	}
	return rows
}

func (e entry) number() string { return strings.TrimSuffix(stepNumber.FindString(e.head), ". ") }

func (e entry) action() string { return stepNumber.ReplaceAllString(e.head, "") }

// story is the action, then a line for each thing that came of it.
func (e entry) story() string { return strings.Join(append([]string{e.action()}, e.body...), "\n") }
