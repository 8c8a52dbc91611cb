package decision

import (
	"context"
	"fmt"
	"strings"

	"assay/internal/storage/database"
	"assay/internal/workflow/change"
	"assay/internal/workflow/review"
	"assay/models"
)

// ChangeJudgeInput is a judgement of bound code that a change touches.
type ChangeJudgeInput struct {
	Touched     TouchedRef        `json:"-"`
	Token       models.DriftToken `json:"token" doc:"The comparison's token, as it came"`
	Verdict     models.Compliance `json:"verdict" doc:"compliant, drifted, not_relevant, or retire for code that is gone. Compliant at a new place rebinds"`
	Explanation string            `json:"explanation,omitempty"`
}

func (in *ChangeJudgeInput) clean() error {
	verdict, err := parseVerdict(string(in.Verdict))
	if strings.EqualFold(strings.TrimSpace(string(in.Verdict)), string(models.Retire)) {
		verdict = models.Retire
	} else if err != nil {
		return models.Errorf(models.Invalid, "%q is not a verdict. Choose compliant, drifted, not_relevant or retire.", in.Verdict)
	}
	in.Verdict, in.Explanation, in.Token.Anchor = verdict, strings.TrimSpace(in.Explanation), strings.TrimSpace(in.Token.Anchor)
	if verdict == models.Retire || verdict == models.NotRelevant {
		in.Token.Anchor = ""
	}
	if in.Token.ContentHash == "" {
		return models.Errorf(models.Invalid, "Say which code you judged: read its comparison, and send that token.")
	}
	return models.CheckBody("explanation", in.Explanation)
}

// JudgeOnChange records a judgement, which counts in the gate at once and for the decision at the merge.
// It is refused as stale only if the newest revision no longer has the code that the token names.
func (s *Service) JudgeOnChange(ctx context.Context, actor *models.Account, in ChangeJudgeInput) (*models.ChangeJudgement, error) {
	if _, err := change.Find(ctx, s.DB.Read, actor, in.Touched.Change, models.Reviewer); err != nil {
		return nil, err
	}
	if err := in.clean(); err != nil {
		return nil, err
	}
	now, err := s.CompareOnChange(ctx, actor, in.Touched, in.Token.Anchor)
	if err != nil {
		return nil, err
	}
	judgement := &models.ChangeJudgement{
		RevisionID: now.Revision, BindingID: now.Binding, AccountID: actor.ID, Account: actor,
		Verdict: in.Verdict, Explanation: in.Explanation, DriftToken: now.Token, Current: true,
	}
	if in.Token.Anchor == "" {
		judgement.Anchor, judgement.AnchorHash, in.Token.AnchorHash = "", "", ""
	}
	if in.Token.ContentHash != judgement.ContentHash || in.Token.AnchorHash != judgement.AnchorHash {
		return nil, models.Errorf(models.Stale, "The newest revision has other code at %s than you saw. Look at it, then judge again.", now.After.Anchor)
	}
	if err := s.DB.Write(ctx, func(tx *database.Tx) error { return recordOnChange(ctx, tx, in.Touched.Change, judgement) }); err != nil {
		return nil, err
	}
	if judgement.Anchor != "" {
		s.Changes.TryCompareBound(ctx, actor, in.Touched.Change)
	}
	return judgement, nil
}

func recordOnChange(ctx context.Context, tx *database.Tx, ref models.ChangeRef, judgement *models.ChangeJudgement) error {
	actor := judgement.Account
	found, err := change.Find(ctx, tx, actor, ref, models.Reviewer)
	if err != nil {
		return err
	}
	if err := found.RequireCurrent(judgement.RevisionID); err != nil {
		return err
	}
	consents := judgement.Verdict != models.Drifted
	if err := review.MayApprove(found, actor); consents && err != nil {
		return err
	}
	standing, err := review.StandingOf(ctx, tx, found)
	if err != nil {
		return err
	}
	touched, err := touchedIn(standing, judgement.BindingID)
	if err != nil {
		return err
	}
	switch judgement.Gone = touched.Gone(); {
	case judgement.Verdict == models.Retire && !judgement.Gone:
		return models.Errorf(models.Invalid, "%s is still there, so it cannot be retired. Judge it compliant, drifted or not_relevant.", touched.Binding.Anchor)
	case judgement.Verdict == models.Compliant && judgement.Gone && judgement.Anchor == "":
		return models.Errorf(models.Invalid, "The change removes %s. Name its new place to rebind it, or retire the binding.", touched.Binding.Anchor)
	}
	judgement.ChangeID, judgement.Target, judgement.CreatedAt = found.ID, found.Target, tx.Now
	text := fmt.Sprintf("looked at %s and %s", touched.Label(), judgement.Sentence())
	if consents && found.IsBy(actor) {
		text += ", as an author in solo mode"
	}
	return tx.Insert(ctx, judgement, actor.Event(tx.Now, "drift.judged", text).InChange(found))
}
