package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"assay/internal/storage/fulltext"
	"assay/models"
)

// SearchInput is a ListInput with words to look for.
type SearchInput struct {
	ListInput
	Query string
}

// Matches is a page of decisions, newest first.
type Matches struct {
	Decisions []*models.Decision  `json:"decisions"`
	Next      int64               `json:"next,omitempty" doc:"Send it as before, for the next page"`
	Sync      *models.SyncMetrics `json:"sync_metrics"`
}

// Search finds the decisions whose text or source holds every word, in any inflection or as the start of a longer word.
func (s *Service) Search(ctx context.Context, actor *models.Account, in SearchInput) (*Matches, error) {
	found, metrics, err := s.CatchUp(ctx, actor, in.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	status, limit, err := in.clean()
	if err := cmp.Or(models.CheckBody("search", in.Query), err); err != nil {
		return nil, err
	}
	page, words := &Matches{Decisions: []*models.Decision{}, Sync: metrics}, fulltext.All(in.Query)
	if words.Empty() {
		return page, nil
	}
	return page, s.DB.Snapshot(ctx, func(db bun.IDB) error {
		// The index gives this order unsorted, so a common word costs no more rows than one page.
		query := matching(db, found.ID, words.In("decision_search")).OrderExpr("decision_search.rowid DESC").Limit(int64(limit) + 1)
		if status != "" {
			// The plus keeps SQLite from asking the index of words for each id. This way it reads no row of another status.
			query.Where("+decision_search.rowid IN (SELECT id FROM decisions WHERE repo_id = ? AND status = ?)", found.ID, status)
		}
		if in.Before > 0 {
			query.Where("decision_search.rowid < ?", in.Before)
		}
		var ids []int64
		if err := query.Scan(ctx, &ids); err != nil {
			return err
		}
		if len(ids) > limit {
			ids, page.Next = ids[:limit], ids[limit-1]
		}
		if page.Decisions, err = inOrder(ctx, db, ids); err != nil {
			return err
		}
		return Fill(ctx, db, s.DB.Now(), page.Decisions...)
	})
}

// Browse is Search when there is a query, and List when there is none. Only List gives counts.
func (s *Service) Browse(ctx context.Context, actor *models.Account, in SearchInput) (*Listing, error) {
	if strings.TrimSpace(in.Query) == "" {
		return s.List(ctx, actor, in.ListInput)
	}
	found, err := s.Search(ctx, actor, in)
	if err != nil {
		return nil, err
	}
	return &Listing{Decisions: found.Decisions, Next: found.Next, Sync: found.Sync}, nil
}

// mostAbout ranks the decisions that are not superseded and whose text holds any of the words. They are not filled.
func mostAbout(ctx context.Context, db bun.IDB, repoID int64, words []string, limit int64) ([]*models.Decision, error) {
	var ids []int64
	if wanted := fulltext.AnyWhole(words); !wanted.Empty() {
		query := matching(db, repoID, wanted.In("decision_search.text")).Where("decisions.superseded_by IS NULL")
		if err := query.OrderExpr("?, decisions.id DESC", wanted.BestFirst("decision_search")).Limit(limit).Scan(ctx, &ids); err != nil {
			return nil, err
		}
	}
	return inOrder(ctx, db, ids)
}

// matching selects ids. CROSS JOIN makes SQLite start from the index of words.
func matching(db bun.IDB, repoID int64, match schema.QueryAppender) *bun.SelectQuery {
	return db.NewSelect().ColumnExpr("decisions.id").TableExpr("decision_search").Join("CROSS JOIN decisions").
		Where("? AND decisions.id = decision_search.rowid AND decisions.repo_id = ?", match, repoID)
}

func inOrder(ctx context.Context, db bun.IDB, ids []int64) ([]*models.Decision, error) {
	decisions := []*models.Decision{}
	if len(ids) == 0 {
		return decisions, nil
	}
	err := db.NewSelect().Model(&decisions).Relation("Account").Where("decision.id IN (?)", bun.List(ids)).Scan(ctx)
	slices.SortFunc(decisions, func(a, b *models.Decision) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return decisions, err
}
