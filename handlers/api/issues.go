package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"assay/internal/workflow/issue"
	"assay/models"
)

// IssuePath names an issue.
type IssuePath struct {
	RepoPath
	Number int `path:"n"`
}

func (p IssuePath) ref() models.IssueRef { return models.IssueRef{Repo: p.Repo, Number: p.Number} }

type issueQuery struct {
	RepoPath
	State    string   `query:"state" doc:"open, which is the default, closed or all"`
	Query    string   `query:"q" doc:"Words of the title, body or comments, or an issue's number"`
	Labels   []string `query:"label,explode" doc:"Each must be there"`
	Assignee string   `query:"assignee" doc:"An account's name, or - for nobody"`
	Author   string   `query:"author"`
	Anchor   string   `query:"anchor" doc:"A folder, file or symbol"`
	Commit   string   `query:"commit" doc:"The start of a commit anchor"`
	Dangling bool     `query:"dangling" doc:"Only those with an anchor that the default branch lacks"`
	Sort     string   `query:"sort" doc:"newest, oldest or updated"`
	Page     int      `query:"page"`
	PerPage  int      `query:"per_page"`
}

// issueClash is the 409 of an edit, with both texts.
type issueClash struct {
	huma.ErrorModel
	Version int                 `json:"version"`
	Clashes []models.IssueClash `json:"clashes"`
}

func newIssueClash(clash *models.IssueClashError) *issueClash {
	refusal := huma.ErrorModel{Status: http.StatusConflict, Title: http.StatusText(http.StatusConflict), Detail: clash.Error()}
	return &issueClash{refusal, clash.Version, clash.Clashes}
}

func (s *server) issueRoutes() {
	type (
		create struct {
			RepoPath
			Body issue.CreateInput
		}
		edit struct {
			IssuePath
			Body issue.EditInput
		}
		comment struct {
			IssuePath
			Body issue.CommentInput
		}
		version struct {
			IssuePath
			Version int `path:"version" doc:"0 is the newest"`
		}
		tick struct {
			IssuePath
			ID   string `path:"id" doc:"Such as CT_01"`
			Body issue.TickInput
		}
	)
	route(s, "GET /repos/{name}/issues", "List and search issues",
		func(ctx context.Context, actor *models.Account, in *issueQuery) (*models.IssuePage, error) {
			return s.Issues.List(ctx, actor, issue.Filter{
				Repo: in.Repo, State: in.State, Query: in.Query, Labels: in.Labels, Assignee: in.Assignee, Author: in.Author,
				Anchor: in.Anchor, Commit: in.Commit, Dangling: in.Dangling, Sort: in.Sort, Page: in.Page, PerPage: in.PerPage,
			})
		})
	creating(s, "POST /repos/{name}/issues", "Open an issue",
		func(ctx context.Context, actor *models.Account, in *create) (*models.IssueOverview, error) {
			in.Body.Repo = in.Repo
			created, err := s.Issues.Create(ctx, actor, in.Body)
			if err != nil {
				return nil, err
			}
			return s.Issues.AsWritten(ctx, actor, created), nil
		})
	route(s, "GET /repos/{name}/issues/{n}", "Get an issue, with its anchors, linked changes and timeline",
		func(ctx context.Context, actor *models.Account, in *IssuePath) (*models.IssueOverview, error) {
			return s.Issues.Get(ctx, actor, in.ref())
		})
	route(s, "PATCH /repos/{name}/issues/{n}", "Edit an issue, merging with edits since the version that you saw",
		func(ctx context.Context, actor *models.Account, in *edit) (*models.Issue, error) {
			in.Body.Issue = in.ref()
			return s.Issues.Edit(ctx, actor, in.Body)
		})
	route(s, "GET /repos/{name}/issues/{n}/versions/{version}", "Get an issue's fields as one edit left them",
		func(ctx context.Context, actor *models.Account, in *version) (*models.Issue, error) {
			return s.Issues.Version(ctx, actor, in.ref(), in.Version)
		})
	creating(s, "POST /repos/{name}/issues/{n}/comments", "Comment on an issue",
		func(ctx context.Context, actor *models.Account, in *comment) (*models.IssueEvent, error) {
			in.Body.Issue = in.ref()
			return s.Issues.Comment(ctx, actor, in.Body)
		})
	route(s, "PUT /repos/{name}/issues/{n}/deliverables/{id}", "Tick or untick a deliverable",
		func(ctx context.Context, actor *models.Account, in *tick) (*models.Issue, error) {
			in.Body.Issue, in.Body.ID = in.ref(), in.ID
			return s.Issues.Tick(ctx, actor, in.Body)
		})
	route(s, "POST /repos/{name}/issues/{n}/close", "Close an issue",
		func(ctx context.Context, actor *models.Account, in *turnIssue) (*models.Issue, error) {
			return s.Issues.Close(ctx, actor, in.input())
		})
	route(s, "POST /repos/{name}/issues/{n}/reopen", "Reopen an issue",
		func(ctx context.Context, actor *models.Account, in *turnIssue) (*models.Issue, error) {
			return s.Issues.Reopen(ctx, actor, in.input())
		})
	s.issueLinkRoutes()
}

// turnIssue closes or reopens, and needs no body.
type turnIssue struct {
	IssuePath
	Body *issue.CommentInput
}

func (t *turnIssue) input() issue.CommentInput {
	if t.Body == nil {
		return issue.CommentInput{Issue: t.ref()}
	}
	return issue.CommentInput{Issue: t.ref(), Body: t.Body.Body}
}
