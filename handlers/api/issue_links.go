package api

import (
	"context"

	"assay/models"
)

func (s *server) issueLinkRoutes() {
	type (
		linkedIssues struct {
			Issues []models.LinkedIssue `json:"issues"`
		}
		assigneeQuery struct {
			Repo string `query:"repo" doc:"Only those who can see this repo"`
		}
		assigneeList struct {
			Assignees []string `json:"assignees"`
		}
		fromFinding struct {
			ChangePath
			Finding int `path:"f" doc:"1 for F-1"`
		}
		setPrefix struct {
			RepoPath
			Body struct {
				Prefix string `json:"prefix" doc:"A names issues as A-12. Empty names them as #12"`
			}
		}
	)
	route(s, "GET /repos/{name}/changes/{n}/issues", "List the issues that a change names or touches",
		func(ctx context.Context, actor *models.Account, in *ChangePath) (linkedIssues, error) {
			issues, err := s.Issues.OfChange(ctx, actor, in.ref())
			return linkedIssues{issues}, err
		})
	creating(s, "POST /repos/{name}/changes/{n}/findings/{f}/issue", "Make an issue of a finding, once",
		func(ctx context.Context, actor *models.Account, in *fromFinding) (*models.Issue, error) {
			return s.Issues.FromFinding(ctx, actor, in.ref(), in.Finding)
		})
	creating(s, "POST /repos/{name}/runs/{run}/issue", "Make an issue of a failed run, once",
		func(ctx context.Context, actor *models.Account, in *RunPath) (*models.Issue, error) {
			return s.Issues.FromRun(ctx, actor, in.ref())
		})
	route(s, "PUT /repos/{name}/issue-prefix", "Set the prefix by which texts name a repo's issues",
		func(ctx context.Context, actor *models.Account, in *setPrefix) (*models.Repo, error) {
			return s.Issues.SetPrefix(ctx, actor, in.Repo, in.Body.Prefix)
		})
	route(s, "GET /assignees", "List the accounts that an issue can be assigned to",
		func(ctx context.Context, actor *models.Account, in *assigneeQuery) (assigneeList, error) {
			names, err := s.Issues.Assignees(ctx, actor, in.Repo)
			return assigneeList{names}, err
		})
}
