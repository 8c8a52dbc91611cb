package tests

import (
	"context"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/graph"
	"assay/internal/engine/runner"
	"assay/internal/engine/selection"
	"assay/internal/engine/syntax"
)

// roll holds the tests that the index finds on each side of a change, and then how they fared.
type roll struct {
	in              *check.Input
	before, after   selection.Selection
	wasTest, isTest map[string]bool
	gone, fresh     []graph.Test

	chosen         selection.Selection
	head, base     runner.Outcome
	onHead, onBase map[string]runner.Status
	// ran and skipped hold the ids within which a test of the head did so.
	ran, skipped map[string]bool
	// ranOnBase holds those within which the merge base reported one.
	ranOnBase map[string]bool
}

func newRoll(ctx context.Context, in *check.Input) (r *roll, err error) {
	r = &roll{in: in}
	if r.before, err = selection.All(in.Index.Open(ctx, in.Base), in.Policy); err != nil {
		return nil, err
	}
	if r.after, err = selection.All(in.Index.Open(ctx, in.Head), in.Policy); err != nil {
		return nil, err
	}
	r.wasTest, r.isTest = idsOf(r.before.Tests), idsOf(r.after.Tests)
	r.gone = slices.DeleteFunc(slices.Clone(r.before.Tests), func(test graph.Test) bool { return r.isTest[test.ID] })
	r.fresh = slices.DeleteFunc(slices.Clone(r.after.Tests), func(test graph.Test) bool { return r.wasTest[test.ID] })
	return r, nil
}

// widen selects every test for a change that removes some and reaches no other, so that its pass rests on a run.
func (r *roll) widen(chosen selection.Selection) selection.Selection {
	if len(r.gone) > 0 && len(chosen.Tests) == 0 && !chosen.Everything {
		chosen.Tests, chosen.Everything = slices.Clone(r.after.Tests), true
		chosen.Widened = append(chosen.Widened, "The change removes tests and reaches no other, so every test runs.")
		for i := range chosen.Tests {
			chosen.Tests[i].Reason = "the change removes tests and reaches no other"
		}
	}
	return chosen
}

// call notes the head's results, and runs on the merge base the tests that they leave in doubt.
func (r *roll) call(ctx context.Context, chosen selection.Selection, head runner.Outcome) (err error) {
	r.chosen, r.head, r.onHead = chosen, head, statuses(head.Results)
	r.ran, r.skipped = map[string]bool{}, map[string]bool{}
	for _, result := range head.Results {
		for _, id := range runner.Enclosing(result.ID) {
			r.ran[id], r.skipped[id] = r.ran[id] || result.Status != runner.Skipped, r.skipped[id] || result.Status == runner.Skipped
		}
	}
	doubted := r.doubted(ctx)
	plan := runner.NewPlan(r.in.Base, r.in.Policy, doubted)
	if plan.Empty() {
		return nil
	}
	r.in.Logf("tests: running on the merge base what the head may have left out")
	if r.base, err = plan.Run(ctx, r.in.Workspaces, r.in.Base, runner.Options{}); err != nil {
		r.base.Problems = append(r.base.Problems, err.Error())
	}
	// A runner also reports the neighbours of a test, which the head need not have run.
	asked, selectedFiles := idsOf(doubted.Tests), filesOf(chosen.Tests)
	r.base.Results = slices.DeleteFunc(r.base.Results, func(test runner.Result) bool {
		return r.onHead[test.ID] == "" && test.Status != runner.Skipped && !doubted.Everything &&
			within(test.ID, r.isTest) && !within(test.ID, asked) && (r.isTest[wholeOf(test.ID)] || !selectedFiles[runner.FileOf(test.ID)])
	})
	r.onBase, r.ranOnBase = statuses(r.base.Results), map[string]bool{}
	for _, result := range r.base.Results {
		for _, id := range runner.Enclosing(result.ID) {
			r.ranOnBase[id] = r.ranOnBase[id] || !result.Incomplete
		}
	}
	return context.Cause(ctx)
}

