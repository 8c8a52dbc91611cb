//go:build servers

package servers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/internal/app/apptest"
	"assay/internal/engine/forge"
	"assay/internal/engine/git/gittest"
	"assay/internal/servertest"
)

// giteaAccount calls Gitea's API as a person would, past Assay's client.
type giteaAccount struct {
	server      *servertest.Gitea
	name, token string
}

func (a giteaAccount) call(t *testing.T, method, path, body string) gjson.Result {
	t.Helper()
	return jsonAPI{t, a.server.URL + "/api/v1", a.token}.do(method, path, json.RawMessage(cmp.Or(body, "null")))
}

func (a giteaAccount) remote() string {
	return strings.Replace(a.server.URL, "://", "://"+forge.Gitea.GitUser()+":"+a.token+"@", 1) + "/team/shop.git"
}

func TestTheEnginesAgainstGitea(t *testing.T) {
	t.Parallel()
	server := servertest.StartGitea(t)
	owner, outsider := giteaAccount{server, "team", server.AddUser("team")}, giteaAccount{server, "outsider", server.AddUser("outsider")}
	t.Run("as a sign-in provider", func(t *testing.T) { signInAtGitea(t, owner) })

	const repo = "/repos/team/shop"
	owner.call(t, "POST", "/user/repos", `{"name": "shop", "default_branch": "main"}`)
	client := apptest.Must(forge.New(forge.Config{Kind: forge.Gitea, Server: server.URL, Project: "team/shop", Token: owner.token}))(t)
	self := apptest.Must(client.Self(t.Context()))(t)
	work := gittest.New(t)
	work.Commit("Start", map[string]string{"cart.py": "total = 1\n"})
	work.Git("switch", "--create", "refund")
	first := work.Commit("Refund", map[string]string{"cart.py": "total = 0\n"})
	work.Git("push", owner.remote(), "main", "refund")
	apptest.Eventually(t, "Gitea sees the push", func() bool { return !owner.call(t, "GET", repo, "").Get("empty").Bool() })
	owner.call(t, "POST", repo+"/pulls", `{"head": "refund", "base": "main", "title": "Refund"}`)

	t.Run("a push is told by a signed webhook", func(t *testing.T) {
		var events sync.Map
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(r.Body)
			event, parseErr := forge.ParseEvent(forge.Gitea, r.Header, body)
			if err := errors.Join(err, parseErr, forge.Verify(forge.Gitea, "secret", r.Header, body)); err != nil {
				t.Errorf("%+v: %v", event, err)
			}
			events.Store(event, true)
		}))
		defer receiver.Close()
		owner.call(t, "POST", repo+"/hooks", fmt.Sprintf(`{"type": "gitea", "active": true, "events": ["push", "pull_request"],
			"config": {"url": %q, "content_type": "json", "secret": "secret"}}`, receiver.URL))
		head := work.Commit("More", map[string]string{"tax.py": "rate = 1\n"})
		work.Git("push", owner.remote(), "refund")
		for _, want := range []forge.Event{{Branch: "refund"}, {Pull: 1}} {
			want.Project, want.Sender, want.Pushed = "team/shop", self, head
			apptest.Eventually(t, fmt.Sprintf("%+v", want), func() bool { _, seen := events.Load(want); return seen })
		}
	})
	head := work.Git("rev-parse", "HEAD")

	t.Run("statuses and one comment", func(t *testing.T) {
		for _, state := range []forge.State{forge.Pending, forge.Pending, forge.Errored, forge.Success, forge.Failure} {
			apptest.Check(t, client.SetStatus(t.Context(), head, forge.Status{State: state, Context: forge.StatusContext("main")}))
			if got := owner.call(t, "GET", repo+"/commits/"+head+"/status", "").Get("statuses.0.status").String(); got != string(state) {
				t.Errorf("the status is %s, want %s", got, state)
			}
		}
		outsider.call(t, "POST", repo+"/issues/1/comments", `{"body": "<!-- assay -->"}`)
		deleted := apptest.Must(forge.PutComment(t.Context(), client, 1, 0, "<!-- assay -->", "first"))(t)
		owner.call(t, "DELETE", fmt.Sprint(repo, "/issues/comments/", deleted), "")
		apptest.Must(forge.PutComment(t.Context(), client, 1, deleted, "<!-- assay -->", "second"))(t)
		apptest.Must(forge.PutComment(t.Context(), client, 1, 0, "<!-- assay -->", "third"))(t)
		if got := fmt.Sprintf("%q", owner.call(t, "GET", repo+"/issues/1/comments", "").Get("#.body").Value()); got != `["<!-- assay -->" "<!-- assay -->\nthird"]` {
			t.Errorf("the comments are %s", got)
		}
	})

	t.Run("an outsider's pull requests are forks", func(t *testing.T) {
		outsider.call(t, "POST", repo+"/forks", "{}")
		outsider.call(t, "POST", repo+"/pulls", `{"head": "outsider:refund", "base": "main", "title": "WIP: From a fork"}`)
		work.Git("push", outsider.remote(), "refund:refs/for/main/branchless")
		var got []string
		for _, pull := range apptest.Must(client.OpenPulls(t.Context()))(t) {
			fetchable := strings.HasPrefix(work.Git("ls-remote", owner.remote(), forge.Gitea.PullRef(pull.Number)), head)
			got = append(got, fmt.Sprint(pull.Author.Login, " fork ", pull.Fork, " draft ", pull.Draft, " at head ", fetchable && pull.Head == head))
		}
		want := "outsider fork true draft false at head true; outsider fork true draft true at head true; team fork false draft false at head true"
		if strings.Join(got, "; ") != want {
			t.Errorf("the pull requests are %q", got)
		}
	})

	t.Run("only the judged head is merged", func(t *testing.T) {
		if _, err := client.Merge(t.Context(), 1, forge.Merge{Head: first, Method: forge.Squash}); !errors.Is(err, forge.ErrHeadMoved) {
			t.Fatalf("an old head gives %v", err)
		}
		if _, err := client.Merge(t.Context(), 2, forge.Merge{Head: head, Method: forge.Squash}); !errors.Is(err, forge.ErrNotMergeable) {
			t.Fatalf("a draft gives %v", err)
		}
		merge := forge.Merge{Head: head, Method: forge.Squash, Title: "Refund an order", Message: "Approved"}
		commit := apptest.Must(client.Merge(t.Context(), 1, merge))(t)
		work.Git("fetch", owner.remote(), "main")
		if got := work.Git("log", "-1", "--format=%H %P %s", "FETCH_HEAD"); got != commit+" "+work.Git("rev-parse", "main")+" Refund an order" {
			t.Errorf("the target is at %s", got)
		}
		if again := apptest.Must(client.Merge(t.Context(), 1, merge))(t); again != commit {
			t.Errorf("a repeat gives %s", again)
		}
	})
}
