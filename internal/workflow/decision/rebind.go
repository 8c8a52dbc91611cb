package decision

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/models"
)

// Lease is how long an attempt at a rebind stays open.
const Lease = 24 * time.Hour

// RebindInput proposes a new place for a binding.
type RebindInput struct {
	Binding BindingRef `json:"-"`
	Anchor  string     `json:"anchor,omitempty" doc:"Without it, the proved new place"`
	Force   bool       `json:"force,omitempty" doc:"Supersede the attempt that is open"`
}

// RebindRef names an attempt.
type RebindRef struct {
	Ref
	Rebind int64
}

// OpenRebind is phase one: it opens an attempt, and leaves the binding live. Phase two is a compliant Judge of the attempt's candidate.
func (s *Service) OpenRebind(ctx context.Context, actor *models.Account, in RebindInput) (*models.Decision, error) {
	return s.withCode(ctx, actor, in.Binding.Repo, models.Author, func(t *target) (*models.Decision, error) {
		d, err := s.read(ctx, t.repo.ID, in.Binding.ID, t.metrics)
		if err != nil {
			return nil, err
		}
		seen, err := bindingOf(d, in.Binding.Binding)
		if err != nil {
			return nil, err
		}
		place := cmp.Or(strings.TrimSpace(in.Anchor), seen.NewPlace)
		if place == "" {
			return nil, models.Errorf(models.Invalid, "No new place is proved for %s. Give the anchor to rebind to.", seen.Anchor)
		}
		code, err := t.locate(ctx, place)
		if err != nil {
			return nil, err
		}
		return s.write(ctx, actor, t.repo.ID, d.ID, t.metrics, func(e *edit) error {
			return e.openRebind(ctx, seen.ID, e.newBinding(code, t.tip, models.BindingCandidate), in.Force)
		})
	})
}

func (e *edit) openRebind(ctx context.Context, id int64, candidate *models.Binding, force bool) error {
	old, err := e.binding(id)
	if err != nil {
		return err
	}
	if err := cmp.Or(requireLive(old), e.requireUnbound(candidate.Anchor)); err != nil {
		return err
	}
	if open := old.Rebind; open != nil {
		if !force {
			return models.Errorf(models.Conflict, "Rebind %d, to %s, is open until %s. Have it judged, abandon it, or use force.",
				open.ID, open.Candidate.Anchor, open.ExpiresAt.Format(time.RFC3339))
		}
		if err := e.withdraw(ctx, open, models.RebindSuperseded); err != nil {
			return err
		}
	}
	if err := e.tx.Insert(ctx, candidate); err != nil {
		return err
	}
	attempt := &models.Rebind{
		DecisionID: e.ID, BindingID: old.ID, CandidateID: candidate.ID, AccountID: e.actor.ID,
		State: models.RebindOpen, ExpiresAt: e.tx.Now.Add(Lease), CreatedAt: e.tx.Now,
	}
	if err := e.tx.Insert(ctx, attempt); err != nil {
		return err
	}
	return e.note(ctx, old, "rebind.open", fmt.Sprintf("opened rebind %d, from %s to %s", attempt.ID, old.Anchor, candidate.Anchor))
}

func (e *edit) requireUnbound(anchor string) error {
	if known := e.boundTo(anchor); known != nil {
		return models.Errorf(models.Conflict, "%s is already binding %d of this decision. Rebind to other code, or have the old binding judged not_relevant.", anchor, known.ID)
	}
	return nil
}

// AbandonRebind ends an open attempt, and leaves its binding as it was.
func (s *Service) AbandonRebind(ctx context.Context, actor *models.Account, ref RebindRef) (*models.Decision, error) {
	return s.change(ctx, actor, ref.Ref, models.Author, func(e *edit) error {
		i := slices.IndexFunc(e.Rebinds, func(attempt *models.Rebind) bool { return attempt.ID == ref.Rebind })
		if i < 0 {
			return models.Errorf(models.NotFound, "Decision %d has no rebind %d.", e.ID, ref.Rebind)
		}
		if state := e.Rebinds[i].State; state != models.RebindOpen {
			return models.Errorf(models.Conflict, "Rebind %d has already ended (%s).", ref.Rebind, state)
		}
		return e.withdraw(ctx, e.Rebinds[i], models.RebindAbandoned)
	})
}

// withdraw is for whoever opened the attempt, or a reviewer.
func (e *edit) withdraw(ctx context.Context, attempt *models.Rebind, state models.RebindState) error {
	if attempt.AccountID != e.actor.ID && !e.actor.Can(models.Reviewer) {
		return models.Errorf(models.Forbidden, "Rebind %d is someone else's. Ask them or a reviewer to end it, or wait until it expires.", attempt.ID)
	}
	return e.endRebind(ctx, attempt, state)
}

// endRebind does nothing for an attempt that is nil or has ended.
func (e *edit) endRebind(ctx context.Context, attempt *models.Rebind, state models.RebindState) error {
	if attempt == nil || attempt.State != models.RebindOpen {
		return nil
	}
	old, err := bindingOf(e.Decision, attempt.BindingID)
	if err != nil {
		return err
	}
	attempt.State, old.Rebind = state, nil
	if err := e.tx.Update(ctx, attempt, "state"); err != nil {
		return err
	}
	// The candidate keeps its version, so that the token it was judged with stays good.
	if attempt.Candidate.State = models.BindingDropped; state == models.RebindCompleted {
		attempt.Candidate.State = models.BindingLive
	}
	if err := e.tx.Update(ctx, attempt.Candidate, "state"); err != nil {
		return err
	}
	return e.note(ctx, old, "rebind."+string(state), fmt.Sprintf("ended rebind %d, to %s, as %s", attempt.ID, attempt.Candidate.Anchor, state))
}

// completeRebind starts the new binding from the code that was judged, at this commit.
func (e *edit) completeRebind(ctx context.Context, attempt *models.Rebind, commit string) error {
	old, err := bindingOf(e.Decision, attempt.BindingID)
	if err != nil {
		return err
	}
	if err := cmp.Or(e.requireUnbound(attempt.Candidate.Anchor), e.requireRelease("finish this rebind", old)); err != nil {
		return err
	}
	if err := e.endRebind(ctx, attempt, models.RebindCompleted); err != nil {
		return err
	}
	if err := e.setBaseline(ctx, attempt.Candidate, commit); err != nil {
		return err
	}
	return e.retire(ctx, old, "for "+attempt.Candidate.Anchor)
}

func (e *edit) retire(ctx context.Context, b *models.Binding, why string) error {
	if err := e.endRebind(ctx, b.Rebind, models.RebindSuperseded); err != nil {
		return err
	}
	if err := e.setState(ctx, b, models.BindingRetired); err != nil {
		return err
	}
	return e.note(ctx, b, "retired", strings.TrimSpace("retired "+b.Anchor+" "+why))
}
