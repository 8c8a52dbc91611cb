package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/replay/record"
)

// maxRewrites is how far back the writer of a baseline is looked for, past edits that left its content alone.
const maxRewrites = 50

// standIn judges a trial against the base's replay, in place of a baseline whose pixels say nothing here.
func (r *run) standIn(ctx context.Context, t *trial, then take, isUntouched bool) error {
	fromBase, err := compare(ctx, r.in, then.record, t.now.record, t.now.script.Tolerance)
	if err != nil {
		return err
	}
	if !isUntouched && r.in.Against == nil {
		// An edited baseline may accept new text, which is checked below. Its pixels cannot be.
		fromBase = only(fromBase, func(d Difference) bool { return d.Channel == Screenshot })
	}
	reported := placesOf(fromBase)
	fromBaseline := only(t.result.Differences, func(d Difference) bool { return d.Channel != Screenshot && !reported[d.place()] })
	cause := CauseChange
	if isUntouched {
		cause = CauseInherited
	}
	t.settle(append(label(fromBase, CauseChange), label(fromBaseline, cause)...))
	if !isUntouched && r.in.Against == nil && len(fromBase) > 0 {
		t.explain("The edited baseline is from another environment and cannot vouch for these pixels: write it here, or use Regenerate")
	}
	return nil
}

// consultWriters takes, for want of a base, the commit that wrote each trial's baseline.
func (r *run) consultWriters(ctx context.Context, trials []*trial) {
	byWriter := map[string][]*trial{}
	for _, t := range trials {
		if writer, err := r.writerOf(ctx, t); err != nil {
			r.giveUp(t, err)
		} else {
			byWriter[writer] = append(byWriter[writer], t)
		}
	}
	for _, writer := range slices.Sorted(maps.Keys(byWriter)) {
		tree, err := r.in.Repo.Tree(ctx, writer)
		if err != nil {
			for _, t := range byWriter[writer] {
				r.giveUp(t, err)
			}
			continue
		}
		r.consult(ctx, tree, byWriter[writer])
		tree.Close()
	}
}

// writerOf finds the commit that gave a baseline its content, or the head's when that is not committed.
// A commit that edits only the environment does not count, or it could pass against itself.
func (r *run) writerOf(ctx context.Context, t *trial) (string, error) {
	errNoCommit := errors.New("there is no commit to replay for comparison")
	if r.in.Repo == nil {
		return "", errNoCommit
	}
	writer, err := r.in.Repo.Resolve(ctx, cmp.Or(r.in.Head.Commit, "HEAD"))
	if err != nil {
		return "", errNoCommit
	}
	history, err := r.in.Repo.History(ctx, writer, path.Join(t.entry.folder, record.File), maxRewrites)
	if err != nil {
		return "", err
	}
	for _, commit := range history {
		if hash, err := r.baselineHashAt(ctx, commit.ID, t.entry); err != nil || hash != t.result.BaselineHash {
			return writer, err
		}
		if len(commit.Parents) == 0 && r.in.Repo.IsShallow(ctx) {
			return "", errors.New("this shallow clone may lack the commit that wrote the baseline; fetch the history, or give --base")
		}
		writer = commit.ID
	}
	return writer, nil
}

// baselineHashAt is empty when the commit has no sound baseline for the entry.
func (r *run) baselineHashAt(ctx context.Context, commit string, e *entry) (string, error) {
	tree, err := r.in.Repo.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	defer tree.Close()
	return entries(tree, r.in.Policy)[e.name].baselineHash(), nil
}

// baselineHash is empty for no entry, no baseline or a damaged one.
func (e *entry) baselineHash() string {
	if e == nil || len(e.baseline) == 0 {
		return ""
	}
	baseline, err := e.loadBaseline()
	if err != nil {
		return ""
	}
	return baseline.Hash()
}

// notice says once which baselines come from elsewhere, and what was used in their place.
func (r *run) notice(trials []*trial) (against, notice string) {
	var elsewhere []record.Environment
	var commits, sentences []string
	judged := 0
	for _, t := range trials {
		if t.baseline != nil && t.baseline.Environment != r.environment {
			elsewhere = append(elsewhere, t.baseline.Environment)
		}
		if t.against != "" {
			against, judged = cmp.Or(against, t.against), judged+1
			commits = append(commits, git.Short(t.against))
		}
	}
	if len(elsewhere) > 0 {
		sentences = append(sentences, fmt.Sprintf("The environment differs for %s: %s.",
			count(len(elsewhere), "baseline"), contrast(elsewhere[0], r.environment)))
	}
	if judged > 0 {
		slices.Sort(commits)
		sentences = append(sentences, fmt.Sprintf("Judged against a replay of %s on this machine: %s.",
			strings.Join(slices.Compact(commits), ", "), count(judged, "scenario")))
	}
	if gone := r.unmatched(); len(gone) > 0 {
		sentences = append(sentences, fmt.Sprintf("Not replayed, since only %s has them: %s.", git.Short(r.in.Against.Commit), strings.Join(gone, ", ")))
	}
	return against, strings.Join(sentences, " ")
}

// unmatched names the scenarios that only the commit given as --against has.
func (r *run) unmatched() []string {
	names := scenariosToMatch(r.in)
	if len(names) == 0 {
		return nil
	}
	here := entries(r.in.Head, r.in.Policy)
	return slices.DeleteFunc(names, func(name string) bool { return here[name] != nil })
}

// scenariosToMatch names the scenarios of the commit given as --against, if there is one and its policy can be read.
func scenariosToMatch(in *check.Input) []string {
	if in.Against == nil {
		return nil
	}
	rules, err := policy.Load(in.Against)
	if err != nil || !isConfigured(rules) {
		return nil
	}
	return slices.Sorted(maps.Keys(entries(in.Against, rules)))
}

// contrast names just what is different about a baseline's environment.
func contrast(there, here record.Environment) string {
	var parts []string
	for _, pair := range [][2]string{{there.System, here.System}, {there.Release, here.Release}, {there.Browser, here.Browser}} {
		if pair[0] != pair[1] {
			parts = append(parts, fmt.Sprintf("%s there and %s here", cmp.Or(pair[0], "unknown"), cmp.Or(pair[1], "unknown")))
		}
	}
	if there.Fonts != here.Fonts {
		parts = append(parts, "other fonts")
	}
	return strings.Join(parts, "; ")
}
