// Package issue owns a repo's issues: their text and timeline, the code that they are anchored to, and the changes that close them.
package issue

import (
	"context"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/index"
	"assay/internal/engine/pattern"
	"assay/internal/storage/database"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/change"
	"assay/internal/workflow/code"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/models"
)

// Service holds the operations on issues. A viewer may read them, and an author may write.
type Service struct {
	DB      *database.DB
	Repos   *repo.Service
	Changes *change.Service
	Code    *code.Service
	Audits  *audit.Service
	Reviews *review.Service
	Index   *index.Cache
}

// Find loads an issue for an actor who needs this role in its repo.
func Find(ctx context.Context, db bun.IDB, actor *models.Account, ref models.IssueRef, role models.Role) (*models.Issue, error) {
	of, err := repo.Find(ctx, db, actor, ref.Repo, role)
	if err != nil {
		return nil, err
	}
	return numbered(ctx, db, of, ref.Number)
}

func numbered(ctx context.Context, db bun.IDB, of *models.Repo, number int) (*models.Issue, error) {
	found, err := load(ctx, db, of, func(query *bun.SelectQuery) *bun.SelectQuery { return query.Where("issue.number = ?", number) })
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, models.Errorf(models.NotFound, "%s has no issue %s.", of.Name, of.IssueKey(number))
	}
	return found[0], nil
}

type narrowing = func(*bun.SelectQuery) *bun.SelectQuery

func load(ctx context.Context, db bun.IDB, of *models.Repo, narrow narrowing) ([]*models.Issue, error) {
	issues := []*models.Issue{}
	err := db.NewSelect().Model(&issues).Relation("Opener").Where("issue.repo_id = ?", of.ID).Apply(narrow).Scan(ctx)
	for _, each := range issues {
		each.Repo, each.Key = of, of.IssueKey(each.Number)
	}
	return issues, err
}

// write changes one issue in a transaction, after the repo's issues have caught up.
func (s *Service) write(ctx context.Context, actor *models.Account, ref models.IssueRef, work func(*database.Tx, *models.Issue) error) (issue *models.Issue, err error) {
	if _, err := s.caughtUp(ctx, actor, ref.Repo, models.Author); err != nil {
		return nil, err
	}
	err = s.DB.Write(ctx, func(tx *database.Tx) error {
		if issue, err = Find(ctx, tx, actor, ref, models.Author); err != nil {
			return err
		}
		return work(tx, issue)
	})
	return issue, err
}

var prefixPattern = pattern.Lazy(`^(?:[A-Z][A-Z0-9]{0,9})?$`)

// SetPrefix has a repo's issues named as "A-12", and leaves "#12" to its forge. An empty prefix undoes that.
func (s *Service) SetPrefix(ctx context.Context, actor *models.Account, repoName, prefix string) (*models.Repo, error) {
	at, err := s.caughtUp(ctx, actor, repoName, models.Maintainer)
	if err != nil {
		return nil, err
	}
	at.repo.IssuePrefix = strings.ToUpper(strings.TrimSuffix(strings.TrimSpace(prefix), "-"))
	if !prefixPattern.MatchString(at.repo.IssuePrefix) {
		return nil, models.Errorf(models.Invalid, "A prefix is up to 10 letters and digits, starting with a letter: A names issues as A-12.")
	}
	return at.repo, s.DB.Write(ctx, func(tx *database.Tx) error {
		if err := tx.Update(ctx, at.repo, "issue_prefix"); err != nil {
			return err
		}
		return tx.Insert(ctx, actor.Event(tx.Now, "repo.issue_prefix", "had issues named as "+at.repo.IssueKey(12)).InRepo(at.repo.ID))
	})
}
