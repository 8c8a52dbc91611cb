package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
)

type gitLab struct {
	api *rest
	// project is the path "/projects/group%2Fname".
	project string
}

func newGitLab(server *url.URL, project, token string) gitLab {
	api := newREST(server.JoinPath("api", "v4"), token, http.Header{"Accept": {"application/json"}})
	return gitLab{api: api, project: "/projects/" + url.PathEscape(project)}
}

type labUser struct {
	ID    int64  `json:"id"`
	Login string `json:"username"`
}

type mergeRequest struct {
	Number        int64   `json:"iid"`
	Title         string  `json:"title"`
	Description   string  `json:"description"`
	URL           string  `json:"web_url"`
	State         string  `json:"state"`
	Draft         bool    `json:"draft"`
	Author        labUser `json:"author"`
	Head          string  `json:"sha"`
	SourceBranch  string  `json:"source_branch"`
	TargetBranch  string  `json:"target_branch"`
	SourceProject int64   `json:"source_project_id"`
	TargetProject int64   `json:"target_project_id"`
	MergeCommit   string  `json:"merge_commit_sha"`
	SquashCommit  string  `json:"squash_commit_sha"`
	MergeUser     labUser `json:"merge_user"`
	// MergeStatus is "mergeable", or else names what stands in the way.
	MergeStatus string `json:"detailed_merge_status"`
	// HeadPipeline is the one that the merge button heeds. A list leaves it out.
	HeadPipeline pipeline `json:"head_pipeline"`
}

func (m mergeRequest) pull() Pull {
	pull := Pull{
		Number: m.Number, Title: m.Title, Body: m.Description, URL: m.URL, State: Open, Draft: m.Draft, Author: User(m.Author),
		Head: m.Head, HeadBranch: m.SourceBranch, BaseBranch: m.TargetBranch,
		Fork: m.SourceProject == 0 || m.SourceProject != m.TargetProject,
	}
	// "locked" is the moment during a merge, and stays open.
	switch m.State {
	case "merged":
		// A fast-forward makes no merge commit.
		pull.State, pull.MergeCommit, pull.MergedBy = Merged, cmp.Or(m.MergeCommit, m.SquashCommit, m.Head), User(m.MergeUser)
	case "closed":
		pull.State = Closed
	}
	return pull
}

func (g gitLab) pullPath(number int64) string {
	return fmt.Sprintf("%s/merge_requests/%d", g.project, number)
}

func (g gitLab) Self(ctx context.Context) (User, error) {
	var self labUser
	if err := g.api.get(ctx, "/user", &self); err != nil {
		return User{}, err
	}
	return User(self).checked()
}

func (g gitLab) Repository(ctx context.Context) (Repository, error) {
	var found struct {
		Project       string `json:"path_with_namespace"`
		CloneURL      string `json:"http_url_to_repo"`
		WebURL        string `json:"web_url"`
		DefaultBranch string `json:"default_branch"`
	}
	if err := g.api.get(ctx, g.project, &found); err != nil {
		return Repository{}, err
	}
	return Repository(found).checked()
}

func (g gitLab) OpenPulls(ctx context.Context) ([]Pull, error) {
	found, err := list[mergeRequest](ctx, g.api, g.project+"/merge_requests?state=opened&per_page=100")
	if err != nil {
		return nil, err
	}
	return distinctPulls(found, mergeRequest.pull)
}

func (g gitLab) Pull(ctx context.Context, number int64) (Pull, error) {
	var found mergeRequest
	if err := g.api.get(ctx, g.pullPath(number), &found); err != nil {
		return Pull{}, err
	}
	return found.pull().checked()
}
