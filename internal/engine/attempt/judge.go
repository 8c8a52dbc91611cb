package attempt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/check/guards"
	"assay/internal/engine/check/moves"
	"assay/internal/engine/check/suite"
	"assay/internal/engine/check/tests"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/repomap"
	"assay/internal/engine/report"
	"assay/internal/engine/symboldiff"
	"assay/internal/engine/workspace"
)

// The names of results that stand beside those of the suite.
const (
	commandResult = "command"
	diffResult    = "diff"
	mergeResult   = "merge"
)

const maxFailure = 6 << 10

// Judgement is what was found in one snapshot.
type Judgement struct {
	// Head is the commit that was judged, and the only one that can be handed on.
	Head    string   `json:"head"`
	Base    string   `json:"base"`
	Files   []string `json:"files"`
	Symbols []string `json:"symbols"`
	// Refused is set when a guard failed, and so nothing else ran.
	Refused bool  `json:"refused"`
	Tests   Tests `json:"tests"`
	// Tested is set when a test, or a gating command of the policy, passed.
	Tested bool `json:"tested"`
	report.Run
}

// Passed reports whether the work may be handed on.
func (j *Judgement) Passed() bool { return j.Status == check.Pass }

// Failure says what stood in the way.
func (j *Judgement) Failure() string {
	var text strings.Builder
	for _, result := range j.Checks {
		if !result.Blocks() {
			continue
		}
		fmt.Fprintf(&text, "%s: %s\n", result.Name, result.Summary)
		for _, finding := range result.Findings {
			if finding.Severity != check.SeverityError {
				continue
			}
			if finding.Path != "" && !strings.Contains(finding.Message, finding.Path) {
				fmt.Fprintf(&text, "%s: ", strings.TrimSuffix(fmt.Sprintf("%s:%d", finding.Path, finding.Line), ":0"))
			}
			fmt.Fprintln(&text, strings.TrimPrefix(finding.Message, result.Summary+"\n"))
		}
	}
	return clip(text.String(), maxFailure)
}

func (j *Judgement) conclude(results ...check.Result) *Judgement {
	for i := range results {
		results[i].Detail = nil
	}
	j.Run = report.NewRun(results)
	return j
}

func failed(name, format string, args ...any) check.Result {
	return check.Result{Name: name, Status: check.Fail, Role: check.Gates, Summary: fmt.Sprintf(format, args...)}
}

// Check takes a snapshot and judges it under the policy at the target's tip. It uses up no try.
func (a *Attempt) Check(ctx context.Context) (*Judgement, error) {
	return a.judge(ctx, "check", nil)
}

// judge runs the guards and then the checks, in a clean checkout of the snapshot. A fault of the command takes the checks' place.
func (a *Attempt) judge(ctx context.Context, label string, fault *check.Result) (*Judgement, error) {
	j, in, err := a.survey(ctx, label)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if len(j.Files) == 0 {
		if fault != nil {
			return j.conclude(*fault), nil
		}
		return j.conclude(failed(diffResult, "no file was changed; ignored files do not count")), nil
	}
	tip, err := a.targetTip(ctx)
	if err != nil {
		return nil, err
	}
	if in.Policy, err = policy.At(ctx, a.store, tip); err != nil {
		return nil, fmt.Errorf("the policy of %s: %w", a.Target, err)
	}
	in.Workspaces = &workspace.Pool{Policy: in.Policy, Log: in.Log, Inherit: true, Secrets: a.bench.Secrets, TempDir: a.beside("tmp")}
	results, err := a.bench.Checks.Run(ctx, in, suite.Options{Names: []string{guards.Name}})
	if err != nil {
		return nil, err
	}
	j.Refused = check.Overall(results) != check.Pass
	if fault != nil {
		return j.conclude(append(results, *fault)...), nil
	} else if j.Refused {
		return j.conclude(results...), nil
	}
	if folder := nestedRepo(in, j.Files); folder != "" {
		return j.conclude(append(results, failed(diffResult, "%s is a git repository of its own, so its files would be left out; remove its .git, or add it as a submodule", folder))...), nil
	}
	if _, conflicts, err := a.store.MergeTree(ctx, tip, j.Head); err != nil {
		return nil, err
	} else if len(conflicts) > 0 {
		return j.conclude(append(results, failed(mergeResult, "%s has moved, and the edit conflicts with it in %s", a.Target, strings.Join(conflicts, ", ")))...), nil
	}
	others, err := a.runChecks(ctx, in, j)
	return j.conclude(append(results, others...)...), err
}

// nestedRepo finds a new folder that git stored as a bare commit id, which no other clone could fetch.
func nestedRepo(in *check.Input, files []string) string {
	for _, path := range files {
		before, _ := in.Base.Lookup(path)
		after, _ := in.Head.Lookup(path)
		if after.Mode == git.Submodule && before.Mode != git.Submodule && !slices.Contains(files, ".gitmodules") {
			return path
		}
	}
	return ""
}

func (a *Attempt) runChecks(ctx context.Context, in *check.Input, j *Judgement) ([]check.Result, error) {
	results, err := a.bench.Checks.Run(ctx, in, suite.Options{})
	if err != nil {
		return nil, err
	}
	// An agent would only be misled by the edits that moves lists, in work that claims to be no move.
	results = slices.DeleteFunc(results, func(r check.Result) bool {
		return r.Name == guards.Name || r.Name == moves.Check.Name && !r.Blocks() || r.Role == check.NotSetUp && r.Name != tests.Name
	})
	for i := range results {
		result := &results[i]
		if result.Name == tests.Name {
			if err := a.holdTestsToAccount(ctx, in, result, &j.Tests); err != nil {
				return nil, err
			}
		}
		_, own := in.Policy.Checks[result.Name]
		j.Tested = j.Tested || j.Tests.Passed > 0 || own && result.Role == check.Gates && result.Status == check.Pass
	}
	return results, nil
}

// survey commits the worktree's files, and lists what they change. The input must be closed.
func (a *Attempt) survey(ctx context.Context, label string) (_ *Judgement, _ *check.Input, err error) {
	snapshot, err := a.Snapshot(ctx, label)
	if err != nil {
		return nil, nil, err
	}
	tree, err := a.store.TreeOf(ctx, snapshot.Commit)
	if err != nil {
		return nil, nil, err
	}
	j := a.newJudgement()
	if j.Head, err = a.commit(ctx, tree, a.message()); err != nil {
		return nil, nil, err
	}
	in := &check.Input{Repo: a.store, Index: a.bench.Index, Log: a.bench.Log, Unattended: true}
	defer func() {
		if err != nil {
			in.Close()
		}
	}()
	if in.Head, err = a.store.Tree(ctx, j.Head); err != nil {
		return nil, nil, err
	}
	if err := in.CompareWith(ctx, a.Base, j.Head); err != nil {
		return nil, nil, err
	}
	for _, change := range git.Changes(in.Base, in.Head) {
		j.Files = append(j.Files, change.Path)
	}
	// The symbols only serve the journal's search, so a diff too large to analyse is still judged.
	if analysis, err := symboldiff.Analyze(ctx, in.Index, in.Base, in.Head); err == nil {
		for _, edit := range repomap.RealEdits(analysis.Report) {
			j.Symbols = append(j.Symbols, edit.Anchor)
		}
	}
	return j, in, nil
}

func (a *Attempt) newJudgement() *Judgement {
	return &Judgement{Base: a.Base, Files: []string{}, Symbols: []string{}, Tests: Tests{Failures: []string{}}, Run: report.NewRun(nil)}
}
