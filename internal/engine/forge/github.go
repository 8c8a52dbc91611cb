package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

type gitHub struct{ hub }

func newGitHub(server *url.URL, project, token string) gitHub {
	header := http.Header{}
	header.Set("Accept", "application/vnd.github+json")
	// The next version, 2026-03-10, leaves merge_commit_sha out of a pull request.
	header.Set("X-GitHub-Api-Version", "2022-11-28")
	return gitHub{hub{api: newREST(gitHubAPI(server), token, header), repo: "/repos/" + project, pageSize: "per_page=100"}}
}

// gitHubAPI finds the API: GitHub's own service has a host for it, and Enterprise Server a path.
func gitHubAPI(server *url.URL) *url.URL {
	if host := strings.TrimPrefix(server.Host, "www."); host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return &url.URL{Scheme: "https", Host: "api." + host}
	}
	return server.JoinPath("api", "v3")
}

func (g gitHub) Merge(ctx context.Context, number int64, merge Merge) (string, error) {
	body := map[string]any{"sha": merge.Head, "merge_method": merge.Method}
	if merge.Title != "" {
		body["commit_title"], body["commit_message"] = merge.Title, merge.Message
	}
	return merged(ctx, g, number, merge, func() error {
		return g.api.do(ctx, request{method: http.MethodPut, path: fmt.Sprintf("%s/pulls/%d/merge", g.repo, number), body: body, once: true})
	})
}