// doubted selects the base's tests that the head lacks, skips, or may run fewer cases of.
func (r *roll) doubted(ctx context.Context) selection.Selection {
	selected, hasCases := idsOf(r.chosen.Tests), map[string]bool{}
	for _, test := range r.head.Results {
		if whole := wholeOf(test.ID); whole != test.ID {
			hasCases[whole] = true
		}
	}
	shortened := map[string]bool{}
	for file := range filesOf(r.before.Tests) {
		shortened[file] = slices.Contains(r.chosen.Changed, file) && r.lostLines(file)
	}
	casesInDoubt := len(r.caseSources(ctx)) > 0
	doubted := r.before
	doubted.Everything = r.in.Unattended && r.chosen.Everything
	doubted.Tests = slices.DeleteFunc(slices.Clone(r.before.Tests), func(test graph.Test) bool {
		switch {
		case !r.isTest[test.ID], r.skipped[test.ID], r.onHead[test.Path] == runner.Skipped:
			return false
		case !r.chosen.Everything && !selected[test.ID]:
			return true
		case r.in.Unattended, shortened[test.Path], r.chosen.Everything && !r.ran[test.ID]:
			return false
		case hasCases[test.ID] && (casesInDoubt || slices.Contains(r.chosen.Changed, test.Path)):
			return false
		}
		// A runner that takes whole files may name their tests in its own way.
		return r.ran[test.ID] || !r.skipped[test.Path] && !slices.Contains(r.chosen.Changed, test.Path)
	})
	// A command runs whole, whatever the index knows of its tests.
	unplaced := func(test runner.Result) bool { return test.Status == runner.Skipped && !within(test.ID, r.isTest) }
	if r.in.Unattended || slices.ContainsFunc(r.head.Results, unplaced) {
		doubted.Changed = r.chosen.Changed
	}
	return doubted
}

// caseSources lists the changed files, other than tests, that may hold a test's cases: data, pytest's settings, and code with an edited variable.
func (r *roll) caseSources(ctx context.Context) []string {
	base, head, testFiles := r.in.Index.Open(ctx, r.in.Base), r.in.Index.Open(ctx, r.in.Head), filesOf(r.before.Tests)
	return slices.DeleteFunc(slices.Clone(r.chosen.Changed), func(file string) bool {
		if _, was := r.in.Base.Lookup(file); steersPytest.MatchString(file) || was && base.Program(file) == nil {
			return false
		}
		kept := map[syntax.Hash]bool{}
		for _, unit := range head.File(file).Units {
			kept[unit.Fingerprint] = true
		}
		return testFiles[file] || !slices.ContainsFunc(base.File(file).Units, func(u syntax.Unit) bool { return u.Kind == syntax.Variable && !kept[u.Fingerprint] })
	})
}

// lostLines reports whether a change does more to a file than add lines.
func (r *roll) lostLines(file string) bool {
	lines := func(tree *git.Tree) []string {
		content, _ := tree.Read(file) // a file that cannot be read has lost them all
		return strings.Split(string(content), "\n")
	}
	rest := lines(r.in.Base)
	for _, line := range lines(r.in.Head) {
		if len(rest) > 0 && line == rest[0] {
			rest = rest[1:]
		}
	}
	return len(rest) > 0
}

func statuses(results []runner.Result) map[string]runner.Status {
	all := map[string]runner.Status{}
	for _, result := range results {
		all[result.ID] = result.Status
	}
	return all
}

// within reports whether a test, or one that it is part of, is in a set.
func within(id string, set map[string]bool) bool {
	return slices.ContainsFunc(runner.Enclosing(id), func(outer string) bool { return set[outer] })
}

func idsOf(list []graph.Test) map[string]bool {
	ids := map[string]bool{}
	for _, test := range list {
		ids[test.ID] = true
	}
	return ids
}

func filesOf(list []graph.Test) map[string]bool {
	files := map[string]bool{}
	for _, test := range list {
		files[test.Path] = true
	}
	return files
}

// wholeOf is a test's id without its case.
func wholeOf(id string) string {
	file, name, _ := strings.Cut(id, "::")
	if end := strings.IndexAny(name, "[/"); end > 0 {
		return file + "::" + name[:end]
	}
	return id
}

// nameOf is a test's id without its file and its case.
func nameOf(id string) string {
	if _, name, named := strings.Cut(wholeOf(id), "::"); named {
		return name
	}
	return id
}
