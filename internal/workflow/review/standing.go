package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/change"
	"assay/models"
)

// Standing is a change with its gate, and all that the gate was worked out from.
type Standing struct {
	Change *models.Change
	// Run is the one that counts: the newest revision's latest, or the accepted run under a proposed policy.
	// Like Proposed, it carries no findings or detail.
	Run *models.Run
	// Proposed is the latest run under the change's own policy, when it edits that.
	Proposed *models.Run
	// Acceptance is set when Proposed stands in for the target's run.
	Acceptance *models.RunAcceptance
	// Verdicts and Regenerations are those of all revisions, oldest first.
	Verdicts      []*models.Verdict
	Regenerations []*models.Regeneration
	Rulings       []*models.Ruling
	// Findings carry no text, and of their threads only the reopenings.
	Findings []*models.Finding
	Touched  []*models.TouchedBinding
	Gate     gate.Gate

	// rebinding lists the anchors, in files that the change edits, that a merged change is about to bind.
	rebinding []string
}

// StandingOf works out one change's gate. The change comes from change.Find.
func StandingOf(ctx context.Context, db bun.IDB, change *models.Change) (*Standing, error) {
	all, err := StandingsOf(ctx, db, []*models.Change{change})
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// StandingsOf takes the same few queries for any number of changes, and a few more for each in a repo with bindings.
func StandingsOf(ctx context.Context, db bun.IDB, changes []*models.Change) ([]*Standing, error) {
	inherited, err := inheritedBlocks(ctx, db, changes)
	if err != nil {
		return nil, err
	}
	return standingsWith(ctx, db, changes, inherited)
}

// standingsWith weighs some more verdicts among those that the changes were given.
func standingsWith(ctx context.Context, db bun.IDB, changes []*models.Change, more []*models.Verdict) ([]*Standing, error) {
	all := make([]*Standing, len(changes))
	if len(changes) == 0 {
		return all, nil
	}
	byChange := map[int64]*Standing{}
	var changeIDs, revisionIDs []int64
	for i, change := range changes {
		all[i] = &Standing{Change: change}
		byChange[change.ID] = all[i]
		changeIDs, revisionIDs = append(changeIDs, change.ID), append(revisionIDs, change.RevisionID)
	}
	var (
		runs          []*models.Run
		verdicts      []*models.Verdict
		regenerations []*models.Regeneration
	)
	for _, query := range []*bun.SelectQuery{
		audit.WithSummaries(db.NewSelect().Model(&runs)).Where("revision_id IN (?)", bun.List(revisionIDs)),
		db.NewSelect().Model(&verdicts).Relation("Account").Relation("Revision").Where("verdict.change_id IN (?)", bun.List(changeIDs)),
		db.NewSelect().Model(&regenerations).Relation("Account").Where("change_id IN (?)", bun.List(changeIDs)),
	} {
		if err := query.OrderExpr("?TableAlias.id").Scan(ctx); err != nil {
			return nil, err
		}
	}
	for _, run := range runs {
		if standing := byChange[run.ChangeID]; run.Proposed {
			standing.Proposed = run
		} else {
			standing.Run = run
		}
	}
	verdicts = append(verdicts, more...)
	slices.SortFunc(verdicts, func(a, b *models.Verdict) int { return cmp.Compare(a.ID, b.ID) })
	for _, verdict := range verdicts {
		byChange[verdict.ChangeID].Verdicts = append(byChange[verdict.ChangeID].Verdicts, verdict)
	}
	for _, regeneration := range regenerations {
		byChange[regeneration.ChangeID].Regenerations = append(byChange[regeneration.ChangeID].Regenerations, regeneration)
	}
	if err := loadFindings(ctx, db, byChange, changeIDs); err != nil {
		return nil, err
	}
	if err := loadRulings(ctx, db, byChange, changeIDs); err != nil {
		return nil, err
	}
	if err := change.LoadAuthorship(ctx, db, changes...); err != nil {
		return nil, err
	}
	if err := loadTouched(ctx, db, all); err != nil {
		return nil, err
	}
	for _, standing := range all {
		if err := standing.applyAcceptance(ctx, db); err != nil {
			return nil, err
		}
		standing.evaluate()
	}
	return all, nil
}

func (s *Standing) evaluate() {
	change := s.Change
	facts := gate.Facts{
		Rules: change.Rules, Problem: change.Problem, Revision: change.RevisionID, Run: s.runFacts(), ByAgent: change.ByAgent,
		Protected: slices.Concat(change.Revision.Protected, change.Rules.Protects(change.Revision.Edited)),
	}
	facts.HasFindings, facts.BlockingFindings = len(s.Findings) > 0, s.blockingFindings()
	facts.Touched, facts.Held = s.driftFacts(), change.Revision.Held
	if change.State == models.ChangeOpen && s.Acceptance == nil {
		facts.Proposed = factsOfRun(s.Proposed)
	}
	facts.UnknownLogins = change.UnknownLogins
	if change.State == models.ChangeClosed {
		facts.Problem = "The change is closed."
	}
	for _, verdict := range s.Verdicts {
		facts.Verdicts = append(facts.Verdicts, gate.Verdict{
			Reviewer: verdict.Account.Name, Revision: verdict.RevisionID, Decision: verdict.Decision, GivenOn: verdict.GivenOn,
			MayApprove: MayApprove(change, verdict.Account) == nil, Maintainer: verdict.Account.Can(models.Maintainer),
		})
	}
	for i, verdict := range s.Verdicts {
		if proof := change.Revision.ProofFrom(verdict.RevisionID); proof != nil && verdict.Decision == gate.Approve {
			verdict.Carried, facts.Verdicts[i].Carried = proof, proof.Sentence()
		}
	}
	for _, regeneration := range s.Regenerations {
		if regeneration.State != models.RegenerationRefused && regeneration.Account.Can(models.Maintainer) {
			facts.Regenerated = append(facts.Regenerated, regeneration.Files...)
		}
	}
	s.addRulings(&facts)
	for i, weight := range gate.Weigh(facts) {
		s.Verdicts[i].Weight = weight
	}
	s.Gate = gate.Evaluate(facts)
}

func (s *Standing) runFacts() *gate.Run {
	run := factsOfRun(s.Run)
	if s.Acceptance != nil {
		run.PolicyHash = s.Acceptance.ReplacedHash
	}
	return run
}

func factsOfRun(of *models.Run) *gate.Run {
	if of == nil {
		return nil
	}
	run := &gate.Run{Done: of.State == models.RunDone, Complete: of.Status != models.Cancelled, PolicyHash: of.PolicyHash}
	for _, result := range of.Results {
		run.Results = append(run.Results, result.Result)
	}
	return run
}

// VerdictOf gives an account's latest verdict, or nil.
func (s *Standing) VerdictOf(account *models.Account) *models.Verdict {
	for _, verdict := range s.Verdicts {
		if verdict.AccountID == account.ID && verdict.Weight != gate.Superseded {
			return verdict
		}
	}
	return nil
}

// Blocked reports whether a block stands.
func (s *Standing) Blocked() bool {
	for _, verdict := range s.Verdicts {
		if verdict.Decision == gate.Block && verdict.Weight == gate.Counts {
			return true
		}
	}
	return false
}
