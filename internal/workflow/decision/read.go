package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"assay/models"
)

// The sizes of a page of decisions.
const (
	DefaultLimit = 50
	maxLimit     = 200
)

// Get gives a decision as it stands at the tip of the default branch.
func (s *Service) Get(ctx context.Context, actor *models.Account, ref Ref) (*models.Decision, error) {
	found, metrics, err := s.CatchUp(ctx, actor, ref.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, found.ID, ref.ID, metrics)
}

func (s *Service) read(ctx context.Context, repoID, id int64, metrics *models.SyncMetrics) (d *models.Decision, err error) {
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		if d, err = find(ctx, db, repoID, id); err != nil {
			return err
		}
		d.Sync = metrics
		return Fill(ctx, db, s.DB.Now(), d)
	})
	return d, err
}

// ListInput picks a page of a repo's decisions. Only Repo is needed.
type ListInput struct {
	Repo   string
	Status string
	// Before is the Next of the previous page.
	Before int64
	Limit  int
}

func (in ListInput) clean() (status models.DecisionStatus, limit int, err error) {
	status, limit = models.DecisionStatus(strings.ToLower(strings.TrimSpace(in.Status))), cmp.Or(in.Limit, DefaultLimit)
	if status != "" && !slices.Contains(models.DecisionStatuses(), status) {
		err = models.Errorf(models.Invalid, "%q is not a status. Choose proposal, gap, ungrounded, pending, reflected, drifted or superseded.", in.Status)
	} else if limit < 1 || limit > maxLimit {
		err = models.Errorf(models.Invalid, "The limit must be from 1 to %d.", maxLimit)
	}
	return status, limit, err
}

// Listing is a page of decisions, newest first.
type Listing struct {
	Decisions []*models.Decision `json:"decisions"`
	// Counts covers the whole repo.
	Counts map[models.DecisionStatus]int `json:"counts"`
	Next   int64                         `json:"next,omitempty" doc:"Send it as before, for the next page"`
	Sync   *models.SyncMetrics           `json:"sync_metrics"`
}

// List gives a page of decisions.
func (s *Service) List(ctx context.Context, actor *models.Account, in ListInput) (*Listing, error) {
	found, metrics, err := s.CatchUp(ctx, actor, in.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	status, limit, err := in.clean()
	if err != nil {
		return nil, err
	}
	page := &Listing{Decisions: []*models.Decision{}, Sync: metrics}
	return page, s.DB.Snapshot(ctx, func(db bun.IDB) (err error) {
		query := db.NewSelect().Model(&page.Decisions).Relation("Account").Where("decision.repo_id = ?", found.ID)
		if status != "" {
			query.Where("decision.status = ?", status)
		}
		if in.Before > 0 {
			query.Where("decision.id < ?", in.Before)
		}
		if err := query.Order("decision.id DESC").Limit(int64(limit) + 1).Scan(ctx); err != nil {
			return err
		}
		if len(page.Decisions) > limit {
			page.Decisions, page.Next = page.Decisions[:limit], page.Decisions[limit-1].ID
		}
		if page.Counts, err = countByStatus(ctx, db, found.ID); err != nil {
			return err
		}
		return Fill(ctx, db, s.DB.Now(), page.Decisions...)
	})
}

func countByStatus(ctx context.Context, db bun.IDB, repoID int64) (map[models.DecisionStatus]int, error) {
	var rows []struct {
		Status models.DecisionStatus
		Total  int
	}
	err := db.NewRaw("SELECT status, count(*) AS total FROM decisions WHERE repo_id = ? GROUP BY status", repoID).Scan(ctx, &rows)
	counts := map[models.DecisionStatus]int{}
	for _, row := range rows {
		counts[row.Status] = row.Total
	}
	return counts, err
}

// History is all that happened to a decision, oldest first.
type History struct {
	Events []*models.DecisionEvent `json:"events"`
	Sync   *models.SyncMetrics     `json:"sync_metrics"`
}

// History gives a decision's history, with every judgement, stale or not.
func (s *Service) History(ctx context.Context, actor *models.Account, ref Ref) (*History, error) {
	d, err := s.Get(ctx, actor, ref)
	if err != nil {
		return nil, err
	}
	if err := s.recordLapses(ctx, d); err != nil {
		return nil, err
	}
	history := &History{Events: []*models.DecisionEvent{}, Sync: d.Sync}
	return history, s.DB.Read.NewSelect().Model(&history.Events).Relation("Account").Relation("Judgement").
		Where("decision_event.decision_id = ?", d.ID).Order("decision_event.id").Scan(ctx)
}
