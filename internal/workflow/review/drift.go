package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/internal/engine/index"
	"assay/internal/workflow/change"
	"assay/models"
)

// loadTouched asks nothing more of a repo that has no bindings.
func loadTouched(ctx context.Context, db bun.IDB, all []*Standing) (err error) {
	hasBindings, due := map[int64]bool{}, map[int64][]string{}
	for _, s := range all {
		repo := s.Change.RepoID
		if _, known := hasBindings[repo]; !known {
			if hasBindings[repo], err = change.HasBindings(ctx, db, repo); err != nil {
				return err
			}
			// This is asked before the bindings are read, so that no rebind falls between the two.
			if hasBindings[repo] {
				if due[repo], err = change.RebindsDue(ctx, db, repo); err != nil {
					return err
				}
			}
		}
		if !hasBindings[repo] {
			continue
		}
		if s.Touched, err = change.Touched(ctx, db, s.Change); err != nil {
			return err
		}
		s.rebinding = slices.DeleteFunc(slices.Clone(due[repo]), func(name string) bool {
			path, _ := index.SplitAnchor(name)
			edited := s.Change.Revision.Edited
			return s.Change.State != models.ChangeOpen || edited != nil && !slices.Contains(edited, path)
		})
	}
	return nil
}

func (s *Standing) driftFacts() (facts []gate.TouchedBinding) {
	for _, name := range s.rebinding {
		facts = append(facts, gate.TouchedBinding{Label: name, State: gate.Rebinding})
	}
	for _, touched := range s.Touched {
		s.weighJudgements(touched)
		solo := touched.State == gate.Cleared && s.Change.IsBy(touched.Deciding.Account)
		facts = append(facts, gate.TouchedBinding{Label: touched.Label(), State: touched.State, Solo: solo})
	}
	return facts
}

// weighJudgements keeps each account's latest word on this code. As with verdicts, an objection outlives its maker's role,
// an agent's consent waits for a person's, and a person who judges after an agent overrules it.
func (s *Standing) weighJudgements(touched *models.TouchedBinding) {
	var objection, consent, agentConsent *models.ChangeJudgement
	heard, spoke := map[int64]bool{}, map[int64]bool{}
	for _, judgement := range slices.Backward(touched.Judgements) {
		objects, agent := judgement.Verdict == models.Drifted, judgement.Account.IsAgent()
		judgement.Weight = gate.Counts
		switch {
		case !judgement.Current:
			judgement.Weight = gate.Stale
		case heard[judgement.AccountID], spoke[judgement.AccountID] && !objects:
			judgement.Weight = gate.Superseded
		case objects && agent && consent != nil:
			judgement.Weight = gate.Overruled
		case objects:
			objection = cmp.Or(objection, judgement)
		case MayApprove(s.Change, judgement.Account) != nil:
			judgement.Weight = gate.Ineligible
		case agent:
			agentConsent = cmp.Or(agentConsent, judgement)
		default:
			consent = cmp.Or(consent, judgement)
		}
		if judgement.Current {
			heard[judgement.AccountID] = true
		} else if touched.IsSubjectOf(judgement) {
			spoke[judgement.AccountID] = true // its new place has changed since, but it still takes back an earlier consent
		}
	}
	switch {
	case !touched.Compared:
		touched.State = gate.Uncompared
	case objection != nil:
		touched.State, touched.Deciding = gate.Drifted, objection
	case consent != nil:
		touched.State, touched.Deciding = gate.Cleared, consent
	case agentConsent != nil:
		touched.State = gate.Unconfirmed
	default:
		touched.State = gate.Waiting
	}
}

// driftNews tells when each binding that holds the change up came to do so.
func (s *Standing) driftNews() (times []time.Time) {
	for _, touched := range s.Touched {
		if touched.State != gate.Cleared {
			times = append(times, touched.Since)
		}
		if touched.State == gate.Drifted {
			times = append(times, touched.Deciding.CreatedAt)
		}
	}
	return times
}

// driftIs reports whether the gate waits for a binding that is in one of these states.
func (s *Standing) driftIs(states ...gate.DriftState) bool {
	return s.lacks(gate.Drift) && slices.ContainsFunc(s.Touched, func(t *models.TouchedBinding) bool { return slices.Contains(states, t.State) })
}
