package views

import (
	"slices"

	"assay/internal/engine/gate"
	"assay/models"
)

// Review is the input of the change page.
type Review struct {
	Change *models.Change
	// Revision is the one that is shown, which need not be the newest.
	Revision  *models.Revision
	Revisions []*models.Revision
	// Gate is always that of the newest revision.
	Gate gate.Gate
	// Evidence is nil for a revision with no run.
	Evidence *Evidence
	// Proposed is the run under the change's own policy, unless that has been accepted as Evidence.
	Proposed *Evidence
	// Acceptance is set when Evidence is such a run.
	Acceptance    *models.RunAcceptance
	Verdicts      []*models.Verdict
	Regenerations []*models.Regeneration
	Merges        []*models.Merge
	Probes        []models.ProbeRow
	ReviewerRuns  []*models.ReviewerRun
	Uploads       []*models.Upload
	Findings      []RoundFinding
	Touched       []*models.TouchedBinding
	// Draft is the viewer's unsent verdict.
	Draft *models.Draft
	// Decisions stand on differences, by their hash.
	Decisions map[string]*models.DifferenceDecision
	CodeState CodeState
}

func (r Review) url() string { return ChangeURL(r.Change.Ref()) }

// pinned is a URL under the change that keeps the shown revision and layout.
func (r Review) pinned(path string) string {
	return r.url() + path + revisionQuery(r.Revision.ID, r.CodeState.Layout)
}

func (r Review) proposing() string {
	if r.Change.State == models.ChangeOpen {
		return "proposes"
	}
	return "proposed"
}

func (r Review) isNewest() bool { return r.Revision.ID == r.Change.RevisionID }

// judgeable reports whether the shown revision can still take a verdict or new baselines.
func (r Review) judgeable() bool { return r.isNewest() && r.Change.State == models.ChangeOpen }

func (r Review) underWay() bool {
	return r.mergePending() || r.probing() || r.Evidence.underWay() || r.Proposed.underWay() || slices.ContainsFunc(r.Regenerations, (*models.Regeneration).Pending)
}

func (r Review) isBlockedBy(account *models.Account) bool {
	return slices.ContainsFunc(r.Verdicts, func(v *models.Verdict) bool {
		return v.AccountID == account.ID && v.Decision == gate.Block && v.Weight == gate.Counts
	})
}

// mayManage reports whether the account is offered to close or retarget the change. A pull request is managed on its forge.
func (r Review) mayManage(account *models.Account) bool {
	return r.judgeable() && r.Change.Pull == nil && (account.ID == r.Change.OpenerID || account.Can(models.Maintainer))
}

func (r Review) takesVerdictOf(account *models.Account) bool {
	return r.judgeable() && account.Can(models.Reviewer)
}
