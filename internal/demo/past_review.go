package demo

import (
	"context"
	"fmt"
	"io"
	"os"

	"assay/internal/app"
	"assay/internal/engine/gate"
	"assay/internal/engine/workspace"
	"assay/internal/workflow/change"
	"assay/internal/workflow/merge"
	"assay/internal/workflow/review"
	"assay/models"
)

// pastReview takes one change from a block to its merge, so that History has a review, a flake and an exception to show.
type pastReview struct {
	*app.App
	clone  Repo
	as     map[models.Role]*models.Account
	change models.ChangeRef
}

// holdPastReview does nothing if an earlier start began it. No worker runs yet, so it carries out its own run and merge.
func holdPastReview(ctx context.Context, installation *app.App, installed Installed, log io.Writer) error {
	source := Repo{Clone: installed.Source}
	if begun := source.git(ctx, []string{"rev-parse", "--verify", "refs/heads/" + exportTarget}) == nil; begun {
		return nil
	}
	fmt.Fprintln(log, "Reviewing and merging a first change")
	scratch, err := os.MkdirTemp("", "assay-demo-review-")
	if err != nil {
		return err
	}
	defer workspace.Remove(scratch)
	past := &pastReview{App: installation, as: map[models.Role]*models.Account{}}
	for _, account := range installed.Accounts {
		past.as[account.Role] = account
	}
	if past.clone, err = installed.cloneInto(ctx, scratch); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{past.clone.pushExport, past.open, past.block, past.fix, past.approve, past.merge} {
		if err := step(ctx); err != nil {
			return fmt.Errorf("hold the sample review: %w", err)
		}
	}
	return nil
}

func (p *pastReview) open(ctx context.Context) error {
	if err := p.clone.pushExportEdit(ctx, "Quote the notes in the ledger export", `%s,%s,%s`, `%s,%s,"%s"`); err != nil {
		return err
	}
	opened, err := p.Changes.Open(ctx, p.as[models.Author], change.OpenInput{Repo: RepoName, Branch: exportBranch, Target: exportTarget})
	if err == nil {
		p.change = opened.Ref()
	}
	return err
}

func (p *pastReview) now(ctx context.Context) (*review.Overview, error) {
	return p.Reviews.Get(ctx, p.as[models.Viewer], p.change)
}

func (p *pastReview) block(ctx context.Context) error {
	now, err := p.now(ctx)
	if err != nil {
		return err
	}
	_, err = p.Reviews.Submit(ctx, p.as[models.Reviewer], review.VerdictInput{
		Change: p.change, Revision: now.Change.RevisionID, Decision: gate.Block, Body: "A comma in a note is safe now, but a quotation mark is not.",
		Findings: []review.FindingInput{{
			Severity: "P1", Title: "A quotation mark in a note ends its field", Path: exportScript, Line: 4,
			Body: "The note `12\" lamp` breaks its row. CSV wants each mark doubled.",
		}},
	})
	return err
}

func (p *pastReview) fix(ctx context.Context) error {
	if err := p.clone.pushExportEdit(ctx, "Double the quotation marks in a note", `"$note"`, `"$(printf %s "$note" | sed 's/"/""/g')"`); err != nil {
		return err
	}
	if _, err := p.Changes.Sync(ctx, p.as[models.Author], RepoName); err != nil {
		return err
	}
	now, err := p.now(ctx)
	if err != nil {
		return err
	}
	_, err = p.Reviews.ActOnFinding(ctx, p.as[models.Author], review.FindingActionInput{Change: p.change, Finding: 1, Revision: now.Change.RevisionID, Action: models.ClaimFixed})
	if err != nil {
		return err
	}
	return p.Audits.Work(ctx, models.RunJob{RunID: now.Run.ID})
}

func (p *pastReview) approve(ctx context.Context) error {
	now, err := p.now(ctx)
	if err != nil {
		return err
	}
	reviewer, revision := p.as[models.Reviewer], now.Change.RevisionID
	if _, err := p.Reviews.ActOnFinding(ctx, reviewer, review.FindingActionInput{Change: p.change, Finding: 1, Revision: revision, Action: models.ConfirmFixed}); err != nil {
		return err
	}
	_, err = p.Reviews.Submit(ctx, reviewer, review.VerdictInput{Change: p.change, Revision: revision, Decision: gate.Approve, Body: "The marks are doubled now."})
	return err
}

// merge overrides the gate first, since the export's policy wants a second approval.
func (p *pastReview) merge(ctx context.Context) error {
	now, err := p.now(ctx)
	if err != nil {
		return err
	}
	_, err = p.Reviews.Rule(ctx, p.as[models.Maintainer], review.RulingInput{
		Change: p.change, Revision: now.Change.RevisionID, Kind: models.Override, Reason: "The second reviewer is away, and the accountants need this today",
	})
	if err != nil {
		return err
	}
	queued, err := p.Merges.Start(ctx, p.as[models.Author], merge.Input{Change: p.change, Revision: now.Change.RevisionID})
	if err != nil {
		return err
	}
	return p.Merges.Work(ctx, models.MergeJob{MergeID: queued.ID})
}
