package tests

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/runner"
)

// blame holds how the failed tests fared in a second run on the head, and on the merge base.
type blame struct {
	in            *check.Input
	again, onBase map[string]runner.Result
}

func assign(ctx context.Context, in *check.Input, outcome runner.Outcome) blame {
	b := blame{in: in}
	// A run that broke off is an error whatever the labels say, and its repeat could take as long again.
	if len(outcome.Problems) > 0 {
		return b
	}
	ids := runner.Failures(slices.DeleteFunc(slices.Clone(outcome.Results), func(r runner.Result) bool { return r.Incomplete }))
	b.again = rerun(ctx, in, outcome, ids, in.Head, "the head")
	if in.Base != nil {
		b.onBase = rerun(ctx, in, outcome, ids, in.Base, "the merge base")
	}
	return b
}

// rerun gives no result for a test that could not run, so that nothing excuses its failure.
func rerun(ctx context.Context, in *check.Input, outcome runner.Outcome, ids []string, tree *git.Tree, where string) map[string]runner.Result {
	plan := outcome.Again(ids, tree)
	if plan.Empty() {
		return nil
	}
	in.Logf("tests: running %s on %s", english.Plural(len(ids), "failed test", ""), where)
	repeated, err := plan.Run(ctx, in.Workspaces, tree, runner.Options{})
	if err != nil {
		in.Logf("tests: could not run on %s: %v", where, err)
		return nil
	}
	results := map[string]runner.Result{}
	for _, result := range repeated.Results {
		results[result.ID] = result
	}
	return results
}

func (b blame) failsOnBase(test runner.Result) bool {
	there := b.onBase[test.ID]
	return !test.Incomplete && !there.Incomplete && there.Status == test.Status
}

func (b blame) label(test runner.Result) string {
	switch {
	case !test.Incomplete && b.again[test.ID].Status == runner.Pass:
		return Flaky
	case b.failsOnBase(test):
		return Inherited
	case b.in.Base == nil || b.again == nil && !test.Incomplete:
		return ""
	}
	return Caused
}

// knownFlaky reports whether the policy lists the test.
func knownFlaky(in *check.Input, id string) bool {
	for _, project := range in.Policy.AllProjects() {
		if project.Tests != nil && slices.ContainsFunc(project.Tests.Flaky, func(listed string) bool {
			return runner.Within(id, strings.TrimPrefix(project.Root+"/", "./")+strings.TrimPrefix(strings.TrimSpace(listed), "./"))
		}) {
			return true
		}
	}
	return false
}

// excerptLines is how much of a failure's log its finding shows.
const excerptLines = 15

func (b blame) finding(entry Entry) check.Finding {
	finding := check.Finding{Rule: "test-failed", Severity: check.SeverityError}
	says := "fails"
	switch {
	case entry.Incomplete:
		finding.Rule, says = "test-broken", "could not run to its end"
	case entry.Label == Inherited:
		finding.Rule, finding.Severity, says = "test-inherited", check.SeverityNote, "fails on the merge base too"
	case entry.Label != Flaky:
	case b.failsOnBase(entry.Result):
		finding.Rule, finding.Severity, says = "test-flaky", check.SeverityWarning, "failed, then passed; it fails on the merge base too"
	case knownFlaky(b.in, entry.ID):
		finding.Rule, finding.Severity, says = "test-flaky", check.SeverityWarning, "failed, then passed; the policy lists it as flaky"
	default:
		finding.Rule, says = "test-flaky", "failed, then passed; mend it, or list it in tests.flaky if it was flaky before"
	}
	file, name, _ := strings.Cut(entry.ID, "::")
	if _, found := b.in.Head.Lookup(path.Clean(file)); found {
		finding.Path, finding.Symbol = file, strings.ReplaceAll(name, "::", ".")
	}
	finding.Message = strings.TrimSpace(entry.ID + " " + says + "\n" + Excerpt(entry.Log))
	return finding
}

// Excerpt is the start and the end of a failure's log.
func Excerpt(log string) string {
	lines := strings.Split(log, "\n")
	if len(lines) > excerptLines {
		lines = slices.Concat(lines[:excerptLines/2], []string{"…"}, lines[len(lines)-excerptLines/2:])
	}
	return strings.Join(lines, "\n")
}
