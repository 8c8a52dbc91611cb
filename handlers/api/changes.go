package api

import (
	"context"

	"assay/internal/workflow/change"
	"assay/internal/workflow/review"
	"assay/models"
)

// ChangePath names a change.
type ChangePath struct {
	RepoPath
	Number int `path:"n"`
}

func (p ChangePath) ref() models.ChangeRef { return models.ChangeRef{Repo: p.Repo, Number: p.Number} }

func (s *server) changeRoutes() {
	type (
		listChanges struct {
			RepoPath
			State  string `query:"state" doc:"open, merged, closed or all, which is the default"`
			Before int    `query:"before" doc:"The next of an earlier page"`
		}
		changeList struct {
			Changes []Change `json:"changes"`
			Next    int      `json:"next,omitempty"`
		}
		openChange struct {
			RepoPath
			Body change.OpenInput
		}
		giveVerdict struct {
			ChangePath
			Body review.VerdictInput
		}
		acceptRun struct {
			ChangePath
			Body struct {
				Run int64 `json:"run"`
			}
		}
	)
	route(s, "GET /inbox", "List the open changes by whose turn it is",
		func(ctx context.Context, actor *models.Account, _ *nothing) (Inbox, error) {
			inbox, err := s.Reviews.Inbox(ctx, actor)
			return Inbox{each(inbox.Waiting, newInboxItem), each(inbox.Others, newInboxItem), inbox.Truncated}, err
		})
	route(s, "GET /repos/{name}/changes", "List changes",
		func(ctx context.Context, actor *models.Account, in *listChanges) (changeList, error) {
			page, err := s.Reviews.List(ctx, actor, review.ListInput{Repo: in.Repo, State: models.ChangeState(in.State), Before: in.Before})
			return changeList{each(page.Changes, newChange), page.Next}, err
		})
	creating(s, "POST /repos/{name}/changes", "Open a change",
		func(ctx context.Context, actor *models.Account, in *openChange) (*ChangeDetail, error) {
			in.Body.Repo = in.Repo
			opened, err := s.Changes.Open(ctx, actor, in.Body)
			if err != nil {
				return nil, err
			}
			return s.changeDetail(ctx, actor, opened.Ref())
		})
	route(s, "GET /repos/{name}/changes/{n}", "Get a change, with its gate",
		func(ctx context.Context, actor *models.Account, in *ChangePath) (*ChangeDetail, error) {
			return s.changeDetail(ctx, actor, in.ref())
		})
	route(s, "POST /repos/{name}/changes/{n}/close", "Close a change",
		func(ctx context.Context, actor *models.Account, in *ChangePath) (*ChangeDetail, error) {
			if err := s.Changes.Close(ctx, actor, in.ref()); err != nil {
				return nil, err
			}
			return s.changeDetail(ctx, actor, in.ref())
		})
	creating(s, "POST /repos/{name}/changes/{n}/verdicts", "Approve or block a revision",
		func(ctx context.Context, actor *models.Account, in *giveVerdict) (Verdict, error) {
			in.Body.Change = in.ref()
			verdict, err := s.Reviews.Submit(ctx, actor, in.Body)
			if err != nil {
				return Verdict{}, err
			}
			return newVerdict(verdict), nil
		})
	creating(s, "POST /repos/{name}/changes/{n}/acceptances", "Accept the run under the change's own policy",
		func(ctx context.Context, actor *models.Account, in *acceptRun) (*ChangeDetail, error) {
			if err := s.Reviews.AcceptRun(ctx, actor, in.ref(), in.Body.Run); err != nil {
				return nil, err
			}
			return s.changeDetail(ctx, actor, in.ref())
		})
}

func (s *server) changeDetail(ctx context.Context, actor *models.Account, ref models.ChangeRef) (*ChangeDetail, error) {
	overview, err := s.Reviews.Get(ctx, actor, ref)
	if err != nil {
		return nil, err
	}
	return &ChangeDetail{
		Change: newChange(overview.Standing), Revisions: overview.Revisions, Events: overview.Events,
		Regenerations: each(overview.Regenerations, newRegeneration),
	}, nil
}
