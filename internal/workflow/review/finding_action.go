package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/storage/database"
	"assay/internal/workflow/change"
	"assay/models"
)

// FindingActionInput adds to a finding's thread.
type FindingActionInput struct {
	Change models.ChangeRef `json:"-"`
	// Finding is its number.
	Finding  int                  `json:"-"`
	Revision int64                `json:"revision,omitempty" doc:"The revision that was seen. A comment needs none"`
	Action   models.FindingAction `json:"action" doc:"comment, claim, confirm, reopen or waive"`
	Body     string               `json:"body,omitempty" doc:"Markdown. A comment and a waiver need it"`
}

// transition is what an action needs, and what it leads to.
type transition struct {
	from []models.FindingStatus
	to   models.FindingStatus
	role models.Role
	// closes marks an action that is a judgement of the change, which its authors cannot make.
	closes bool
}

func transitionOf(action models.FindingAction) (transition, bool) {
	unsettled := []models.FindingStatus{models.FindingOpen, models.FindingClaimed}
	switch action {
	case models.CommentOnFinding:
		return transition{role: models.Author}, true
	case models.ClaimFixed:
		return transition{from: unsettled[:1], to: models.FindingClaimed, role: models.Author}, true
	case models.ConfirmFixed:
		return transition{from: unsettled, to: models.FindingFixed, role: models.Reviewer, closes: true}, true
	case models.WaiveFinding:
		return transition{from: unsettled, to: models.FindingWaived, role: models.Maintainer, closes: true}, true
	case models.ReopenFinding:
		from := []models.FindingStatus{models.FindingClaimed, models.FindingFixed, models.FindingWaived}
		return transition{from: from, to: models.FindingOpen, role: models.Reviewer}, true
	}
	return transition{}, false
}

// MayAct says why an account cannot take an action on a finding now, or gives nil.
func MayAct(on *models.Change, finding *models.Finding, actor *models.Account, action models.FindingAction) error {
	rule, known := transitionOf(action)
	if !known {
		return models.Errorf(models.Invalid, "%q is not an action. Choose comment, claim, confirm, reopen or waive.", action)
	}
	if err := actor.Require(rule.role); err != nil {
		return err
	}
	switch {
	case rule.closes && MayApprove(on, actor) != nil:
		return models.Errorf(models.Forbidden, "This is your own change. You can claim that %s is fixed, and a reviewer confirms it.", finding.Label())
	case rule.closes && actor.IsAgent() && (action == models.WaiveFinding || finding.AccountID != actor.ID):
		return models.Errorf(models.Forbidden, "An agent can only confirm its own findings.")
	case rule.to != "" && !slices.Contains(rule.from, finding.Status):
		return models.Errorf(models.Conflict, "%s is %s already.", finding.Label(), finding.Status)
	}
	return nil
}

// ActOnFinding comments on a finding, or changes its status.
func (s *Service) ActOnFinding(ctx context.Context, actor *models.Account, in FindingActionInput) (note *models.FindingNote, err error) {
	err = s.DB.Write(ctx, func(tx *database.Tx) error {
		note, err = actWithin(ctx, tx, actor, in)
		return err
	})
	return note, err
}

// actWithin is ActOnFinding inside the caller's transaction.
func actWithin(ctx context.Context, tx *database.Tx, actor *models.Account, in FindingActionInput) (*models.FindingNote, error) {
	found, err := change.Find(ctx, tx, actor, in.Change, models.Author)
	if err != nil {
		return nil, err
	}
	finding := &models.Finding{}
	if err := tx.NewSelect().Model(finding).Where("change_id = ? AND number = ?", found.ID, in.Finding).Scan(ctx); err != nil {
		return nil, models.OrNotFound(err, "Change #%d has no finding F-%d.", found.Number, in.Finding)
	}
	if err := MayAct(found, finding, actor, in.Action); err != nil {
		return nil, err
	}
	if err := models.CheckBody("body", in.Body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Body) == "" && (in.Action == models.CommentOnFinding || in.Action == models.WaiveFinding) {
		return nil, models.Errorf(models.Invalid, "Write the comment, or the reason for the waiver.")
	}
	if in.Action != models.CommentOnFinding {
		if err := found.RequireCurrent(in.Revision); err != nil {
			return nil, err
		}
	}
	return addNote(ctx, tx, actor, found, finding, in.Action, in.Body)
}

func addNote(
	ctx context.Context, tx *database.Tx, actor *models.Account, on *models.Change, finding *models.Finding, action models.FindingAction, body string,
) (*models.FindingNote, error) {
	if rule, _ := transitionOf(action); rule.to != "" {
		finding.Status, finding.SettledOn = rule.to, 0
		if rule.closes {
			finding.SettledOn = on.RevisionID
		}
		if err := tx.Update(ctx, finding, "status", "waived_on"); err != nil {
			return nil, err
		}
	}
	note := &models.FindingNote{
		FindingID: finding.ID, RevisionID: on.RevisionID, AccountID: actor.ID, Account: actor,
		Action: action, Status: finding.Status, Body: body, CreatedAt: tx.Now,
	}
	text := fmt.Sprintf("chose %s on %s", action, finding.Label())
	return note, tx.Insert(ctx, note, actor.Event(tx.Now, "finding."+string(action), text).InChange(on))
}
