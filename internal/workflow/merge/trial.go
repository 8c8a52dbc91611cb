package merge

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/uptrace/bun"

	"assay/internal/engine/check"
	"assay/internal/engine/gate"
	"assay/internal/storage/database"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/change"
	"assay/internal/workflow/review"
	"assay/models"
)

// mergedResult names the requirement that Try answers.
const mergedResult = "merged-result"

// Try tells whether a change whose gate is satisfied could land on its target's tip, as last synced.
// When that takes a run of the merged result, it queues one.
func (s *Service) Try(ctx context.Context, seen *review.Standing) (gate.Requirement, error) {
	of := seen.Change
	answer := func(state gate.State, reason string) (gate.Requirement, error) {
		return gate.Requirement{Name: mergedResult, State: state, Reason: reason}, nil
	}
	if of.Rules.Commit == of.Revision.MergeBase {
		return answer(gate.Met, fmt.Sprintf("This revision builds on the tip of %s.", of.Target))
	}
	trial, run, err := latestTrial(ctx, s.DB.Read, seen)
	if err == nil && trial == nil {
		trial, err = s.beginTrial(ctx, seen)
	}
	switch {
	case err != nil:
		return gate.Requirement{}, err
	case trial.Problem != "":
		return answer(gate.Unmet, trial.Problem)
	case run == nil || run.State != models.RunDone:
		return answer(gate.Pending, fmt.Sprintf("%s has moved, so the merged result is being audited.", of.Target))
	case run.Status == models.Cancelled:
		return answer(gate.Unmet, fmt.Sprintf("Run %d, of the merged result, was stopped. Repeat the revision's run to try again.", run.ID))
	}
	if err = requirePassed(seen, run); err == nil {
		// Asked each time, since bindings and judgements come and go.
		err = s.requireNoUnseenDrift(ctx, seen, &models.Merge{Onto: trial.Onto, Result: run.Head})
	}
	if models.KindOf(err) == models.Conflict {
		return answer(gate.Unmet, err.Error())
	} else if err != nil {
		return gate.Requirement{}, err
	}
	return answer(gate.Met, fmt.Sprintf("Merged onto the tip of %s, it passed run %d.", of.Target, run.ID))
}

// latestTrial finds the trial of the revision, policy and tip that count now, with its run. Either may be nil.
func latestTrial(ctx context.Context, db bun.IDB, seen *review.Standing) (*models.Trial, *models.Run, error) {
	trial := &models.Trial{}
	err := db.NewSelect().Model(trial).Where("change_id = ? AND judged_run_id = ? AND onto = ?", seen.Change.ID, seen.Run.ID, seen.Change.Rules.Commit).
		Order("id DESC").Limit(1).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil, nil
	}
	if err != nil || trial.RunID == 0 {
		return trial, nil, err
	}
	run := &models.Run{ID: trial.RunID}
	if err := db.NewSelect().Model(run).WherePK().Scan(ctx); err != nil || run.State != models.RunDone {
		return trial, run, err
	}
	// Read again, since the results of a run are whole only once it is done.
	return trial, run, audit.WithSummaries(db.NewSelect().Model(run)).WherePK().Scan(ctx)
}

// trialMerge makes the commit that a plain merge would push.
func (s *Service) trialMerge(ctx context.Context, of *models.Change) (merge *models.Merge, err error) {
	for _, side := range []string{of.Rules.Commit, of.Revision.Head} {
		if _, err := s.Changes.MirrorWith(ctx, of.Repo, side); err != nil {
			return nil, err
		}
	}
	merge = &models.Merge{Account: models.Operator(), Method: models.MergeCommit, Target: of.Target, Onto: of.Rules.Commit}
	merge.Result, err = s.commit(ctx, of, merge)
	return merge, err
}

func (s *Service) beginTrial(ctx context.Context, seen *review.Standing) (*models.Trial, error) {
	of := seen.Change
	trial := &models.Trial{ChangeID: of.ID, JudgedRunID: seen.Run.ID, Onto: of.Rules.Commit}
	merge, err := s.trialMerge(ctx, of)
	if models.KindOf(err) == models.Conflict {
		trial.Problem = err.Error()
		return trial, s.DB.Write(ctx, func(tx *database.Tx) error { return tx.Insert(ctx, trial) })
	} else if err != nil {
		return nil, err
	}
	return trial, s.DB.Write(ctx, func(tx *database.Tx) error {
		current, err := change.Find(ctx, tx, models.Operator(), of.Ref(), models.Admin)
		if err != nil || current.RequireCurrent(of.RevisionID) != nil || current.Rules.Commit != merge.Onto {
			return err // whatever moved it on calls for another try
		}
		return auditOnce(ctx, tx, seen, merge)
	})
}

// auditOnce has a merge and the status of its pull request rest on one run, and repeats only one that did not pass.
func auditOnce(ctx context.Context, tx *database.Tx, seen *review.Standing, merge *models.Merge) error {
	_, run, err := latestTrial(ctx, tx, seen)
	if err != nil {
		return err
	}
	if run != nil && (run.State != models.RunDone || run.Status == check.Pass) {
		merge.State, merge.RunID = models.MergeAuditing, run.ID
		return nil
	}
	of := seen.Change
	if _, err := change.CancelRuns(ctx, tx, "The target moved on.", "change_id = ? AND revision_id IS NULL AND base != ?", of.ID, merge.Onto); err != nil {
		return err
	}
	if err := beginAudit(ctx, tx, seen, merge); err != nil {
		return err
	}
	return tx.Insert(ctx, &models.Trial{ChangeID: of.ID, JudgedRunID: seen.Run.ID, Onto: merge.Onto, RunID: merge.RunID})
}
