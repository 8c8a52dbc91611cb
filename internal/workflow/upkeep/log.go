package upkeep

import (
	"context"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/workflow/account"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/repo"
	"assay/models"
)

const pageSize = 50

// LogFilter narrows the audit log. Each field is optional.
type LogFilter struct {
	Account string `query:"account"`
	Repo    string `query:"repo"`
	Kind    string `query:"kind" doc:"A kind, such as token.created, or its first word"`
	From    string `query:"from" doc:"The first day, as 2026-01-31, in UTC"`
	To      string `query:"to" doc:"The last day"`
	Before  int64  `query:"before" doc:"The next of an earlier page"`
}

// LogPage is a part of the audit log, newest first.
type LogPage struct {
	Entries []models.LogEntry `json:"entries"`
	Next    int64             `json:"next" doc:"The before of the following page, or 0 on the last"`
}

// Log tells an admin who did what, and when.
func (s *Service) Log(ctx context.Context, actor *models.Account, filter LogFilter) (LogPage, error) {
	page := LogPage{Entries: []models.LogEntry{}}
	if err := actor.Require(models.Admin); err != nil {
		return page, err
	}
	query := s.DB.Read.NewSelect().TableExpr("events e").Order("e.id DESC").Limit(pageSize + 1).
		ColumnExpr("e.id, e.created_at, e.kind, e.text, a.name AS account, r.name AS repo, c.number AS change").
		Join("LEFT JOIN accounts a ON a.id = e.account_id").Join("LEFT JOIN repos r ON r.id = e.repo_id").
		Join("LEFT JOIN changes c ON c.id = e.change_id")
	if name := strings.TrimSpace(filter.Account); name != "" {
		found, err := account.Find(ctx, s.DB.Read, name)
		if err != nil {
			return page, err
		}
		query.Where("e.account_id = ?", found.ID)
	}
	if name := strings.TrimSpace(filter.Repo); name != "" {
		found, err := repo.Find(ctx, s.DB.Read, actor, name, models.Admin)
		if err != nil {
			return page, err
		}
		query.Where("e.repo_id = ?", found.ID)
	}
	if err := filter.narrow(query); err != nil {
		return page, err
	}
	if err := query.Scan(ctx, &page.Entries); err != nil {
		return page, err
	}
	if len(page.Entries) > pageSize {
		page.Entries, page.Next = page.Entries[:pageSize], page.Entries[pageSize-1].ID
	}
	return page, nil
}

func (f LogFilter) narrow(query *bun.SelectQuery) error {
	switch kind := models.Storable(strings.ToLower(strings.TrimSpace(f.Kind))); {
	case strings.Contains(kind, "."):
		query.Where("e.kind = ?", kind)
	case kind != "":
		query.Where("substr(e.kind, 1, ?) = ?", len(kind)+1, kind+".")
	}
	if f.Before > 0 {
		query.Where("e.id < ?", f.Before)
	}
	start, end, err := audit.ParseDays(f.From, f.To)
	if !start.IsZero() {
		query.Where("e.created_at >= ?", start)
	}
	if !end.IsZero() {
		query.Where("e.created_at < ?", end)
	}
	return err
}
