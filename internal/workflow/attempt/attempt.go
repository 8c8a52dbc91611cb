// Package attempt owns a repo's journal: the record of each attempt, what it teaches, and the search for similar ones.
package attempt

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/storage/blob"
	"assay/internal/storage/database"
	"assay/internal/workflow/issue"
	"assay/internal/workflow/panel"
	"assay/internal/workflow/repo"
	"assay/models"
)

// The sizes of a page of the journal.
const (
	DefaultLimit = 20
	maxLimit     = 100
)

// Service holds the operations on the journal. A viewer may read it, and an author may add to it.
type Service struct {
	DB     *database.DB
	Blobs  *blob.Store
	Issues *issue.Service
	Panel  *panel.Service
}

// Get reads one entry, with its diff.
func (s *Service) Get(ctx context.Context, actor *models.Account, repoName string, id int64) (*models.Attempt, error) {
	of, err := repo.Find(ctx, s.DB.Read, actor, repoName, models.Viewer)
	if err != nil {
		return nil, err
	}
	entry := &models.Attempt{}
	if err := selectEntries(s.DB.Read, entry, of.ID).Where("attempt.id = ?", id).Scan(ctx); err != nil {
		return nil, models.OrNotFound(err, "The journal of %s has no attempt %d.", of.Name, id)
	}
	return entry, s.loadDiff(ctx, entry)
}

func (s *Service) loadDiff(ctx context.Context, entry *models.Attempt) error {
	if entry.DiffBlob == "" {
		return nil
	}
	diff, err := s.Blobs.Get(ctx, entry.DiffBlob)
	entry.Diff = models.Storable(string(diff))
	return err
}

// ListInput picks a page of the journal. All but Repo are optional.
type ListInput struct {
	Repo, Outcome, File string
	// Before is the previous page's Next.
	Before int64
	Limit  int
}

// List gives a page of the journal, last recorded first.
func (s *Service) List(ctx context.Context, actor *models.Account, in ListInput) (*models.AttemptPage, error) {
	of, err := repo.Find(ctx, s.DB.Read, actor, in.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	outcome, limit, err := narrowing(in.Outcome, cmp.Or(in.Limit, DefaultLimit))
	if err != nil {
		return nil, err
	}
	page := &models.AttemptPage{Attempts: []*models.Attempt{}}
	query := selectEntries(s.DB.Read, &page.Attempts, of.ID).Order("attempt.id DESC").Limit(int64(limit) + 1)
	if outcome != "" {
		query.Where("attempt.outcome = ?", outcome)
	}
	if file := cleanPath(in.File); file != "" {
		query.Where("attempt.id IN (SELECT attempt_id FROM attempt_files WHERE repo_id = ? AND path = ?)", of.ID, file)
	}
	if in.Before > 0 {
		query.Where("attempt.id < ?", in.Before)
	}
	if err := query.Scan(ctx); err != nil {
		return nil, err
	}
	if len(page.Attempts) > limit {
		page.Attempts, page.Next = page.Attempts[:limit], page.Attempts[limit-1].ID
	}
	return page, nil
}

func selectEntries(db bun.IDB, into any, repoID int64) *bun.SelectQuery {
	return db.NewSelect().Model(into).Relation("Account").Where("attempt.repo_id = ?", repoID)
}

// inOrder loads the entries that have these ids.
func inOrder(ctx context.Context, db bun.IDB, repoID int64, ids []int64) ([]*models.Attempt, error) {
	entries := []*models.Attempt{}
	if len(ids) == 0 {
		return entries, nil
	}
	err := selectEntries(db, &entries, repoID).Where("attempt.id IN (?)", bun.List(ids)).Scan(ctx)
	slices.SortFunc(entries, func(a, b *models.Attempt) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return entries, err
}

// narrowing checks a filter. An empty outcome keeps all.
func narrowing(typed string, limit int) (outcome models.AttemptOutcome, _ int, err error) {
	if limit < 1 || limit > maxLimit {
		return "", 0, models.Errorf(models.Invalid, "The limit must be from 1 to %d.", maxLimit)
	}
	if strings.TrimSpace(typed) != "" {
		outcome, err = parseOutcome(typed)
	}
	return outcome, limit, err
}

func parseOutcome(typed string) (models.AttemptOutcome, error) {
	outcome := models.AttemptOutcome(strings.ToLower(strings.TrimSpace(typed)))
	if !slices.Contains(models.AttemptOutcomes(), outcome) {
		return "", models.Errorf(models.Invalid, "%.40q is not an outcome. Choose success, failure or rollback.", typed)
	}
	return outcome, nil
}

func cleanPath(typed string) string {
	if strings.TrimSpace(typed) == "" {
		return ""
	}
	return path.Clean(models.Storable(typed))
}
