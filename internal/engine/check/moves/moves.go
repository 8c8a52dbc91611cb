// Package moves owns the check that proves a change only relocates code. docs/reference/moves.md lists its rules.
package moves

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
)

// Check gates a change or a commit that claims to be a move, and otherwise informs.
var Check = check.Check{
	Name: "moves",
	Help: "proves that a change only relocates code",
	Role: role,
	Run:  run,
}

func role(in *check.Input) check.Role {
	switch {
	case in.Base == nil:
		return check.NotSetUp
	case in.MoveOnly || slices.ContainsFunc(in.Commits, ClaimsMove):
		return check.Gates
	}
	return check.Informs
}

// ClaimsMove reports whether a commit says that it only moves code.
func ClaimsMove(commit git.Commit) bool {
	return slices.ContainsFunc(commit.Trailers("Move-Only"), func(value string) bool {
		return strings.EqualFold(strings.TrimSpace(value), "true")
	})
}

func run(ctx context.Context, in *check.Input) (check.Result, error) {
	if in.Base == nil {
		return check.Result{}, errors.New("moves compares two trees: give it a base with --base")
	}
	claimed := slices.DeleteFunc(slices.Clone(in.Commits), func(c git.Commit) bool { return !ClaimsMove(c) })
	if !in.MoveOnly && in.Repo != nil && len(claimed) > 0 && len(claimed) < len(in.Commits) {
		return runCommits(ctx, in, claimed)
	}
	report, err := Compare(ctx, in.Index, in.Base, in.Head, in.Policy.Moves.Ignore.Match)
	if err != nil {
		return check.Result{}, err
	}
	return check.Result{Status: check.StatusOf(report.Findings), Summary: report.Summary(), Findings: report.Findings, Detail: report}, nil
}

// runCommits judges each commit that claims to be a move against its parent, since the change's
// other commits claim nothing.
func runCommits(ctx context.Context, in *check.Input, commits []git.Commit) (check.Result, error) {
	findings := []check.Finding{}
	var summaries []string
	for _, commit := range commits {
		report, err := compareCommit(ctx, in, commit)
		if err != nil {
			return check.Result{}, fmt.Errorf("commit %s: %w", git.Short(commit.ID), err)
		}
		for _, finding := range report.Findings {
			finding.Message = fmt.Sprintf("In commit %s: %s", git.Short(commit.ID), finding.Message)
			findings = append(findings, finding)
		}
		summaries = append(summaries, fmt.Sprintf("commit %s: %s", git.Short(commit.ID), report.Summary()))
	}
	return check.Result{Status: check.StatusOf(findings), Summary: strings.Join(summaries, "; "), Findings: findings}, nil
}

func compareCommit(ctx context.Context, in *check.Input, commit git.Commit) (*Report, error) {
	if len(commit.Parents) == 0 {
		return nil, errors.New("it has no parent to have moved code from")
	}
	base, err := in.Repo.Tree(ctx, commit.Parents[0])
	if err != nil {
		return nil, err
	}
	defer base.Close()
	head, err := in.Repo.Tree(ctx, commit.ID)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	return Compare(ctx, in.Index, base, head, in.Policy.Moves.Ignore.Match)
}
