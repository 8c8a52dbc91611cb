package decision

import (
	"context"
	"strings"

	"assay/internal/engine/anchor"
	"assay/internal/storage/database"
	"assay/models"
)

// Landed is a reviewer's word on a change, which takes effect now that the change is on the default branch.
// The caller has checked the reviewer's role and what they saw. It makes no difference whether a catch-up has seen the merge.
// If the binding is no longer live, the word only goes into the history.
type Landed struct {
	BindingID int64
	By        *models.Account
	// Verdict is not needed for a retirement.
	Verdict     models.Compliance
	Explanation string
	// Code is what was judged: for a rebind, the new place. It is not needed for a retirement.
	Code anchor.Code
	// Commit is the one that the merge put on the branch.
	Commit string
	// Occasion ends the lines of history, such as "at the merge of change 3".
	Occasion string
}

// ApplyJudgement stores a judgement that holds for the content of l.Code. NotRelevant tombstones the binding.
func ApplyJudgement(ctx context.Context, tx *database.Tx, l Landed) error {
	return l.apply(ctx, tx, func(e *edit, b *models.Binding) error { return l.judge(ctx, e, b) })
}

// ApplyRebind retires the binding for one to l.Code, and judges that.
func ApplyRebind(ctx context.Context, tx *database.Tx, l Landed) error {
	return l.apply(ctx, tx, func(e *edit, old *models.Binding) error {
		if old.State != models.BindingLive || old.Anchor == l.Code.Anchor {
			return l.judge(ctx, e, old)
		}
		if err := e.retire(ctx, old, "for "+l.Code.Anchor+" "+l.Occasion); err != nil {
			return err
		}
		b := e.boundTo(l.Code.Anchor)
		var err error
		if b == nil {
			b = e.newBinding(l.Code, l.Commit, models.BindingLive)
			b.Unchecked = true
			err = tx.Insert(ctx, b)
		} else if b.State == models.BindingTombstoned {
			err = e.setState(ctx, b, models.BindingLive)
		}
		if err != nil {
			return err
		}
		return l.judge(ctx, e, b)
	})
}

// ApplyRetirement retires a binding whose code the change deleted.
func ApplyRetirement(ctx context.Context, tx *database.Tx, l Landed) error {
	return l.apply(ctx, tx, func(e *edit, b *models.Binding) error {
		if b.State != models.BindingLive {
			return e.note(ctx, b, "stale", "retired "+b.Anchor+" "+l.Occasion+", too late to count")
		}
		return e.retire(ctx, b, strings.TrimSuffix(l.Occasion+": "+l.Explanation, ": "))
	})
}

func (l Landed) apply(ctx context.Context, tx *database.Tx, work func(*edit, *models.Binding) error) error {
	stored := &models.Binding{ID: l.BindingID}
	if err := tx.NewSelect().Model(stored).WherePK().Scan(ctx); err != nil {
		return err
	}
	_, err := within(ctx, tx, l.By, stored.RepoID, stored.DecisionID, func(e *edit) error {
		b, err := bindingOf(e.Decision, stored.ID)
		if err != nil {
			return err
		}
		return work(e, b)
	})
	return err
}

func (l Landed) judge(ctx context.Context, e *edit, b *models.Binding) error {
	verdict, err := parseVerdict(string(l.Verdict))
	if err != nil {
		return err
	}
	judgement := &models.Judgement{Verdict: verdict, Explanation: l.Explanation, Token: b.TokenAt(l.Commit), Stale: b.State != models.BindingLive}
	judgement.Token.ContentHash = l.Code.Hash
	if err := e.record(ctx, b, judgement, l.Occasion); err != nil || judgement.Stale {
		return err
	}
	if verdict == models.NotRelevant {
		return e.tombstone(ctx, b, judgement)
	}
	return e.weigh(ctx, b)
}
