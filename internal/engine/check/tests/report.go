// Package tests is the check that runs the tests which a change can affect, and says whose fault each failure is.
package tests

import "assay/internal/engine/runner"

// Name is the name of the check.
const Name = "tests"

// Report is the check's detail.
type Report struct {
	// All is set when the runners found the tests themselves, with no selection.
	All bool `json:"all"`
	// Total is how many tests the index knows in the head.
	Total int `json:"total"`
	// Widened says where the selection could not be exact.
	Widened []string `json:"widened"`
	Tests   []Entry  `json:"tests"`
	// Missed lists the new failures that selection against the previous tree would not have run.
	Missed []string `json:"missed"`
	// NewlySkipped lists the tests that the head skips and the merge base is not seen to.
	NewlySkipped []string `json:"newly_skipped"`
	// Removed lists the tests and cases of the merge base that the head has under no file.
	Removed []string `json:"removed"`
	// PassedOnBase counts those that passed of the tests that were run there to find these.
	PassedOnBase int `json:"passed_on_base"`
}

// Entry is one test that ran.
type Entry struct {
	runner.Result
	// Reason says why the test was selected.
	Reason string `json:"reason"`
	// Label is empty for a test that passed, and for a failure with no base to compare with.
	Label string `json:"label"`
}

// The labels of a test that failed.
const (
	Caused    = "caused"
	Inherited = "inherited"
	Flaky     = "flaky"
)

// The rules for a test of the merge base that the head does not run.
const (
	RuleSkipped = "test-skipped"
	RuleRemoved = "test-removed"
	RuleHidden  = "test-hidden"
)
