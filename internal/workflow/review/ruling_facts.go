package review

import (
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/models"
)

func loadRulings(ctx context.Context, db bun.IDB, byChange map[int64]*Standing, changeIDs []int64) error {
	var rulings []*models.Ruling
	if err := db.NewSelect().Model(&rulings).Relation("Account").Where("change_id IN (?)", bun.List(changeIDs)).Order("ruling.id").Scan(ctx); err != nil {
		return err
	}
	for _, ruling := range rulings {
		byChange[ruling.ChangeID].Rulings = append(byChange[ruling.ChangeID].Rulings, ruling)
	}
	return nil
}

// addRulings tells the gate which verdicts are agents' or authors', and what people have ruled.
func (s *Standing) addRulings(facts *gate.Facts) {
	byVerdict := map[int64][]*models.Ruling{}
	for _, ruling := range s.Rulings {
		byVerdict[ruling.VerdictID] = append(byVerdict[ruling.VerdictID], ruling)
	}
	lastSpoke := map[int64]time.Time{}
	for _, verdict := range s.Verdicts {
		lastSpoke[verdict.AccountID] = verdict.CreatedAt
	}
	overrulings := map[int64][]*models.Ruling{} // of approvals of this code, by agent
	for i, verdict := range s.Verdicts {
		verdict.Solo, verdict.Rulings = verdict.Decision == gate.Approve && s.Change.IsBy(verdict.Account), byVerdict[verdict.ID]
		repeated := verdict.Decision == gate.Approve && s.Change.Revision.Repeats(verdict.RevisionID)
		if repeated {
			// An agent does not shed an overruling by approving the same code again.
			verdict.Rulings = slices.Concat(overrulings[verdict.AccountID], verdict.Rulings)
		}
		s.markHolding(verdict.Rulings, verdict)
		if repeated {
			overrulings[verdict.AccountID] = holding(verdict, models.Overrule)
		}
		fact := &facts.Verdicts[i]
		fact.Agent, fact.Solo, fact.SetAside = verdict.Account.IsAgent(), verdict.Solo && s.Change.Solo, setAside(verdict)
		for _, ruling := range verdict.Rulings {
			if ruling.Kind != models.Uphold || verdict.Decision != gate.Approve {
				continue
			}
			// Upholding an approval is approving, so the person's own later verdict replaces it.
			if ruling.Holds = ruling.Holds && lastSpoke[ruling.AccountID].Before(ruling.CreatedAt); ruling.Holds {
				fact.UpheldBy = append(fact.UpheldBy, gate.Upholder{Name: ruling.Account.Name, Solo: ruling.Solo})
			}
		}
	}
	s.keepBlocks(facts)
	overrides, lastNews := byVerdict[0], s.lastNews()
	s.markHolding(overrides, nil)
	for _, ruling := range overrides {
		if ruling.Holds = ruling.Holds && ruling.RevisionID == facts.Revision && lastNews.Before(ruling.CreatedAt); ruling.Holds {
			facts.Override = &gate.Override{By: ruling.Account.Name, Reason: ruling.Reason, Revision: ruling.RevisionID, Solo: ruling.Solo}
		}
	}
}

// markHolding keeps each person's latest ruling on one subject, while they may still make it.
// An objection outlives its maker's role, as a block does.
func (s *Standing) markHolding(rulings []*models.Ruling, verdict *models.Verdict) {
	heard := map[int64]bool{}
	for _, ruling := range slices.Backward(rulings) {
		loosens := ruling.Kind.Loosens(verdict)
		ruling.Holds = !heard[ruling.AccountID] && (!loosens || s.Change.MayRule(ruling.Account, ruling.Kind, verdict) == nil)
		if loosens && verdict != nil && verdict.Decision == gate.Block &&
			(s.Change.Revision.Undoes(verdict.RevisionID, ruling.RevisionID) || verdict.GivenOn != 0 && ruling.RevisionID < verdict.RevisionID) {
			ruling.Holds = false
		}
		ruling.Solo = loosens && s.Change.IsBy(ruling.Account)
		heard[ruling.AccountID] = true
	}
}

// setAside gives the weight that rulings impose on a verdict, or none. Where reviewers disagree, the stricter one wins.
func setAside(verdict *models.Verdict) gate.Weight {
	holds := func(kind models.RulingKind) bool { return len(holding(verdict, kind)) > 0 }
	switch {
	case holds(models.Dismiss):
		return gate.Dismissed
	case holds(models.Overrule) && (verdict.Decision == gate.Approve || !holds(models.Uphold)):
		return gate.Overruled
	}
	return ""
}

func holding(verdict *models.Verdict, kind models.RulingKind) []*models.Ruling {
	return slices.DeleteFunc(slices.Clone(verdict.Rulings), func(ruling *models.Ruling) bool { return !ruling.Holds || ruling.Kind != kind })
}
