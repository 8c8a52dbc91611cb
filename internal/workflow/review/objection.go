package review

import (
	"slices"
	"time"

	"assay/internal/engine/check"
	"assay/internal/engine/gate"
	"assay/models"
)

// keepBlocks marks, for each reviewer, a block that their later verdicts do not replace.
func (s *Standing) keepBlocks(facts *gate.Facts) {
	later, blocking := map[int64][]*models.Verdict{}, map[int64]bool{}
	for i, verdict := range slices.Backward(s.Verdicts) {
		who, fact := verdict.AccountID, &facts.Verdicts[i]
		if verdict.Decision == gate.Block && fact.SetAside == "" && !blocking[who] {
			if len(later[who]) > 0 {
				fact.Outlasts = s.outlasts(verdict, later[who])
			}
			blocking[who] = len(later[who]) == 0 || fact.Outlasts != ""
		}
		later[who] = append(later[who], verdict)
	}
}

// outlasts says why a block stands despite its reviewer's later verdicts, which come newest first, or gives "".
func (s *Standing) outlasts(block *models.Verdict, later []*models.Verdict) string {
	newest := s.Change.Revision
	if slices.ContainsFunc(holding(block, models.Uphold), func(r *models.Ruling) bool { return newest.Repeats(r.RevisionID) }) {
		return "a person upheld it on this code"
	}
	if block.GivenOn != 0 && !slices.ContainsFunc(later, func(v *models.Verdict) bool { return v.RevisionID >= block.RevisionID }) {
		return "that code came after its reviewer's last verdict here"
	}
	lookedAgain := slices.ContainsFunc(later, func(v *models.Verdict) bool { return newest.Repeats(v.RevisionID) })
	if !lookedAgain && newest.Undoes(block.RevisionID, later[len(later)-1].RevisionID) {
		return "the code that it blocked is back"
	}
	return ""
}

// lastNews is when something last came up that an earlier override cannot have weighed:
// a block, a blocking finding, a ruling against the change, a decision to judge, a new run, or a check that did not pass.
func (s *Standing) lastNews() time.Time {
	times := append(s.driftNews(), time.Time{})
	for _, verdict := range s.Verdicts {
		if verdict.Decision == gate.Block {
			times = append(times, verdict.CreatedAt)
		}
		for _, ruling := range verdict.Rulings {
			if !ruling.Kind.Loosens(verdict) {
				times = append(times, ruling.CreatedAt)
			}
		}
	}
	for _, finding := range s.Findings {
		if finding.Blocking {
			times = append(times, finding.CreatedAt)
			for _, reopening := range finding.Notes {
				times = append(times, reopening.CreatedAt)
			}
		}
	}
	if run := s.Run; run != nil {
		times = append(times, run.CreatedAt)
		if slices.ContainsFunc(run.Results, func(r *models.CheckResult) bool { return r.Status == check.Error || r.Blocks() }) {
			times = append(times, run.FinishedAt)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
