package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

type gitea struct{ hub }

func newGitea(server *url.URL, project, token string) gitea {
	api := newREST(server.JoinPath("api", "v1"), token, http.Header{"Accept": {"application/json"}})
	return gitea{hub{api: api, repo: "/repos/" + project, pageSize: "limit=50"}}
}

func (g gitea) Merge(ctx context.Context, number int64, merge Merge) (string, error) {
	call := request{
		method: http.MethodPost, path: fmt.Sprintf("%s/pulls/%d/merge", g.repo, number), once: true,
		body: map[string]any{
			"Do": merge.Method, "head_commit_id": merge.Head, "MergeTitleField": merge.Title, "MergeMessageField": merge.Message,
		},
	}
	return merged(ctx, g, number, merge, func() error {
		// After each push Gitea looks for conflicts in the background, and refuses to merge meanwhile.
		return whenReady(ctx, func() (bool, error) {
			err := g.api.do(ctx, call)
			return answered(err, http.StatusMethodNotAllowed, "try again later"), err
		})
	})
}
