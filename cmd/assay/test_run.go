package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/check/tests"
	"assay/internal/engine/policy"
	"assay/internal/engine/report"
	"assay/internal/engine/runner"
)

// testRun is the answer of `assay test`. Its tests are those that ran, in place of those selected.
type testRun struct {
	Status  check.Status `json:"status"`
	Summary string       `json:"summary"`
	testSelection
	Tests    []tests.Entry `json:"tests"`
	Problems []string      `json:"problems"`
}

func (o testOptions) run(cmd *cobra.Command, in *check.Input, selected testSelection) error {
	selected.writeCount(in.Log)
	showStep(cmd, "Running tests")
	if o.timeout > 0 {
		in.Workspaces.Policy.Timeout = policy.Duration(o.timeout)
	}
	file, now := filepath.Join(in.Repo.CommonDir(), "assay", "test-history.json"), time.Now()
	options := runner.Options{Workers: o.workers, First: runner.ReadHistory(file).RecentFailures(now)}
	outcome, err := runner.NewPlan(in.Head, in.Policy, selected.Selection).Run(cmd.Context(), in.Workspaces, in.Head, options)
	if err != nil {
		outcome.Problems = append([]string{err.Error()}, outcome.Problems...)
	}
	history, err := runner.Record(file, in.Head.ID, outcome.Results, now)
	if err != nil {
		in.Logf("assay: the history of tests was not saved: %v", err)
	}
	run := testRun{Status: check.Pass, Summary: outcome.Summary(selected.Selection), testSelection: selected, Tests: []tests.Entry{}, Problems: outcome.Problems}
	reason := runner.Reasons(selected.Selection)
	for _, result := range outcome.Results {
		entry := tests.Entry{Result: result, Reason: reason(result.ID)}
		if history.Flaky(result.ID, now) {
			entry.Label = tests.Flaky
		}
		if result.Status.Failed() {
			run.Status = check.Fail
		}
		run.Tests = append(run.Tests, entry)
	}
	if len(run.Problems) > 0 {
		run.Status = check.Error
	}
	if err := answer(cmd, run, run.writeText); err != nil {
		return err
	}
	return exitFor(run.Status)
}

func (r testRun) writeText(w io.Writer) {
	indented := strings.NewReplacer("\n", "\n    ")
	for _, test := range r.Tests {
		if test.Label == tests.Flaky {
			report.WriteStatus(w, "FLAKY", 0)
			fmt.Fprintf(w, " %s has both passed and failed on one tree\n", test.ID)
		}
		if test.Status.Failed() {
			report.WriteStatus(w, strings.ToUpper(string(test.Status)), 0)
			fmt.Fprintf(w, " %s\n    selected: %s\n    %s\n", test.ID, test.Reason, indented.Replace(tests.Excerpt(test.Log)))
		}
	}
	for _, problem := range r.Problems {
		report.WriteStatus(w, "ERROR", 0)
		fmt.Fprintln(w, "", indented.Replace(strings.TrimSpace(problem)))
	}
	report.WriteStatus(w, r.Status, 0)
	fmt.Fprintf(w, ": %s\n", r.Summary)
}
