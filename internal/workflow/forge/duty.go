package forge

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/uptrace/bun"

	remote "assay/internal/engine/forge"
	"assay/internal/storage/database"
	"assay/models"
)

const (
	// lostAfter is when a job that was called for and has not begun is called for again.
	lostAfter = 10 * time.Minute
	// firstRetry and laterRetry are the least waits after a failure that may pass.
	firstRetry = 2 * time.Second
	laterRetry = 30 * time.Second
)

// duty is work that each connection needs again and again. One worker does it at a time, always from the present state,
// so all the calls that come before it begins are answered by one job, and a call that comes later gets another.
type duty struct {
	name string
	job  func(repoID int64) river.JobArgs
}

var (
	polling    = duty{"poll", func(id int64) river.JobArgs { return models.PollJob{RepoID: id} }}
	publishing = duty{"publish", func(id int64) river.JobArgs { return models.PublishJob{RepoID: id} }}
)

func (d duty) dueAt() bun.Ident { return bun.Ident(d.name + "_due_at") }

func (d duty) lock(ctx context.Context, db *database.DB, repoID int64) (unlock func(), err error) {
	return db.Lock(ctx, fmt.Sprintf("forge-%s-%d", d.name, repoID))
}

// markDue gives the connections for which no job was waiting: that of one repo or, with zero, of all.
func (d duty) markDue(ctx context.Context, tx *database.Tx, repoID int64) (repoIDs []int64, err error) {
	query := tx.NewUpdate().Table("forges").Set("? = ?", d.dueAt(), tx.Now).
		Where("?0 IS NULL OR ?0 < ?1", d.dueAt(), tx.Now.Add(-lostAfter)).Returning("repo_id")
	if repoID != 0 {
		query.Where("repo_id = ?", repoID)
	}
	_, err = query.Exec(ctx, &repoIDs)
	return repoIDs, err
}

func (d duty) callFor(ctx context.Context, tx *database.Tx, repoID int64) error {
	repoIDs, err := d.markDue(ctx, tx, repoID)
	for _, id := range repoIDs {
		if err := tx.Enqueue(ctx, d.job(id)); err != nil {
			return err
		}
	}
	return err
}

// perform is the body of a duty's job. A failure is shown on the connection. One that may pass is retried, and any other waits for the timer.
func (s *Service) perform(ctx context.Context, d duty, repoID int64, work func(context.Context, *connection) error) error {
	unlock, err := d.lock(ctx, s.DB, repoID)
	if err != nil {
		return err
	}
	defer unlock()
	found, err := load(ctx, s.DB.Read, repoID)
	if models.KindOf(err) == models.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	if pause := found.PausedUntil.Sub(s.DB.Now()); pause > 0 {
		return database.Later(pause)
	}
	err = s.DB.Write(ctx, func(tx *database.Tx) error {
		_, err := tx.NewUpdate().Model(found).Set("? = NULL", d.dueAt()).WherePK().Exec(ctx)
		return err
	})
	if err != nil {
		return err
	}
	to, failure := s.dial(found)
	if failure == nil {
		failure = work(ctx, to)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.conclude(ctx, d, found, failure)
}

func (s *Service) conclude(ctx context.Context, d duty, found *models.Forge, failure error) error {
	wait, temporary := remote.RetryAfter(failure)
	message := ""
	if failure != nil {
		message = line(failure.Error(), models.MaxLine)
	}
	var again []int64
	err := s.DB.Write(ctx, func(tx *database.Tx) (err error) {
		update := tx.NewUpdate().Model(found).Set("? = ?", bun.Ident(d.name+"_error"), message).WherePK()
		if wait > firstRetry {
			update.Set("paused_until = ?", tx.Now.Add(wait))
		}
		if _, err = update.Exec(ctx); err == nil && temporary {
			again, err = d.markDue(ctx, tx, found.RepoID)
		}
		return err
	})
	switch {
	case err != nil || len(again) == 0:
		return err
	case found.PollError+found.PublishError != "":
		return database.Later(max(wait, laterRetry))
	}
	return database.Later(max(wait, firstRetry))
}

// WorkAll is the timer's job.
func (s *Service) WorkAll(ctx context.Context, _ models.ForgesJob) error {
	return s.DB.Write(ctx, func(tx *database.Tx) error {
		if err := polling.callFor(ctx, tx, 0); err != nil {
			return err
		}
		return publishing.callFor(ctx, tx, 0)
	})
}
