package change

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/gate"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/models"
)

// fetched is a mirror just after a fetch, while its repo is locked.
type fetched struct {
	mirror   *git.Repo
	branches map[string]string
	forks    map[string]string     // by ref
	rules    map[string]gate.Rules // by commit
	// snapshot is set when uncommitted work stands in for a branch, which is really at branchHead.
	snapshot   bool
	branchHead string
}

// rulesAt reads a commit's policy. One that is not valid gives the default rules; its run then fails and says why.
func (f *fetched) rulesAt(ctx context.Context, commit string) (gate.Rules, error) {
	if known, found := f.rules[commit]; found {
		return known, nil
	}
	read, err := policy.At(ctx, f.mirror, commit)
	if ctx.Err() != nil {
		return gate.Rules{}, ctx.Err()
	}
	rules := gate.Rules{Commit: commit, Hash: read.Hash, Gate: read.Gate}
	if err != nil {
		rules.Gate = policy.Default().Gate
		if rules.Hash == "" {
			rules.Hash = "unreadable at " + commit
		}
	}
	f.rules[commit] = rules
	return rules, nil
}

// observation is what git says about a change's two branches now.
type observation struct {
	// problem says why there is nothing to review. The other fields are then empty.
	problem string
	// contained is a branch whose every commit the target has.
	contained bool
	rules     gate.Rules
	// revision is nil when the newest one still holds.
	revision *models.Revision
	authors  []git.Person
	title    string
	// proposed is the head's own policy, when the change edits it.
	proposed *gate.Rules
}

func (s *Service) observe(ctx context.Context, source *fetched, change *models.Change) (seen observation, err error) {
	source = source.seenBy(change)
	if change.Revision != nil {
		// Another process may have recorded it, and the source may not have it.
		if _, err := s.Restore(ctx, source.mirror, change.RepoID, change.Revision.Head); err != nil {
			return seen, err
		}
	}
	head, tip := source.branches[change.Branch], source.branches[change.Target]
	if tip == "" {
		return observation{problem: fmt.Sprintf("The source has no target branch named %q. Check the name, or push it.", change.Target)}, nil
	}
	if head == "" {
		return missingBranch(ctx, source, change, tip), nil
	}
	mergeBase, err := source.mirror.MergeBase(ctx, tip, head)
	switch {
	case errors.Is(err, git.ErrUnrelated):
		return observation{problem: fmt.Sprintf("%s and %s have unrelated histories: they share no commit. "+
			"Start the branch from its target or, if the source is a shallow clone, fetch the rest of its history.",
			change.Branch, change.Target)}, nil
	case err != nil:
		return seen, err
	case mergeBase == head:
		return nothingNew(ctx, source, change, tip), nil
	}
	switch crossed, err := source.mirror.CrissCrossed(ctx, tip, head); {
	case err != nil:
		return seen, err
	case crossed:
		return observation{problem: fmt.Sprintf("%[1]s and %[2]s have several merge bases, so no one diff shows all that merging would change. "+
			"Merge %[2]s into %[1]s, or rebase it.", change.Branch, change.Target)}, nil
	}
	if seen.rules, err = source.rulesAt(ctx, tip); err != nil {
		return seen, err
	}
	newest := change.Revision
	if newest == nil || newest.Head != head || newest.MergeBase != mergeBase || newest.Snapshot != source.snapshot {
		newest = &models.Revision{Head: head, MergeBase: mergeBase, Target: change.Target, Snapshot: source.snapshot, BranchHead: source.branchHead}
		if err := s.describe(ctx, source.mirror, newest, &seen); errors.Is(err, errUnreadable) && ctx.Err() == nil {
			return observation{problem: models.Storable(err.Error())}, nil
		} else if err != nil {
			return seen, err
		}
		if err := s.compareWithEarlier(ctx, source.mirror, change, &seen); err != nil {
			return seen, err
		}
	}
	if slices.ContainsFunc(newest.Protected, func(file gate.File) bool { return file.Path == policy.Path }) {
		proposed, err := source.rulesAt(ctx, head)
		seen.proposed = &proposed
		return seen, err
	}
	return seen, nil
}

// landed reports whether the target has the change's newest revision.
func landed(ctx context.Context, source *fetched, change *models.Change, tip string) bool {
	if change.Revision == nil {
		return false
	}
	common, err := source.mirror.MergeBase(ctx, tip, change.Revision.Head)
	return err == nil && common == change.Revision.Head
}

func missingBranch(ctx context.Context, source *fetched, change *models.Change, tip string) observation {
	if landed(ctx, source, change, tip) {
		return observation{contained: true}
	}
	return observation{problem: fmt.Sprintf("The source has no branch named %q. Check the name, or push it.", change.Branch)}
}

func nothingNew(ctx context.Context, source *fetched, change *models.Change, tip string) observation {
	if change.Revision == nil || landed(ctx, source, change, tip) {
		return observation{contained: true}
	}
	return observation{problem: fmt.Sprintf("%s no longer has a commit that %s lacks. Push to it, or close the change.", change.Branch, change.Target)}
}

var errUnreadable = errors.New("the branch cannot be read")

// describe completes a new revision, and keeps its commits both in the mirror and among the blobs.
func (s *Service) describe(ctx context.Context, mirror *git.Repo, revision *models.Revision, seen *observation) error {
	base, head, err := openTrees(ctx, mirror, revision)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnreadable, err)
	}
	defer base.Close()
	defer head.Close()
	revision.Tree, revision.Protected = head.ID, gate.ProtectedEdits(base, head)
	revision.Edited = gate.EditedPaths(base, head)

	commits, err := mirror.Commits(ctx, revision.MergeBase, revision.Head)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		seen.authors = withAuthors(seen.authors, authorsOf(commit)...)
	}
	seen.title = titleOf(commits[0])
	if err := identify(revision, commits, base, head); err != nil {
		return err
	}

	if err := setPin(ctx, mirror, revision.Head); err != nil {
		return err
	}
	bundle, err := mirror.Bundle(ctx, pin(revision.Head), revision.MergeBase)
	if err != nil {
		return err
	}
	revision.Bundle, err = s.Blobs.Put(ctx, bundle)
	seen.revision = revision
	return err
}

func titleOf(commit git.Commit) string {
	const maxTitle = 200
	subject := commit.Subject()
	return models.Storable(subject[:min(len(subject), maxTitle)])
}
