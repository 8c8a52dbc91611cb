package golden

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/replay"
)

// Name is the check's name.
const Name = "golden"

// New returns the check (the status "new" is Added). The browser starts when a run first needs it.
func New(browser *replay.Browser) check.Check {
	return check.Check{
		Name: Name,
		Help: "replay each scenario in a browser, and compare what happens with its baseline",
		Role: func(in *check.Input) check.Role {
			return check.GatesIf(isConfigured(in.Policy) || len(scenariosToMatch(in)) > 0)
		},
		Run: func(ctx context.Context, in *check.Input) (check.Result, error) {
			report, err := Run(ctx, browser, in, nil)
			if ctx.Err() != nil {
				return check.Result{}, ctx.Err()
			}
			if err != nil {
				// The edits to baselines are worth showing even when nothing could be replayed.
				return check.Result{Status: check.Error, Summary: err.Error(), Findings: []check.Finding{}, Detail: report}, nil
			}
			return check.Result{Status: StatusOf(report.Scenarios), Summary: Summary(report.Scenarios), Findings: report.findings(), Detail: report}, nil
		},
	}
}

// StatusOf is Pass when every scenario is the same as its baseline, or has been given one.
func StatusOf(scenarios []Scenario) check.Status {
	status := check.Pass
	for _, s := range scenarios {
		switch s.Status {
		case Error:
			return check.Error
		case Differs, Added, Unstable:
			status = check.Fail
		case Same, Inherited, Written, Removed:
		}
	}
	return status
}

// Summary counts the scenarios of each status, worst first, and gives the reason for the first error.
func Summary(scenarios []Scenario) string {
	counts, firstError := map[Status]int{}, ""
	for _, s := range scenarios {
		counts[s.Status]++
		if s.Status == Error && firstError == "" {
			line, _, _ := strings.Cut(s.Reason, "\n")
			firstError = fmt.Sprintf(" (%s: %s)", s.Name, line)
		}
	}
	var parts []string
	for _, kind := range []struct {
		status Status
		words  string
	}{
		{Error, "in error"}, {Unstable, "unstable"}, {Differs, "different"}, {Added, "without a baseline"},
		{Inherited, "different as at the base"}, {Written, "written"}, {Removed, "removed"}, {Same, "the same"},
	} {
		if counts[kind.status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind.status], kind.words))
		}
	}
	return count(len(scenarios), "scenario") + ": " + strings.Join(parts, ", ") + firstError
}

func (r Report) findings() []check.Finding {
	findings := []check.Finding{}
	add := func(s Scenario, rule string, severity check.Severity, message string) {
		findings = append(findings, check.Finding{Rule: rule, Severity: severity, Path: s.Path, Symbol: s.Name, Message: message})
	}
	if r.Notice != "" {
		findings = append(findings, check.Finding{Rule: "other-environment", Severity: check.SeverityNote, Message: r.Notice})
	}
	for _, s := range r.Scenarios {
		switch s.Status {
		case Error:
			add(s, "replay-error", check.SeverityError, s.Reason)
		case Added:
			add(s, "missing-baseline", check.SeverityError, s.Reason)
		case Differs:
			add(s, "baseline-differs", check.SeverityError, s.grievance())
		case Unstable:
			add(s, "unstable", check.SeverityError, s.Reason)
		case Inherited:
			add(s, "inherited-difference", check.SeverityWarning, "differs from its baseline, but not by this change: "+headline(s.Differences))
		default:
		}
	}
	for _, edit := range r.BaselineEdits {
		switch {
		case edit.Status == Removed:
			add(edit, "baseline-removed", check.SeverityWarning, edit.Reason)
		case len(edit.Allowances) > 0:
			add(edit, "scenario-loosened", check.SeverityWarning, edit.Reason)
		case edit.Unverified:
			add(edit, "baseline-unverified", check.SeverityWarning, edit.Reason+", and no recorded run produced it")
		default:
			add(edit, "baseline-edited", check.SeverityNote, edit.Reason)
		}
	}
	return findings
}

// grievance says why a scenario that differs does not pass.
// A halt that the baseline has too is not the reason.
func (s Scenario) grievance() string {
	differences := blocking(s.Differences)
	haltsAsBefore := s.Halt != nil && strings.HasSuffix(s.Reason, s.Halt.Reason) && len(differences) > 0 &&
		!slices.ContainsFunc(differences, func(d Difference) bool { return d.Channel == Trace })
	if s.Reason != "" && !haltsAsBefore {
		return s.Reason
	}
	return headline(differences)
}

// describe puts the first few differences into one sentence.
func describe(differences []Difference) string {
	const shown = 3
	var parts []string
	for _, d := range differences[:min(len(differences), shown)] {
		parts = append(parts, d.String())
	}
	if len(differences) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(differences)-shown))
	}
	return strings.Join(parts, "; ")
}

func (d Difference) String() string {
	if d.Step == "" {
		return fmt.Sprintf("%s: %s", d.Channel, d.Summary)
	}
	return fmt.Sprintf("%s at %s: %s", d.Channel, d.Step, d.Summary)
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
