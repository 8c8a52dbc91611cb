package attempt

import (
	"context"
	"slices"

	"assay/internal/engine/check"
	"assay/internal/engine/check/suite"
	"assay/internal/engine/check/tests"
	"assay/internal/engine/runner"
)

// Tests counts the tests that ran.
type Tests struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Failures are the ids of those that failed.
	Failures []string `json:"failures"`
}

// holdTestsToAccount counts the tests of a result, and asks more of them than the gate does, since nobody may look before a merge:
// they always gate, a new skip or a lost test fails them, and so does a failure that the target has too, which may be the very task.
func (a *Attempt) holdTestsToAccount(ctx context.Context, in *check.Input, result *check.Result, counts *Tests) error {
	if result.Role == check.NotSetUp {
		named, err := a.bench.Checks.Run(ctx, in, suite.Options{Names: []string{tests.Name}})
		if err != nil {
			return err
		}
		// Tests that the policy does not name count where they are seen to work without its help.
		if report, err := check.DetailOf[tests.Report](named[0]); err != nil || report.PassedOnBase == 0 {
			return err
		}
		*result = named[0]
	}
	result.Role = check.Gates
	report, err := check.DetailOf[tests.Report](*result)
	if err != nil {
		return err
	}
	counts.add(report.Tests)
	for i, finding := range result.Findings {
		if finding.Rule == "test-inherited" && !a.AllowInherited {
			result.Findings[i].Severity = check.SeverityError
		} else if finding.Rule == tests.RuleRemoved && a.AllowRemovedTests {
			result.Findings[i].Severity = check.SeverityWarning
		}
	}
	if result.Status == check.Error {
		return nil
	}
	refuse(result, report.NewlySkipped, tests.RuleSkipped, "is skipped, and is not on the target; make it run and pass")
	if !a.AllowRemovedTests {
		refuse(result, report.Removed, tests.RuleRemoved,
			"is a test of the target, and no longer runs; keep it under its name, unless the attempt is started with --allow-removed-tests")
	}
	result.Status = check.StatusOf(result.Findings)
	return nil
}

func (t *Tests) add(entries []tests.Entry) {
	for _, test := range entries {
		switch {
		case test.Status.Failed():
			t.Failed, t.Failures = t.Failed+1, append(t.Failures, test.ID)
		case test.Status == runner.Skipped:
			t.Skipped++
		default:
			t.Passed++
		}
	}
}

// refuse puts an error for each test in the place of the check's own findings of a rule.
func refuse(result *check.Result, ids []string, rule, why string) {
	result.Findings = slices.DeleteFunc(result.Findings, func(finding check.Finding) bool { return finding.Rule == rule })
	for _, id := range ids {
		result.Findings = append(result.Findings, check.Finding{Rule: rule, Severity: check.SeverityError, Path: runner.FileOf(id), Message: id + " " + why})
	}
}
