package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/workspace"
)

// span is the two ends of a comparison, as the user named them.
// With no head it ends at the working tree; the zero value is the working tree alone.
type span struct {
	base, head, against string
	// sinceCommit compares the working tree with HEAD, if there is one, where neither end is named.
	sinceCommit bool
}

func (s *span) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.base, "base", "", "compare with this `REV`, at its merge base with the head")
	cmd.Flags().StringVar(&s.head, "head", "", "judge this `REV` (default: the working tree, untracked files included)")
}

func (s *span) addAgainstFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.against, "against", "", "judge scenarios against a replay of this `REV`, in place of their baselines")
}

// with opens the checkout around the current folder as the input of checks, for as long as use runs.
func (s span) with(cmd *cobra.Command, use func(*check.Input) error) error {
	ctx := cmd.Context()
	if s.base == "" && cmd.Flags().Changed("base") || s.head == "" && cmd.Flags().Changed("head") {
		return errors.New("--base and --head cannot be empty; name a branch, tag or commit")
	}
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return err
	}
	showStep(cmd, "Reading the code")
	in := &check.Input{Repo: repo, Log: progress(cmd)}
	defer in.Close()
	if in.Index, err = openCache(cmd, repo); err != nil {
		return err
	}
	defer in.Index.Close()
	if err := s.open(ctx, in); err != nil {
		return err
	}
	if cmd.Flags().Changed("against") {
		commit, err := repo.Resolve(ctx, s.against)
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		if in.Against, err = repo.Tree(ctx, commit); err != nil {
			return err
		}
	}
	in.Workspaces = &workspace.Pool{Policy: in.Policy, Log: in.Log, Inherit: true}
	return use(in)
}

func (s span) open(ctx context.Context, in *check.Input) (err error) {
	// The snapshot takes several git calls, so it is taken while the revisions are read.
	var snapshot errgroup.Group
	if s.head == "" {
		snapshot.Go(func() (err error) {
			in.Head, err = in.Repo.WorkingTree(ctx)
			return err
		})
	}
	base, err := s.openRevisions(ctx, in)
	if err := cmp.Or(err, snapshot.Wait()); err != nil {
		return err
	}
	in.Policy, err = localPolicy(ctx, in, base)
	return err
}

// openRevisions opens the ends that are commits, and returns the tip of --base.
func (s span) openRevisions(ctx context.Context, in *check.Input) (base string, err error) {
	if s.sinceCommit && s.base == "" && s.head == "" {
		if commit, missing := in.Repo.Resolve(ctx, "HEAD"); missing == nil {
			in.Base, err = in.Repo.Tree(ctx, commit)
		}
		return "", err
	}
	if s.base != "" {
		if base, err = in.Repo.Resolve(ctx, s.base); err != nil {
			return "", err
		}
	}
	head := base
	if name := cmp.Or(s.head, "HEAD"); (s.base != "" || s.head != "") && name != s.base {
		if head, err = in.Repo.Resolve(ctx, name); err != nil {
			return "", err
		}
	}
	if s.head != "" {
		if in.Head, err = in.Repo.Tree(ctx, head); err != nil {
			return "", err
		}
	}
	if base == "" {
		return "", nil
	}
	return base, s.openBase(ctx, in, base, head)
}

func (s span) openBase(ctx context.Context, in *check.Input, base, head string) (err error) {
	if base == head {
		in.Base, err = in.Repo.Tree(ctx, base)
		return err
	}
	mergeBase, err := in.Repo.MergeBase(ctx, base, head)
	if err != nil {
		return err
	}
	// An ancestor of the head is its only merge base.
	if mergeBase != base {
		if crossed, err := in.Repo.CrissCrossed(ctx, base, head); err != nil {
			return err
		} else if crossed {
			return fmt.Errorf("the head has several merge bases with %[1]s, so no one diff shows all that merging would change; merge %[1]s into it first", s.base)
		}
	}
	return in.CompareWith(ctx, mergeBase, head)
}

// basePolicy is the policy at the tip of --base.
func basePolicy(ctx context.Context, in *check.Input, base string) (policy.Policy, error) {
	if in.Base.Commit == base {
		return policy.Load(in.Base)
	}
	return policy.At(ctx, in.Repo, base)
}

// localPolicy is the policy at the tip of --base or, with no base or none there, the working tree's.
func localPolicy(ctx context.Context, in *check.Input, base string) (policy.Policy, error) {
	if base != "" {
		if found, err := basePolicy(ctx, in, base); err != nil || found.Hash != "" {
			return found, err
		}
	}
	if in.Head.WorkDir != "" {
		return policy.Load(in.Head)
	}
	working, err := in.Repo.WorkingTree(ctx)
	if err != nil {
		return policy.Policy{}, err
	}
	defer working.Close()
	return policy.Load(working)
}
