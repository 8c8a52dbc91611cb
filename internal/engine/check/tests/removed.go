package tests

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/graph"
	"assay/internal/engine/runner"
	"assay/internal/engine/selection"
)

// removalReason matches anywhere in a message, since a squash leaves trailers in the middle.
var removalReason = regexp.MustCompile(`(?im)^Removes-Tests?:[ \t]*(.*[\pL\pN].*)$`)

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

// brokenAmong puts the files of unexplained removals back over the head's code, and gives the log of each such test that then fails.
func (r *roll) brokenAmong(ctx context.Context, ids []string) (map[string]string, error) {
	suspects, err := r.unexplained(ctx, ids)
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	files := map[string]bool{}
	for _, id := range suspects {
		files[runner.FileOf(id)] = true
	}
	restored := r.in.Head.With(r.in.Base, slices.Sorted(maps.Keys(files)))
	results := rerun(ctx, r.in, r.base, suspects, restored, "the head's code, from which they were removed")
	broken := map[string]string{}
	for _, id := range suspects {
		if results[id].Status == runner.Fail {
			broken[id] = results[id].Log
		}
	}
	return broken, context.Cause(ctx)
}

// unexplained keeps the removed tests that passed, that no new test of their file replaces, and that reach no removed code.
func (r *roll) unexplained(ctx context.Context, ids []string) ([]string, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.onBase[id] != runner.Pass })
	if len(ids) == 0 {
		return nil, nil
	}
	anchors, edited, dataGone := r.removedCode(ctx)
	if !edited || dataGone {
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
	explained, replaced := idsOf(obsolete), map[string]bool{}
	for _, test := range r.head.Results {
		// A test in a new file may stand for those of a file that is gone.
		if file := runner.FileOf(test.ID); test.Status == runner.Pass && r.isNew(test.ID) && !r.ranOnBase[wholeOf(test.ID)] {
			_, old := r.in.Base.Lookup(file)
			replaced[file], replaced[""] = true, replaced[""] || !old
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		_, stays := r.in.Head.Lookup(runner.FileOf(id))
		return within(id, explained) || replaced[runner.FileOf(id)] || !stays && replaced[""]
	}), nil
}

// removedCode lists the definitions that the change takes out of files without tests.
// It also tells whether any such file changed, and whether one that is not source code is gone.
func (r *roll) removedCode(ctx context.Context) (anchors []string, edited, dataGone bool) {
	base, head, testFiles := r.in.Index.Open(ctx, r.in.Base), r.in.Index.Open(ctx, r.in.Head), filesOf(r.before.Tests)
	for _, file := range r.chosen.Changed {
		if _, was := r.in.Base.Lookup(file); testFiles[file] {
			continue
		} else if edited = true; !was {
			continue
		}
		_, stays := r.in.Head.Lookup(file)
		if base.Program(file) == nil {
			dataGone = dataGone || !stays
			continue
		}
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
	return anchors, edited, dataGone
}
