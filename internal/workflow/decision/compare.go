package decision

import (
	"context"

	"assay/internal/engine/anchor"
	"assay/internal/engine/git"
	"assay/internal/workflow/repo"
	"assay/models"
)

// Compare gives a judge the decision's text with a binding's code before and after.
// For a rebind's candidate, the code before is the baseline of the binding that it would replace.
func (s *Service) Compare(ctx context.Context, actor *models.Account, ref BindingRef) (comparison *models.Comparison, err error) {
	found, err := repo.Find(ctx, s.DB.Read, actor, ref.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	t := &target{repo: found, metrics: &models.SyncMetrics{}, reading: true}
	err = s.atTip(ctx, t, func() error {
		comparison, err = s.compare(ctx, t, ref)
		return err
	})
	return comparison, err
}

func (s *Service) compare(ctx context.Context, t *target, ref BindingRef) (*models.Comparison, error) {
	d, err := s.read(ctx, t.repo.ID, ref.ID, t.metrics)
	if err != nil {
		return nil, err
	}
	b, err := bindingOf(d, ref.Binding)
	if err != nil {
		return nil, err
	}
	origin := b
	if attempt := attemptFor(d, b); attempt != nil {
		if origin, err = bindingOf(d, attempt.BindingID); err != nil {
			return nil, err
		}
	}
	comparison := &models.Comparison{Text: d.Text, Binding: b, Token: b.Token, Advice: b.Advice, Sync: t.metrics}
	if comparison.Before, err = t.side(ctx, origin.BaselineCommit, origin.Anchor); err != nil {
		return nil, err
	}
	if comparison.After, err = t.side(ctx, b.Token.Commit, b.Anchor); err == nil && t.opened[b.Token.Commit] == nil {
		err = unreadable(git.ErrUnknownRef)
	}
	return comparison, err
}

func (c *commits) side(ctx context.Context, commit, name string) (models.BoundCode, error) {
	code, err := c.resolve(ctx, commit, name)
	side := models.BoundCode{Anchor: name, Commit: commit, Line: code.Line, EndLine: code.EndLine, Missing: code.Hash == "", Unreadable: code.Unreadable}
	if err != nil || side.Missing {
		return side, err
	}
	text, err := anchor.Text(c.opened[commit], code)
	side.Code = models.Storable(text)
	return side, unreadable(err)
}
