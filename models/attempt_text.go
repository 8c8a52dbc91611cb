package models

import (
	"fmt"
	"strings"
)

// titleLength is how many characters of its task name an attempt.
const titleLength = 120

// Title is the start of the task's first line.
func (a *Attempt) Title() string { return shortFirstLine(a.Task) }

func shortFirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if letters := []rune(strings.TrimSpace(line)); len(letters) > titleLength {
		return string(letters[:titleLength-1]) + "…"
	}
	return strings.TrimSpace(line)
}

// Setback is the first line of why the attempt failed, or else of why its last failed try did. It may be empty.
func (a *Attempt) Setback() string {
	why := a.FailureAnalysis
	if why == "" && len(a.Tries) > 0 {
		why = a.Tries[len(a.Tries)-1]
	}
	return shortFirstLine(why)
}

// Rate is the share of successes, which reads 0% and 100% only when it is so.
func (c AttemptCounts) Rate() string {
	switch {
	case c.Total == 0:
		return "–"
	case c.Successes == 0 || c.Successes == c.Total:
		return fmt.Sprintf("%d%%", 100*c.Successes/c.Total)
	default:
		return fmt.Sprintf("%d%%", min(max((200*c.Successes/c.Total+1)/2, 1), 99))
	}
}

// String is a sentence with the counts.
func (t AttemptTests) String() string {
	if t.Passed+t.Failed+t.Skipped == 0 {
		return "No test ran."
	}
	return fmt.Sprintf("Tests: %d passed, %d failed, %d skipped.", t.Passed, t.Failed, t.Skipped)
}

// ReflectionPart is one heading of a reflection, with its text.
type ReflectionPart struct{ Name, Text string }

// Parts gives a reflection in the order in which it is read.
func (r Reflection) Parts() []ReflectionPart {
	return []ReflectionPart{{"Went well", r.WentWell}, {"Could improve", r.CouldImprove}, {"Next time", r.NextTime}, {"Lesson", r.Lesson}}
}
