package forge

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/uptrace/bun"

	remote "assay/internal/engine/forge"
	"assay/internal/storage/database"
	"assay/internal/workflow/change"
	"assay/models"
)

const maxTitle = 255

// loadPull gives a pull request's record, which is blank for a new one, and the change that follows it, or nil.
func loadPull(ctx context.Context, db bun.IDB, repoID, number int64) (*models.Pull, *models.Change, error) {
	stored, follower := &models.Pull{RepoID: repoID, Number: int(number)}, &models.Change{}
	err := db.NewSelect().Model(stored).WherePK().Scan(ctx)
	if err == nil {
		err = change.Select(db, follower).Where("change.id = ?", stored.ChangeID).Scan(ctx)
	}
	if errors.Is(err, sql.ErrNoRows) || err == nil && !follows(follower, stored) {
		return stored, nil, nil
	}
	return stored, follower, err
}

func follows(of *models.Change, pull *models.Pull) bool {
	return of.ID == pull.ChangeID && of.Pull != nil && of.Pull.Number == pull.Number
}

// follow gives an open pull request a change with its target and title. A refusal becomes the pull request's status.
func (s *Service) follow(ctx context.Context, from *connection, pull remote.Pull) error {
	stored, follower, err := loadPull(ctx, s.DB.Read, from.RepoID, pull.Number)
	if err != nil {
		return err
	}
	before := *stored
	stored.Head, stored.Target, stored.IsOpen, stored.Settled, stored.Problem = pull.Head, line(pull.BaseBranch, models.MaxLine), true, false, ""
	switch {
	case follower == nil || follower.State == models.ChangeClosed || follower.State == models.ChangeMerged && follower.Revision.Head != pull.Head:
		err = s.adopt(ctx, from, pull, stored)
	case follower.State != models.ChangeOpen:
	case follower.Target != pull.BaseBranch:
		err = s.Changes.RetargetWithPull(ctx, follower, pull.BaseBranch)
	case follower.Title != line(pull.Title, maxTitle) && line(pull.Title, maxTitle) != "":
		follower.Title = line(pull.Title, maxTitle)
		err = s.DB.Write(ctx, func(tx *database.Tx) error { return tx.Update(ctx, follower, "title") })
	}
	if models.KindOf(err) != "" {
		stored.Problem, err = line(err.Error(), models.MaxLine), nil
	} else if err != nil {
		stored.Problem = "Assay could not read this pull request, and will try again."
	}
	if *stored == before {
		return err
	}
	return errors.Join(err, s.DB.Write(ctx, func(tx *database.Tx) error { return savePull(ctx, tx, stored) }))
}

// savePull leaves the comment's columns to the publisher.
func savePull(ctx context.Context, tx *database.Tx, pull *models.Pull) error {
	_, err := tx.NewInsert().Model(pull).On("CONFLICT (repo_id, number) DO UPDATE").
		Set("change_id = EXCLUDED.change_id, head = EXCLUDED.head, target = EXCLUDED.target").
		Set("is_open = EXCLUDED.is_open, problem = EXCLUDED.problem, settled = EXCLUDED.settled").Exec(ctx)
	return err
}

func (s *Service) adopt(ctx context.Context, from *connection, pull remote.Pull, stored *models.Pull) error {
	opener, err := s.opener(ctx, from.RepoID, pull.Author.Login)
	if err != nil {
		return err
	}
	in := change.PullInput{
		Link:  models.PullLink{Number: stored.Number, URL: line(pull.URL, models.MaxLine), Author: line(pull.Author.Login, maxTitle)},
		Title: line(pull.Title, maxTitle), Branch: pull.HeadBranch, Target: pull.BaseBranch,
	}
	if pull.Fork {
		in.ForkRef = remote.Kind(from.Kind).PullRef(pull.Number)
	}
	linked := *stored
	in.Linked = func(tx *database.Tx, to *models.Change) error {
		var authors []*models.PullAuthor
		if err := tx.NewSelect().Model(&authors).Where("repo_id = ? AND number = ?", from.RepoID, stored.Number).Scan(ctx); err != nil {
			return err
		}
		authors = append(authors, &models.PullAuthor{RepoID: from.RepoID, Number: stored.Number, Login: cleanLogin(pull.Author.Login)})
		for _, author := range authors {
			author.ChangeID = to.ID
		}
		if err := addAuthors(ctx, tx, authors...); err != nil {
			return err
		}
		linked.ChangeID = to.ID
		return savePull(ctx, tx, &linked)
	}
	if err = s.Changes.Adopt(ctx, opener, from.Repo, in); err == nil {
		*stored = linked
	}
	return err
}

// line makes any text one line of at most so many bytes.
func line(text string, limit int) string {
	return strings.TrimSpace(models.Truncate(models.OneLine(text), limit))
}
