package decision

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"assay/models"
)

// JudgeInput is a judgement of a binding, or of a rebind's candidate.
type JudgeInput struct {
	Binding     BindingRef            `json:"-"`
	Token       models.JudgementToken `json:"token" doc:"The binding's token, as it came"`
	Verdict     models.Compliance     `json:"verdict" doc:"compliant, drifted or not_relevant"`
	Explanation string                `json:"explanation,omitempty"`
}

// parseVerdict reads a verdict in any letter case, with a dash, space or underscore.
func parseVerdict(written string) (models.Compliance, error) {
	verdict := models.Compliance(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(written))))
	if verdict != models.Compliant && verdict != models.Drifted && verdict != models.NotRelevant {
		return "", models.Errorf(models.Invalid, "%q is not a verdict. Choose compliant, drifted or not_relevant.", written)
	}
	return verdict, nil
}

func (in JudgeInput) judgement() (*models.Judgement, error) {
	verdict, err := parseVerdict(string(in.Verdict))
	err = cmp.Or(err, models.CheckBody("explanation", in.Explanation), models.CheckLine("token", in.Token.ContentHash+in.Token.Commit), models.CheckLine("token", in.Token.Path))
	if err != nil {
		return nil, err
	}
	return &models.Judgement{Verdict: verdict, Explanation: strings.TrimSpace(in.Explanation), Token: in.Token}, nil
}

// Judge stores a judgement. If its token is stale, or its rebind has ended, it is only kept in the history, and the error is a *StaleError.
func (s *Service) Judge(ctx context.Context, actor *models.Account, in JudgeInput) (*models.Decision, error) {
	return s.withCode(ctx, actor, in.Binding.Repo, models.Reviewer, func(t *target) (*models.Decision, error) {
		judgement, err := in.judgement()
		if err != nil {
			return nil, err
		}
		d, err := s.read(ctx, t.repo.ID, in.Binding.ID, t.metrics)
		if err != nil {
			return nil, err
		}
		seen, err := bindingOf(d, in.Binding.Binding)
		if err != nil {
			return nil, err
		}
		same, err := t.sameSince(ctx, seen, in.Token.Commit)
		if err != nil {
			return nil, err
		}
		var stale *StaleError
		d, err = s.write(ctx, actor, t.repo.ID, d.ID, t.metrics, func(e *edit) error {
			b, err := bindingOf(e.Decision, seen.ID)
			if err != nil {
				return err
			}
			if stale = e.staleness(b, in.Token, t.tip, same); stale != nil {
				judgement.Stale = true
				return e.record(ctx, b, judgement, "")
			}
			return e.judge(ctx, b, judgement)
		})
		if err == nil && stale != nil {
			return nil, stale
		}
		return d, err
	})
}

// staleness gives nil for a judgement that is in time.
func (e *edit) staleness(b *models.Binding, sent models.JudgementToken, tip string, sameSince bool) *StaleError {
	stale := &StaleError{Current: b.TokenAt(tip), Advice: adviceOnBinding(b)}
	stale.Mismatched = mismatches(sent, stale.Current, sameSince)
	if attempt := attemptFor(e.Decision, b); attempt != nil && attempt.State != models.RebindOpen {
		stale.RebindState, stale.Advice = attempt.State, advise("rebind", "Read the decision again, and open a new rebind if it still needs one.")
		stale.refusal = models.Errorf(models.Stale, "Rebind %d has ended (%s), so this judgement only went into the history. %s", attempt.ID, attempt.State, stale.Advice.Instruction)
		return stale
	}
	if len(stale.Mismatched) == 0 {
		return nil
	}
	stale.refusal = models.Errorf(models.Stale, "The token is stale in %s, so this judgement only went into the history. %s",
		strings.Join(stale.Mismatched, ", "), stale.Advice.Instruction)
	return stale
}

func (e *edit) judge(ctx context.Context, b *models.Binding, judgement *models.Judgement) error {
	if err := e.requireCurrent(); err != nil {
		return err
	}
	attempt := attemptFor(e.Decision, b)
	if err := requireLive(b); attempt == nil && err != nil {
		return err
	}
	if b.Disappeared && judgement.Verdict != models.NotRelevant {
		return models.Errorf(models.Conflict, "There is no code to judge. %s", adviceOnBinding(b).Instruction)
	}
	if err := e.record(ctx, b, judgement, ""); err != nil {
		return err
	}
	switch {
	case judgement.Verdict == models.NotRelevant && attempt != nil:
		return e.endRebind(ctx, attempt, models.RebindAbandoned)
	case judgement.Verdict == models.NotRelevant:
		if err := e.requireRelease("mark it not relevant", b); err != nil {
			return err
		}
		return e.tombstone(ctx, b, judgement)
	case judgement.Verdict == models.Compliant && attempt != nil:
		if err := e.completeRebind(ctx, attempt, judgement.Token.Commit); err != nil {
			return err
		}
	}
	return e.weigh(ctx, b)
}

// record appends a judgement to the history. The occasion, if any, ends its line there.
func (e *edit) record(ctx context.Context, b *models.Binding, judgement *models.Judgement, occasion string) error {
	judgement.BindingID, judgement.AccountID, judgement.CreatedAt = b.ID, e.actor.ID, e.tx.Now
	if err := e.tx.Insert(ctx, judgement); err != nil {
		return err
	}
	event := e.event(b, "judged", strings.TrimSpace(fmt.Sprintf("judged %s %s %s", b.Anchor, strings.ReplaceAll(string(judgement.Verdict), "_", " "), occasion)))
	if event.JudgementID = judgement.ID; judgement.Stale {
		event.Kind, event.Text = "stale", event.Text+", too late to count"
	}
	return e.tx.Insert(ctx, event)
}

func (e *edit) tombstone(ctx context.Context, b *models.Binding, by *models.Judgement) error {
	if err := e.endRebind(ctx, b.Rebind, models.RebindAbandoned); err != nil {
		return err
	}
	b.TombstoneID, b.Verdict = by.ID, ""
	return e.setState(ctx, b, models.BindingTombstoned)
}

// weigh stores the verdict that holds for a binding's current code: the latest on that content since its last tombstone.
func (e *edit) weigh(ctx context.Context, b *models.Binding) error {
	var latest []models.Compliance
	err := e.tx.NewSelect().Model((*models.Judgement)(nil)).Column("verdict").
		Where("binding_id = ? AND id > ? AND token_content_hash = ? AND NOT stale", b.ID, b.TombstoneID, b.Hash).Order("id DESC").Limit(1).Scan(ctx, &latest)
	if err != nil {
		return err
	}
	if b.Verdict = ""; len(latest) > 0 && !b.Disappeared {
		b.Verdict = latest[0]
	}
	return e.tx.Update(ctx, b, "verdict")
}
