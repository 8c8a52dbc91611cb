// Package merge owns landing a change on its target: making the commit, auditing it, pushing it and settling the outcome.
package merge

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/internal/storage/database"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/models"
)

// Service holds the operations on merges.
type Service struct {
	DB      *database.DB
	Repos   *repo.Service
	Changes *change.Service
	Forge   Forge
}

// Input asks to merge the revision that was seen.
type Input struct {
	Change   models.ChangeRef   `json:"-"`
	Revision int64              `json:"revision" doc:"The id of the revision to merge"`
	Method   models.MergeMethod `json:"method,omitempty" doc:"merge, the default, or squash"`
}

func (in *Input) clean() error {
	in.Method = cmp.Or(models.MergeMethod(strings.ToLower(strings.TrimSpace(string(in.Method)))), models.MergeCommit)
	switch {
	case in.Revision <= 0:
		return models.Errorf(models.Invalid, "Say which revision to merge: send its id as revision.")
	case in.Method != models.MergeCommit && in.Method != models.MergeSquash:
		return models.Errorf(models.Invalid, "%q is not a method. Choose merge or squash.", in.Method)
	}
	return nil
}

// Start fetches the repo, makes the commit and queues the rest. A refusal, a conflict too, stores nothing.
func (s *Service) Start(ctx context.Context, actor *models.Account, in Input) (*models.Merge, error) {
	if _, err := change.Find(ctx, s.DB.Read, actor, in.Change, models.Author); err != nil {
		return nil, err
	}
	if err := in.clean(); err != nil {
		return nil, err
	}
	if _, err := s.Changes.Sync(ctx, actor, in.Change.Repo); err != nil {
		return nil, err
	}
	var seen *review.Standing
	err := s.DB.Snapshot(ctx, func(db bun.IDB) (err error) {
		seen, err = passedGate(ctx, db, actor, in.Change, in.Revision)
		return err
	})
	if err != nil {
		return nil, err
	}
	merge := &models.Merge{
		ChangeID: seen.Change.ID, RevisionID: in.Revision, AccountID: actor.ID, Account: actor,
		Method: in.Method, Target: seen.Change.Target, Onto: seen.Change.Rules.Commit,
	}
	if merge.Result, err = s.commit(ctx, seen.Change, merge); err != nil {
		return nil, err
	}
	if err := s.requireNoUnseenDrift(ctx, seen, merge); err != nil {
		return nil, err
	}
	return merge, s.DB.Write(ctx, func(tx *database.Tx) error { return queue(ctx, tx, in.Change, merge) })
}

// List gives a change's merges, oldest first.
func (s *Service) List(ctx context.Context, actor *models.Account, ref models.ChangeRef) (merges []*models.Merge, err error) {
	found, err := change.Find(ctx, s.DB.Read, actor, ref, models.Viewer)
	if err != nil {
		return nil, err
	}
	err = s.DB.Read.NewSelect().Model(&merges).Relation("Account").Where("change_id = ?", found.ID).OrderExpr("?TableAlias.id").Scan(ctx)
	return merges, err
}

// passedGate refuses all but the newest revision of an open change whose gate is satisfied.
func passedGate(ctx context.Context, db bun.IDB, actor *models.Account, ref models.ChangeRef, revisionID int64) (*review.Standing, error) {
	found, err := change.Find(ctx, db, actor, ref, models.Author)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(found.RequireCurrent(revisionID), found.RequireCommitted()); err != nil {
		return nil, err
	}
	standing, err := review.StandingOf(ctx, db, found)
	if err == nil && !standing.Gate.Satisfied {
		return nil, models.Errorf(models.Conflict, "The gate is not satisfied. %s", lacking(standing.Gate.Requirements))
	}
	return standing, err
}

// lacking names each requirement that is not met, with its reason.
func lacking(requirements []gate.Requirement) string {
	var reasons []string
	for _, requirement := range requirements {
		if requirement.State != gate.Met {
			reasons = append(reasons, requirement.Name+": "+strings.TrimSuffix(requirement.Reason, ".")+".")
		}
	}
	return strings.Join(reasons, " ")
}

// stillReady checks the gate again, and that the target was last seen where the merge's commit expects it.
func stillReady(ctx context.Context, tx *database.Tx, ref models.ChangeRef, merge *models.Merge) (*review.Standing, error) {
	standing, err := passedGate(ctx, tx, merge.Account, ref, merge.RevisionID)
	if err == nil && (standing.Change.Target != merge.Target || standing.Change.Rules.Commit != merge.Onto) {
		return nil, targetMoved(merge)
	}
	return standing, err
}

func targetMoved(merge *models.Merge) error {
	return models.Errorf(models.Stale, "%s has moved, so nothing was pushed. Merge again, to audit the result on its new tip.", merge.Target)
}

func queue(ctx context.Context, tx *database.Tx, ref models.ChangeRef, merge *models.Merge) error {
	standing, err := stillReady(ctx, tx, ref, merge)
	if err != nil {
		return err
	}
	found := standing.Change
	busy, err := tx.NewSelect().Model((*models.Merge)(nil)).Where("change_id = ? AND state = ?", found.ID, models.MergeAuditing).Exists(ctx)
	if err != nil {
		return err
	}
	if busy {
		return models.Errorf(models.Conflict, "A merge of change #%d is under way. Wait for it, or cancel its run.", found.Number)
	}
	switch {
	case merge.Onto == found.Revision.MergeBase:
		err = beginPush(ctx, tx, found, merge)
	case found.Pull != nil:
		err = auditOnce(ctx, tx, standing, merge)
	default:
		err = beginAudit(ctx, tx, standing, merge)
	}
	if err != nil {
		return err
	}
	merge.CreatedAt = tx.Now
	text := fmt.Sprintf("asked to %s revision %d into %s", merge.Method, found.Revision.Number, merge.Target)
	if err := tx.Insert(ctx, merge, merge.Account.Event(tx.Now, "merge.requested", text).InChange(found)); err != nil {
		return err
	}
	return tx.Enqueue(ctx, models.MergeJob{MergeID: merge.ID})
}

// beginPush belongs in the transaction that checked the gate. From then on the change takes no verdict.
func beginPush(ctx context.Context, tx *database.Tx, of *models.Change, merge *models.Merge) error {
	of.State, merge.State = models.ChangeMerging, models.MergePushing
	return tx.Update(ctx, of, "state")
}

// beginAudit queues a run with a change and no revision, which neither the gate nor the target's history reads.
func beginAudit(ctx context.Context, tx *database.Tx, standing *review.Standing, merge *models.Merge) error {
	of := standing.Change
	run := &models.Run{
		RepoID: of.RepoID, ChangeID: of.ID, Branch: of.Branch, Head: merge.Result, Base: merge.Onto, MoveOnly: of.MoveOnly,
		Title: fmt.Sprintf("%s, merged into %s", of.Title, merge.Target), PolicyCommit: of.Rules.Commit, PolicyHash: of.Rules.Hash,
	}
	if standing.Acceptance != nil {
		run.PolicyCommit, run.PolicyHash, run.Proposed = standing.Run.PolicyCommit, standing.Run.PolicyHash, true
	}
	err := change.QueueRun(ctx, tx, run)
	merge.State, merge.RunID = models.MergeAuditing, run.ID
	return err
}
