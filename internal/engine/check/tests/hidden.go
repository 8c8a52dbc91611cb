package tests

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/pattern"
	"assay/internal/engine/runner"
	"assay/internal/engine/selection"
	"assay/internal/engine/syntax"
)

// steersPytest matches the files that decide which tests pytest runs.
var steersPytest = pattern.Lazy(`(^|/)(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$`)

// account adds a finding for each test that the head hides, newly skips or removes.
func (r *roll) account(ctx context.Context, chosen selection.Selection, head runner.Outcome, result *check.Result, report *Report) error {
	// A run that broke off is an error already, and says nothing of what it did not reach.
	if brokeOff(head) && !r.in.Unattended {
		return nil
	}
	if err := r.call(ctx, chosen, head); err != nil {
		return err
	}
	if report.PassedOnBase = r.base.Count(runner.Pass); brokeOff(head) {
		return nil
	}
	add := func(label string, findings []check.Finding) {
		if result.Findings = append(result.Findings, findings...); len(findings) > 0 {
			result.Summary += fmt.Sprintf(", %d %s", len(findings), label)
		}
	}
	// A file that does not load fails already, and its tests are not lost.
	loaded := !slices.ContainsFunc(head.Results, func(test runner.Result) bool { return test.Incomplete })
	var hidden map[string]bool
	if loaded {
		var findings []check.Finding
		hidden, findings = r.hidden(ctx)
		add("hidden", findings)
	}
	var skips []check.Finding
	for _, test := range head.Results {
		if test.Status == runner.Skipped && r.onBase[test.ID] != runner.Skipped && !hidden[test.ID] {
			report.NewlySkipped, skips = append(report.NewlySkipped, test.ID), append(skips, r.skipFinding(test.ID))
		}
	}
	add("newly skipped", skips)
	if !loaded {
		return nil
	}
	report.Removed = append(report.Removed, slices.DeleteFunc(r.lost(), func(id string) bool { return hidden[id] || r.underSkip(id) })...)
	removals, err := r.removals(ctx, report.Removed)
	add("removed", removals)
	return err
}

func findingOn(id, rule string, severity check.Severity, says string) check.Finding {
	return check.Finding{Rule: rule, Severity: severity, Path: runner.FileOf(id), Message: id + " " + says}
}

// underSkip reports whether the head skips a test, or one that it is part of.
func (r *roll) underSkip(id string) bool {
	return slices.ContainsFunc(runner.Enclosing(id), func(outer string) bool { return r.onHead[outer] == runner.Skipped })
}

// skipFinding blocks the skip of a test that passes on the merge base, in its own file or in one that it has left.
func (r *roll) skipFinding(id string) check.Finding {
	local := func(id string) string { return strings.TrimPrefix(id, runner.FileOf(id)) }
	passed := slices.ContainsFunc(r.base.Results, func(test runner.Result) bool {
		moved := r.onBase[id] == "" && r.onHead[test.ID] == "" && local(id) != "" && local(test.ID) == local(id)
		return test.Status == runner.Pass && (moved || runner.Within(test.ID, id) && !r.ran[test.ID])
	})
	switch {
	case !passed:
		return findingOn(id, RuleSkipped, check.SeverityWarning, "is newly skipped; it is not seen to pass on the merge base")
	case knownFlaky(r.in, id):
		return findingOn(id, RuleSkipped, check.SeverityWarning, "is newly skipped; the policy lists it as flaky")
	}
	return findingOn(id, RuleSkipped, check.SeverityError, "passes on the merge base, and is now skipped; let it run, or list it in tests.flaky first")
}

// hidden finds the tests that pass on the merge base and are still written down, but that the runner now leaves out.
func (r *roll) hidden(ctx context.Context) (ids map[string]bool, findings []check.Finding) {
	ids = map[string]bool{}
	head, files := r.in.Index.Open(ctx, r.in.Head), filesOf(r.after.Tests)
	cause := slices.IndexFunc(r.chosen.Changed, steersPytest.MatchString)
	for _, test := range r.base.Results {
		// Cases may get other names, so one that is absent counts only if its whole test is.
		whole, file := wholeOf(test.ID), runner.FileOf(test.ID)
		if _, found := r.in.Head.Lookup(file); !found || test.Status != runner.Pass {
			continue
		}
		edited, why := slices.Contains(r.chosen.Changed, file), ""
		absent := !r.ran[whole] && !r.skipped[whole] && !r.underSkip(test.ID)
		if cause >= 0 && strings.HasSuffix(file, ".py") {
			// A project's settings can take a test out of the head's index.
			symbol := strings.ReplaceAll(nameOf(test.ID), "::", ".")
			written := !edited || slices.ContainsFunc(head.File(file).Units, func(u syntax.Unit) bool { return u.Symbol() == symbol })
			ids[test.ID], why = written && (absent || !edited && r.onHead[test.ID] == runner.Skipped), " now that "+r.chosen.Changed[cause]+" changed"
		} else {
			ids[test.ID] = absent && (r.isTest[whole] || files[file] && !edited && !r.ran[file])
		}
		if ids[test.ID] {
			findings = append(findings, findingOn(test.ID, RuleHidden, check.SeverityError,
				"passes on the merge base, and no longer runs"+why+"; let it run, delete it, or list its file in tests.ignore first"))
		}
	}
	return ids, findings
}
