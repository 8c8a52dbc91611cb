// Package review owns verdicts, and works out where each change stands: its gate, and whose turn it is.
package review

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"assay/internal/storage/database"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/models"
)

const pageSize = 100

// Service holds the operations of review.
type Service struct {
	DB      *database.DB
	Changes *change.Service
}

// Overview is a change with its whole history.
type Overview struct {
	*Standing
	// Revisions, Runs and Events are oldest first. The runs carry no findings or detail: audit.Service.Get has those.
	Revisions []*models.Revision
	Runs      []*models.Run
	Events    []*models.Event
}

// Get gives one change, as of one moment. It reads code only for a binding that the newest revision has not been compared with.
func (s *Service) Get(ctx context.Context, actor *models.Account, ref models.ChangeRef) (*Overview, error) {
	overview, err := s.overview(ctx, actor, ref)
	if err != nil || !slices.ContainsFunc(overview.Touched, func(t *models.TouchedBinding) bool { return !t.Compared }) {
		return overview, err
	}
	s.Changes.TryCompareBound(ctx, actor, ref)
	return s.overview(ctx, actor, ref)
}

func (s *Service) overview(ctx context.Context, actor *models.Account, ref models.ChangeRef) (*Overview, error) {
	overview := &Overview{}
	err := s.DB.Snapshot(ctx, func(db bun.IDB) error {
		found, err := change.Find(ctx, db, actor, ref, models.Viewer)
		if err != nil {
			return err
		}
		if overview.Standing, err = StandingOf(ctx, db, found); err != nil {
			return err
		}
		for _, query := range []*bun.SelectQuery{
			db.NewSelect().Model(&overview.Revisions),
			audit.WithSummaries(db.NewSelect().Model(&overview.Runs)),
			db.NewSelect().Model(&overview.Events).Relation("Account"),
		} {
			if err := query.Where("?TableAlias.change_id = ?", found.ID).OrderExpr("?TableAlias.id").Scan(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	return overview, err
}

// ListInput chooses a page of a repo's changes.
type ListInput struct {
	Repo string
	// State is open, merged, closed or all. Empty means all.
	State models.ChangeState
	// Before is the Next of an earlier page.
	Before int
}

// Page is some of a repo's changes, newest first.
type Page struct {
	Changes []*Standing
	// Next is zero on the last page.
	Next int
}

// List gives a repo's changes with their gates.
func (s *Service) List(ctx context.Context, actor *models.Account, in ListInput) (page Page, err error) {
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		found, err := repo.Find(ctx, db, actor, in.Repo, models.Viewer)
		if err != nil {
			return err
		}
		var changes []*models.Change
		query := change.Select(db, &changes).Where("change.repo_id = ?", found.ID).Order("change.number DESC").Limit(pageSize + 1)
		switch in.State {
		case "", "all":
		case models.ChangeOpen:
			query.Where("change.state IN (?, ?)", models.ChangeOpen, models.ChangeMerging)
		case models.ChangeMerged, models.ChangeClosed:
			query.Where("change.state = ?", in.State)
		default:
			return models.Errorf(models.Invalid, "%q is not a state. Choose open, merged, closed or all.", in.State)
		}
		if in.Before > 0 {
			query.Where("change.number < ?", in.Before)
		}
		if err := query.Scan(ctx); err != nil {
			return err
		}
		if len(changes) > pageSize {
			changes, page.Next = changes[:pageSize], changes[pageSize-1].Number
		}
		page.Changes, err = StandingsOf(ctx, db, changes)
		return err
	})
	return page, err
}
