package review

import (
	"cmp"
	"context"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/internal/engine/git"
	"assay/internal/engine/reviewtext"
	"assay/internal/storage/database"
	"assay/internal/workflow/change"
	"assay/models"
)

// ReportInput is a review as its author wrote it.
type ReportInput struct {
	Change   models.ChangeRef `json:"-"`
	Text     string           `json:"text" doc:"Markdown, plain text or a review's JSON"`
	Revision int64            `json:"revision,omitempty" doc:"The id of the revision that was reviewed. A report that names no head needs it"`
}

// ReportPreview is what a report says, and what storing it would do.
type ReportPreview struct {
	Verdict      string           `json:"verdict" doc:"approve, block or unknown"`
	ReviewedHead string           `json:"reviewed_head"`
	Findings     []PlannedFinding `json:"findings"`
	Revision     *models.Revision `json:"revision" doc:"The newest revision, which alone can take the report"`
	// NeedsRevision is set when the report's own words do not tie it to one revision.
	NeedsRevision bool   `json:"needs_revision"`
	Problem       string `json:"problem,omitempty" doc:"Why it cannot be stored, even with the revision stated"`

	refusal error
}

// PreviewReport reads a report against a change, and stores nothing.
func (s *Service) PreviewReport(ctx context.Context, actor *models.Account, in ReportInput) (preview *ReportPreview, err error) {
	report, err := s.readReport(ctx, actor, in)
	if err != nil {
		return nil, err
	}
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		preview, err = planReport(ctx, db, actor, in, report)
		return err
	})
	return preview, err
}

// SubmitReport stores a report's verdict, with the report as its body, and what it says of findings.
func (s *Service) SubmitReport(ctx context.Context, actor *models.Account, in ReportInput) (*models.Verdict, error) {
	return s.SubmitReportAnd(ctx, actor, in, func(*database.Tx, *models.Verdict) error { return nil })
}

// SubmitReportAnd is SubmitReport with more to write in the same transaction.
func (s *Service) SubmitReportAnd(
	ctx context.Context, actor *models.Account, in ReportInput, more func(*database.Tx, *models.Verdict) error,
) (verdict *models.Verdict, err error) {
	report, err := s.readReport(ctx, actor, in)
	if err != nil {
		return nil, err
	}
	err = s.DB.Write(ctx, func(tx *database.Tx) error {
		plan, err := planReport(ctx, tx, actor, in, report)
		switch {
		case err != nil:
			return err
		case plan.refusal != nil:
			return plan.refusal
		case plan.NeedsRevision && in.Revision == 0:
			return models.Errorf(models.Invalid, "The report names no head that tells which revision was reviewed. "+
				"State the revision: the newest has the id %d, at %s.", plan.Revision.ID, git.Short(plan.Revision.Head))
		}
		given := VerdictInput{Change: in.Change, Revision: plan.Revision.ID, Decision: gate.Decision(plan.Verdict), Body: in.Text}
		for _, planned := range plan.Findings {
			if planned.Effect == Raises {
				given.Findings = append(given.Findings, planned.input())
			} else if action := planned.action(); action != "" {
				note := FindingActionInput{Change: in.Change, Finding: planned.number, Revision: given.Revision, Action: action}
				if _, err := actWithin(ctx, tx, actor, note); err != nil {
					return err
				}
			}
		}
		if verdict, err = Record(ctx, tx, actor, given); err != nil {
			return err
		}
		return more(tx, verdict)
	})
	return verdict, err
}

// readReport parses a report, and turns its paths into those of the newest revision.
func (s *Service) readReport(ctx context.Context, actor *models.Account, in ReportInput) (report reviewtext.Report, err error) {
	if err := cmp.Or(actor.Require(models.Reviewer), models.CheckBody("report", in.Text)); err != nil {
		return report, err
	}
	if report, err = reviewtext.Parse([]byte(in.Text)); err != nil {
		return report, models.Errorf(models.Invalid, "%s", err)
	}
	if len(report.Findings) > maxFindings {
		return report, models.Errorf(models.Invalid, "A change can have %d findings. Put the rest into one.", maxFindings)
	}
	code, err := s.Changes.Code(ctx, actor, in.Change, 0)
	if err != nil {
		return report, err
	}
	defer code.Close()
	report.PlaceIn(code.Head)
	return report, nil
}

func planReport(ctx context.Context, db bun.IDB, actor *models.Account, in ReportInput, report reviewtext.Report) (*ReportPreview, error) {
	found, err := change.Find(ctx, db, actor, in.Change, models.Reviewer)
	if err != nil {
		return nil, err
	}
	known, err := findingsOf(ctx, db, found)
	if err != nil {
		return nil, err
	}
	// One head is in several revisions once its target or merge base has changed.
	alike, err := db.NewSelect().Model((*models.Revision)(nil)).Where("change_id = ? AND head = ?", found.ID, found.Revision.Head).Count(ctx)
	if err != nil {
		return nil, err
	}
	plan := &ReportPreview{
		Verdict: report.Verdict, ReviewedHead: report.ReviewedHead, Findings: planFindings(found, actor, report.Findings, known),
		Revision: found.Revision, NeedsRevision: report.ReviewedHead == "" || alike > 1, refusal: refuseReport(found, actor, in, report),
	}
	if plan.refusal != nil {
		plan.Problem = plan.refusal.Error()
	}
	return plan, nil
}

func refuseReport(on *models.Change, actor *models.Account, in ReportInput, report reviewtext.Report) error {
	if report.Verdict == reviewtext.Unknown {
		return models.Errorf(models.Invalid, "The report has no clear verdict. %s Leave it one verdict, with no condition: Verdict: APPROVE or Verdict: BLOCK.", report.Reason)
	}
	if !strings.HasPrefix(on.Revision.Head, report.ReviewedHead) {
		return models.Errorf(models.Stale, "The report is of %s, but change #%d is now revision %d at %s. Review that, then try again.",
			git.Short(report.ReviewedHead), on.Number, on.Revision.Number, git.Short(on.Revision.Head))
	}
	if err := on.RequireCurrent(cmp.Or(in.Revision, on.RevisionID)); err != nil || report.Verdict == reviewtext.Block {
		return err
	}
	return MayApprove(on, actor)
}
