package tests

import (
	"context"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/graph"
	"assay/internal/engine/pattern"
	"assay/internal/engine/runner"
	"assay/internal/engine/selection"
)

// removalReason matches anywhere in a message, since a squash leaves trailers in the middle.
var removalReason = pattern.Lazy(`(?im)^Removes-Tests?:[ \t]*(.*[\pL\pN].*)$`)

// removals names each removed test. It blocks one that the change breaks, and removes with none of its code and for no stated reason.
func (r *roll) removals(ctx context.Context, ids []string) (findings []check.Finding, err error) {
	says, broken := "was removed or renamed", map[string]string{}
	if reason := r.statedReason(); reason != "" {
		says += ": " + reason
	} else if broken, err = r.brokenAmong(ctx, ids); err != nil {
		return nil, err
	}
	for _, id := range ids {
		finding := findingOn(id, RuleRemoved, check.SeverityWarning, says)
		if log, fails := broken[id]; fails {
			finding = findingOn(id, RuleRemoved, check.SeverityError, strings.TrimSpace("passes on the merge base, fails with this change, and was removed; "+
				"mend the code or the test, or say why it goes in a commit trailer, Removes-Tests: REASON\n"+Excerpt(log)))
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func (r *roll) statedReason() string {
	for _, commit := range r.in.Commits {
		if match := removalReason.FindStringSubmatch(commit.Message); match != nil {
			return strings.TrimSpace(match[1])
		}
	}
	return ""
}

// brokenAmong puts the merge base's tests back over the head's code, and gives the log of each unexplained removal that then fails.
func (r *roll) brokenAmong(ctx context.Context, ids []string) (map[string]string, error) {
	suspects, err := r.unexplained(ctx, ids)
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	testFiles, base := filesOf(slices.Concat(r.before.Tests, r.after.Tests)), r.in.Index.Open(ctx, r.in.Base)
	// A test may need data that went with it.
	restored := slices.DeleteFunc(slices.Clone(r.chosen.Changed), func(file string) bool {
		_, stays := r.in.Head.Lookup(file)
		return !testFiles[file] && (stays || base.Program(file) != nil)
	})
	broken := map[string]string{}
	// Only a case that is still missing then needs what it came from, which may also be what the change is about.
	for _, files := range [][]string{restored, slices.Concat(restored, r.caseSources(ctx))} {
		results := rerun(ctx, r.in, r.base, suspects, r.in.Head.With(r.in.Base, files), "the head's code, from which they were removed")
		suspects = slices.DeleteFunc(suspects, func(id string) bool {
			if results[id].Status.Failed() && !results[id].Incomplete {
				broken[id] = results[id].Log
			}
			return results[id].Status != "" || wholeOf(id) == id
		})
	}
	return broken, context.Cause(ctx)
}

// unexplained keeps the removed tests that passed, that as many new tests of their file do not replace, and that reach no removed code.
func (r *roll) unexplained(ctx context.Context, ids []string) ([]string, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.onBase[id] != runner.Pass })
	if len(ids) == 0 {
		return nil, nil
	}
	anchors, edited := r.removedCode(ctx)
	if !edited {
		return nil, nil
	}
	var obsolete []graph.Test
	if len(anchors) > 0 {
		reached, err := selection.ForSymbols(r.in.Index.Open(ctx, r.in.Base), r.in.Policy, anchors)
		if err != nil {
			return nil, err
		}
		obsolete = reached.Tests
	}
	explained, oldNames := idsOf(obsolete), map[string]bool{}
	for id := range r.wasTest {
		oldNames[nameOf(id)] = true
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return within(id, explained) })
	// Tests in new files may stand for those of files that are gone, so all such files count as one.
	place := func(id string) string {
		_, was := r.in.Base.Lookup(runner.FileOf(id))
		if _, is := r.in.Head.Lookup(runner.FileOf(id)); was && is {
			return runner.FileOf(id)
		}
		return ""
	}
	spare, counted := map[string]int{}, map[string]bool{}
	count := func(id string, n int) {
		if !counted[wholeOf(id)] {
			spare[place(id)], counted[wholeOf(id)] = spare[place(id)]+n, true
		}
	}
	for _, test := range r.head.Results {
		if test.Status == runner.Pass && r.isNew(test.ID) && !r.ranOnBase[wholeOf(test.ID)] && !oldNames[nameOf(test.ID)] {
			count(test.ID, 1)
		}
	}
	for _, id := range ids {
		count(id, -1)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return spare[place(id)] >= 0 }), nil
}

// removedCode lists the definitions that the change takes out of files without tests.
// It also tells whether any such file changed.
func (r *roll) removedCode(ctx context.Context) (anchors []string, edited bool) {
	base, head, testFiles := r.in.Index.Open(ctx, r.in.Base), r.in.Index.Open(ctx, r.in.Head), filesOf(r.before.Tests)
	for _, file := range r.chosen.Changed {
		if _, was := r.in.Base.Lookup(file); testFiles[file] {
			continue
		} else if edited = true; !was {
			continue
		}
		_, stays := r.in.Head.Lookup(file)
		kept := map[string]bool{"": true}
		for i := 0; stays && i < len(head.File(file).Units); i++ {
			kept[head.File(file).Units[i].Symbol()] = true
		}
		for _, unit := range base.File(file).Units {
			if unit.Name != "" && !kept[unit.Symbol()] {
				anchors = append(anchors, unit.Anchor(file))
			}
		}
	}
	return anchors, edited
}
