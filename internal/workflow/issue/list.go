package issue

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/uptrace/bun"

	"assay/internal/engine/anchor"
	"assay/models"
)

// The sizes of a page.
const (
	DefaultPerPage = 50
	maxPerPage     = 200
	maxPage        = 1_000_000
)

// Filter narrows a list. Each field but Repo is optional.
type Filter struct {
	Repo string
	// State is open, which is the default, closed or all.
	State string
	// Query is words of the title, body or comments, or an issue's number.
	Query string
	// Labels must all be there.
	Labels []string
	// Assignee and Author are names of accounts. The Assignee "-" is nobody.
	Assignee, Author string
	// Anchor is a folder, file or symbol, and finds what is anchored in it too. Commit is the start of an id.
	Anchor, Commit string
	Dangling       bool
	// Sort is newest, which is the default, oldest or updated.
	Sort          string
	Page, PerPage int
}

var orders = map[string]string{"newest": "issue.number DESC", "oldest": "issue.number", "updated": "issue.updated_at DESC, issue.number DESC"}

func (f *Filter) clean() (err error) {
	f.State, f.Query = cmp.Or(strings.ToLower(f.State), string(models.IssueOpen)), strings.TrimSpace(f.Query)
	f.Page, f.PerPage = cmp.Or(f.Page, 1), cmp.Or(f.PerPage, DefaultPerPage)
	switch {
	case f.State != "all" && f.State != string(models.IssueOpen) && f.State != string(models.IssueClosed):
		return models.Errorf(models.Invalid, "The state must be open, closed or all.")
	case f.Sort != "" && orders[f.Sort] == "":
		return models.Errorf(models.Invalid, "The sort must be newest, oldest or updated.")
	case f.Page < 1 || f.Page > maxPage || f.PerPage < 1 || f.PerPage > maxPerPage:
		return models.Errorf(models.Invalid, "Pages count from 1, and hold from 1 to %d issues.", maxPerPage)
	}
	if cleaned, err := anchor.Parse(f.Anchor); err == nil {
		f.Anchor = cleaned
	}
	f.Labels, err = cleanLabels(f.Labels)
	return cmp.Or(err, models.CheckLine("search", f.Query), models.CheckLine("assignee", f.Assignee), models.CheckLine("author", f.Author),
		models.CheckLine("anchor", f.Anchor), models.CheckLine("commit", f.Commit))
}

// apply narrows by all but the state.
func (f *Filter) apply(query *bun.SelectQuery, of *models.Repo) *bun.SelectQuery {
	having := func(kind, condition string, args ...any) {
		query.Where("issue.id IN (?)", termsOf(query.DB(), kind).Column("issue_id").Where(condition, args...))
	}
	for _, label := range f.Labels {
		having(labelTerm, "lower(value) = lower(?)", label)
	}
	if under := strings.TrimSuffix(f.Anchor, "/"); under != "" {
		having(anchorTerm, "substr(value, 1, ?) IN (?, ?, ?, ?)", utf8.RuneCountInString(under)+1, under, under+"/", under+":", under+".")
	}
	if f.Commit != "" {
		having(commitTerm, "substr(value, 1, ?) = lower(?)", len(f.Commit), f.Commit)
	}
	if f.Assignee != "" {
		query.Where("lower(issue.assignee) = lower(?)", strings.TrimLeft(f.Assignee, "-@"))
	}
	if f.Author != "" {
		query.Where("issue.opener_id IN (SELECT id FROM accounts WHERE lower(name) = lower(?))", f.Author)
	}
	if f.Dangling {
		query.Where("issue.dangling != '[]'")
	}
	if f.Query != "" {
		matching(query, f.Query, f.number(of))
	}
	return query
}

// number reads a query such as "12", "#12" or "A-12", and is zero for any other.
func (f *Filter) number(of *models.Repo) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(f.Query), strings.TrimSuffix(of.IssueKey(0), "0")))
	return number
}

// List gives a page of a repo's issues.
func (s *Service) List(ctx context.Context, actor *models.Account, filter Filter) (*models.IssuePage, error) {
	at, err := s.fetched(ctx, actor, filter.Repo, models.Viewer)
	if err := cmp.Or(err, filter.clean()); err != nil {
		return nil, err
	}
	page := &models.IssuePage{Page: filter.Page}
	return page, s.DB.Snapshot(ctx, func(db bun.IDB) error {
		counting := db.NewSelect().Model((*models.Issue)(nil)).Where("issue.repo_id = ?", at.repo.ID).
			ColumnExpr("count(*) FILTER (WHERE state = 'open'), count(*) FILTER (WHERE state = 'closed')")
		if err := filter.apply(counting, at.repo).Scan(ctx, &page.Open, &page.Closed); err != nil {
			return err
		}
		page.Total = map[string]int{"open": page.Open, "closed": page.Closed, "all": page.Open + page.Closed}[filter.State]
		page.Pages = max(1, (page.Total+filter.PerPage-1)/filter.PerPage)
		if page.Labels, err = usedTerms(ctx, db, at.repo, labelTerm); err != nil {
			return err
		}
		page.Issues, err = load(ctx, db, at.repo, func(query *bun.SelectQuery) *bun.SelectQuery {
			if filter.State != "all" {
				query.Where("issue.state = ?", filter.State)
			}
			if filter.Sort == "" {
				titlesFirst(query, filter.Query, filter.number(at.repo))
			}
			return filter.apply(query, at.repo).OrderExpr(orders[cmp.Or(filter.Sort, "newest")]).
				Limit(int64(filter.PerPage)).Offset(int64((filter.Page - 1) * filter.PerPage))
		})
		return err
	})
}
