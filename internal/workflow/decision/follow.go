package decision

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"assay/internal/engine/anchor"
	"assay/internal/engine/git"
	"assay/internal/storage/database"
	"assay/models"
)

// sighting is what a catch-up found of a binding's code. Its Hash is empty when the code has disappeared.
type sighting struct {
	anchor.Code
	lastSeen, newPlace string
}

func (now sighting) isNewsTo(b *models.Binding) bool {
	return b.Unchecked || now.Hash != b.Hash || now.newPlace != b.NewPlace || now.Hash != "" && (now.Line != b.Line || now.EndLine != b.EndLine)
}

// follow brings the bindings from the last commit seen to the tip, in one transaction.
func (s *Service) follow(ctx context.Context, t *target) error {
	last, err := caughtUpTo(ctx, s.DB.Read, t.repo.ID)
	if err != nil {
		return err
	}
	due, err := t.dueBindings(ctx, s.DB.Read, last)
	if err != nil || last == t.tip && len(due) == 0 {
		return err
	}
	t.metrics.Bindings = len(due)
	news := map[int64]map[int64]sighting{} // by decision, then binding
	for _, b := range due {
		now, err := t.sight(ctx, b, last)
		if err != nil {
			return err
		}
		if now.isNewsTo(b) {
			if news[b.DecisionID] == nil {
				news[b.DecisionID] = map[int64]sighting{}
			}
			news[b.DecisionID][b.ID] = now
		}
	}
	return s.DB.Write(ctx, func(tx *database.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(news)) {
			if _, err := within(ctx, tx, models.Operator(), t.repo.ID, id, func(e *edit) error { return e.seeAll(ctx, news[id], t.tip) }); err != nil {
				return err
			}
		}
		_, err := tx.NewInsert().Model(&models.CatchUp{RepoID: t.repo.ID, Tip: t.tip}).On("CONFLICT (repo_id) DO UPDATE").Set("tip = EXCLUDED.tip").Exec(ctx)
		return err
	})
}

// dueBindings lists those that a merge has just made and, if the branch has moved, those in changed files and those whose code is lost.
func (t *target) dueBindings(ctx context.Context, db bun.IDB, last string) (due []*models.Binding, err error) {
	const ids = "SELECT id FROM bindings WHERE repo_id = ?0 AND "
	wanted, paths := ids+"unchecked", []string{""}
	if last != t.tip {
		before, err := t.at(ctx, last)
		if err != nil {
			return nil, err
		}
		after, err := t.at(ctx, t.tip)
		if err != nil {
			return nil, err
		}
		changed := "path IN (?1)"
		if before == nil {
			changed = "TRUE"
		} else {
			for _, change := range git.Changes(before.Tree, after.Tree) {
				paths = append(paths, change.Path)
			}
		}
		wanted += " UNION " + ids + "state IN (?2) AND disappeared UNION " + ids + "state IN (?2) AND " + changed
	}
	followed := []models.BindingState{models.BindingLive, models.BindingTombstoned, models.BindingCandidate}
	err = db.NewSelect().Model(&due).Where("id IN ("+wanted+")", t.repo.ID, bun.List(paths), bun.List(followed)).Order("last_seen", "id").Scan(ctx)
	return due, err
}

func (t *target) sight(ctx context.Context, b *models.Binding, last string) (now sighting, err error) {
	if now.Code, err = t.resolve(ctx, t.tip, b.Anchor); err != nil || now.Hash != "" {
		return now, err
	}
	switch {
	case b.Disappeared:
		now.lastSeen = b.LastSeen
	case b.Unchecked:
		now.lastSeen = b.BaselineCommit
	default:
		now.lastSeen = last
	}
	if b.State == models.BindingTombstoned {
		return now, nil
	}
	now.newPlace, err = t.successor(ctx, now.lastSeen, b.Anchor)
	return now, err
}

// successor gives the proved new place of code that a commit had, or "". It keeps only the latest such commit open.
func (t *target) successor(ctx context.Context, since, name string) (string, error) {
	before, err := t.at(ctx, since)
	if before == nil || since == t.tip {
		return "", err
	}
	after := t.opened[t.tip]
	if t.movesSince != since {
		t.release(t.movesSince)
		t.moves, t.movesSince = anchor.NewSuccession(before, after), since
	}
	place, _ := t.moves.Of(name)
	return place, unreadable(cmp.Or(before.Err(), after.Err()))
}

func (e *edit) seeAll(ctx context.Context, news map[int64]sighting, tip string) error {
	for _, b := range allBindings(e.Decision) {
		if now, found := news[b.ID]; found {
			if err := e.see(ctx, b, now, tip); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *edit) see(ctx context.Context, b *models.Binding, now sighting, tip string) error {
	was := b.Hash
	b.Hash, b.Cosmetic, b.Disappeared, b.LastSeen, b.NewPlace, b.Unchecked = now.Hash, now.Cosmetic, now.Hash == "", now.lastSeen, now.newPlace, false
	if !b.Disappeared {
		b.Line, b.EndLine = now.Line, now.EndLine
	}
	if err := e.tx.Update(ctx, b, "hash", "cosmetic", "disappeared", "last_seen", "new_place", "unchecked", "line", "end_line"); err != nil || was == b.Hash {
		return err
	}
	if err := e.weigh(ctx, b); err != nil {
		return err
	}
	kind := "changed"
	if b.Disappeared {
		kind = "disappeared"
	} else if was == "" {
		kind = "returned"
	}
	text := b.Anchor + " had " + kind + " by " + git.Short(tip)
	if now.Unreadable {
		text += ", where its file does not parse"
	}
	return e.note(ctx, b, kind, text)
}
