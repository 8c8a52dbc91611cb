package tests

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/policy"
	"assay/internal/engine/runner"
	"assay/internal/engine/selection"
)

// Check runs the selection. With no base it runs every test.
var Check = check.Check{
	Name: Name,
	Help: "the tests that the change can affect pass",
	Role: func(in *check.Input) check.Role {
		return check.GatesIf(slices.ContainsFunc(in.Policy.AllProjects(), func(p policy.Project) bool { return p.Tests != nil }))
	},
	Run: run,
}

func run(ctx context.Context, in *check.Input) (check.Result, error) {
	if in.Previous != nil {
		// The other checks of a target branch's run need its base. This one runs everything.
		whole := *in
		whole.Base, in = nil, &whole
	}
	chosen, err := Select(ctx, in)
	if err != nil {
		return check.Result{}, err
	}
	var both *roll
	if in.Base != nil && len(chosen.Changed) > 0 {
		if both, err = newRoll(ctx, in); err != nil {
			return check.Result{}, err
		}
		chosen = both.widen(chosen)
	}
	outcome, err := runner.NewPlan(in.Head, in.Policy, chosen).Run(ctx, in.Workspaces, in.Head, runner.Options{First: in.RecentFailures})
	if err != nil {
		return check.Result{}, err
	}
	report := Report{
		All: chosen.Everything, Total: chosen.Total, Widened: append([]string{}, chosen.Widened...),
		Tests: []Entry{}, Missed: []string{}, NewlySkipped: []string{}, Removed: []string{},
	}
	blame := assign(ctx, in, outcome)
	if in.Previous != nil {
		if report.Missed, err = missed(ctx, in, outcome, blame); err != nil {
			return check.Result{}, err
		}
	}
	result := check.Result{Summary: outcome.Summary(chosen)}
	if both != nil {
		if err := both.account(ctx, chosen, outcome, &result, &report); err != nil {
			return check.Result{}, err
		}
	}
	blame.explain(chosen, outcome, &result, &report)
	result.Status, result.Detail = check.StatusOf(result.Findings), report
	if len(outcome.Problems) > 0 {
		result.Status = check.Error
	}
	if result.Status == check.Pass && len(runner.Failures(outcome.Results)) > 0 {
		result.Summary += ", none blocking"
	}
	return result, nil
}

// explain adds each test to the report, and each failure to the result.
func (b blame) explain(chosen selection.Selection, outcome runner.Outcome, result *check.Result, report *Report) {
	for _, problem := range outcome.Problems {
		result.Findings = append(result.Findings, check.Finding{Rule: "tests-not-run", Severity: check.SeverityError, Message: strings.TrimSpace(problem)})
	}
	reason, labels := runner.Reasons(chosen), map[string]int{}
	for _, test := range outcome.Results {
		entry := Entry{Result: test, Reason: reason(test.ID)}
		if test.Status.Failed() {
			entry.Label = b.label(test)
			labels[entry.Label]++
			result.Findings = append(result.Findings, b.finding(entry))
		}
		report.Tests = append(report.Tests, entry)
	}
	for _, label := range []string{Caused, Inherited, Flaky} {
		if labels[label] > 0 {
			result.Summary += fmt.Sprintf(", %d %s", labels[label], label)
		}
	}
}

// Select chooses the tests for an input: those that the change can affect or, with no base, all.
func Select(ctx context.Context, in *check.Input) (selection.Selection, error) {
	head := in.Index.Open(ctx, in.Head)
	if in.Base == nil {
		return selection.All(head, in.Policy)
	}
	return selection.ForChange(in.Index.Open(ctx, in.Base), head, in.Policy)
}

// missed lists the failures that are new since the previous tree, and that its selection leaves out.
func missed(ctx context.Context, in *check.Input, outcome runner.Outcome, b blame) ([]string, error) {
	ids := append([]string{}, runner.Failures(outcome.Results)...)
	if len(ids) == 0 {
		return ids, nil
	}
	chosen, err := selection.ForChange(in.Index.Open(ctx, in.Previous), in.Index.Open(ctx, in.Head), in.Policy)
	if err != nil {
		return nil, err
	}
	plan := runner.NewPlan(in.Head, in.Policy, chosen)
	ids = slices.DeleteFunc(ids, func(id string) bool { return b.again[id].Status == runner.Pass || outcome.WouldRun(plan, id) })
	before := rerun(ctx, in, outcome, ids, in.Previous, "the previous commit")
	return slices.DeleteFunc(ids, func(id string) bool { return before[id].Status.Failed() }), nil
}
