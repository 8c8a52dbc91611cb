//go:build servers

package servers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/app/apptest"
	"assay/internal/servertest"
	"assay/internal/workflow/account"
	"assay/models"
	"assay/web"
)

// giteaStory is a private repository on a real Gitea, whose main branch requires Assay's status. Assay never polls it on a timer.
type giteaStory struct {
	*apptest.Fixture
	t                  *testing.T
	gitea              *servertest.Gitea
	site               string
	owner, contributor jsonAPI
}

const giteaRepo, assayRepo = "/repos/owner/shop", "/repos/store"

func (s *giteaStory) onGitea(login string) jsonAPI {
	return jsonAPI{s.t, s.gitea.URL + "/api/v1", s.gitea.AddUser(login)}
}

func (s *giteaStory) onAssay(who *models.Account) jsonAPI {
	return jsonAPI{s.t, s.site + "/api/v1", apptest.Must(s.Accounts.CreateToken(s.t.Context(), who, account.TokenInput{}))(s.t)}
}

func (s *giteaStory) push(who jsonAPI, project, branch string) {
	s.t.Helper()
	s.Source.Git("-c", "http.extraHeader=Authorization: Bearer "+who.token, "push", "--quiet", s.gitea.URL+"/"+project+".git", branch)
}

// shows waits until the head of a pull request has this status, and gives that head.
func (s *giteaStory) shows(pull int, state, words string) (head string) {
	s.t.Helper()
	apptest.Eventually(s.t, fmt.Sprintf("pull request %d shows %s: %s", pull, state, words), func() bool {
		head = s.owner.get(fmt.Sprintf("%s/pulls/%d", giteaRepo, pull)).Get("head.sha").String()
		status := s.owner.get(giteaRepo + "/commits/" + head + "/status").Get(`statuses.#(context=="assay/main")`)
		return status.Get("status").String() == state && strings.Contains(status.Get("description").String(), words)
	})
	return head
}

func newGiteaStory(t *testing.T) *giteaStory {
	s := &giteaStory{t: t, gitea: servertest.StartGitea(t), Fixture: apptest.New(t, map[string]string{
		".assay/assay.yml":       "golden: {app: {static: site}}",
		".assay/golden/home.yml": "steps: [{goto: /}, {snapshot: home}]",
		"site/index.html":        "<h1>Shop</h1>",
	})}
	site := httptest.NewServer(web.New(s.App, web.Options{}))
	t.Cleanup(site.Close)
	s.site = site.URL
	apptest.Check(t, s.Accounts.SetPublicURL(t.Context(), site.URL))
	s.owner, s.contributor = s.onGitea("owner"), s.onGitea("contributor")
	bot := s.onGitea("assay-bot")
	s.owner.do("POST", "/user/repos", map[string]any{"name": "shop", "private": true, "default_branch": "main"})
	for _, login := range []string{"contributor", "assay-bot"} {
		s.owner.do("PUT", giteaRepo+"/collaborators/"+login, map[string]any{"permission": "write"})
	}
	s.push(s.owner, "owner/shop", "main")
	apptest.Eventually(t, "Gitea has seen the push", func() bool { return !s.owner.get(giteaRepo).Get("empty").Bool() })
	s.owner.do("POST", giteaRepo+"/branch_protections", map[string]any{
		"rule_name": "main", "enable_status_check": true, "status_check_contexts": []string{"assay/main"},
	})

	admin := s.onAssay(s.Admin)
	connected := admin.do("PUT", assayRepo+"/forge", map[string]any{"kind": "gitea", "url": s.gitea.URL + "/owner/shop", "token": bot.token})
	admin.do("POST", assayRepo+"/forge/users", map[string]any{"login": "contributor", "account": s.Admin.Name})
	s.owner.do("POST", giteaRepo+"/hooks", map[string]any{
		"type": "gitea", "active": true, "events": []string{"push", "pull_request"},
		"config": map[string]any{"content_type": "json", "url": connected.Get("webhook_url").String(), "secret": connected.Get("webhook_secret").String()},
	})
	s.StartWork()
	return s
}

func TestGiteaFromPullRequestToSquashMerge(t *testing.T) {
	t.Parallel()
	s := newGiteaStory(t)
	const first, second = assayRepo + "/changes/1", assayRepo + "/changes/2"
	maintainer, reviewer := s.onAssay(s.Maintainer), s.onAssay(s.Reviewer)
	revisionOf := func(change string) int64 { return reviewer.get(change).Get("revision").Int() }

	s.Commit("restyle", "Restyle the shop", map[string]string{"site/index.html": "<h1>New shop</h1>"})
	s.push(s.contributor, "owner/shop", "restyle")
	s.contributor.do("POST", giteaRepo+"/pulls", map[string]any{"head": "restyle", "base": "main", "title": "A new look"})
	failed := s.shows(1, "failure", "golden")
	if status, _ := s.contributor.try("POST", giteaRepo+"/pulls/1/merge", map[string]any{"Do": "squash"}); status != http.StatusMethodNotAllowed {
		t.Fatalf("Gitea answered %d to a merge of a failed pull request", status)
	}

	run := maintainer.get(first).Get("run.id").Int()
	maintainer.do("POST", first+"/regenerations", map[string]any{"run": run, "scenarios": []string{"home"}, "reason": "The new look is meant"})
	if s.shows(1, "pending", "approvals") == failed {
		t.Fatal("no baseline was pushed to the pull request")
	}
	approval := map[string]any{"revision": revisionOf(first), "decision": "approve"}
	if status, _ := s.onAssay(s.Admin).try("POST", first+"/verdicts", approval); status != http.StatusForbidden {
		t.Fatalf("its author's approval got %d", status)
	}
	reviewer.do("POST", first+"/verdicts", approval)
	head := s.shows(1, "success", "")

	maintainer.do("POST", first+"/merge", map[string]any{"revision": revisionOf(first), "method": "squash"})
	apptest.Eventually(t, "the merge ends", func() bool {
		state := reviewer.get(first + "/merges").Get("merges.0.state").String()
		return state == "merged" || state == "refused"
	})
	change, pull, tip := reviewer.get(first), s.owner.get(giteaRepo+"/pulls/1"), s.owner.get(giteaRepo+"/git/commits/main")
	if change.Get("state").String() != "merged" || !pull.Get("merged").Bool() || change.Get("merged_commit").String() != tip.Get("sha").String() {
		t.Fatalf("the change is %s, after %s", change.Get("state"), reviewer.get(first+"/merges").Raw)
	}
	message := tip.Get("commit.message").String()
	if tip.Get("parents.#").Int() != 1 || !strings.Contains(message, "The new look is meant") || !strings.Contains(message, "Reviewed-Head: "+head) {
		t.Errorf("main is at %s", tip.Raw)
	}
	apptest.Eventually(t, "the one summary says merged", func() bool {
		comments := s.owner.get(giteaRepo + "/issues/1/comments")
		return comments.Get("#").Int() == 1 && strings.Contains(comments.Get("0.body").String(), "merged as")
	})

	// A fork, which started before that merge, waits for a maintainer and then for the audit of its merged result.
	s.contributor.do("POST", giteaRepo+"/forks", map[string]any{})
	s.Commit("notes", "Add notes", map[string]string{"notes.txt": "notes\n"})
	s.push(s.contributor, "contributor/shop", "notes")
	apptest.Eventually(t, "Gitea has seen the fork's branch", func() bool {
		status, _ := s.contributor.try("POST", giteaRepo+"/pulls", map[string]any{"head": "contributor:notes", "base": "main", "title": "Notes"})
		return status == http.StatusCreated
	})
	s.shows(2, "pending", "from a fork")
	maintainer.do("POST", second+"/admit", map[string]any{"revision": revisionOf(second)})
	s.shows(2, "failure", "golden")
	maintainer.do("POST", second+"/rulings", map[string]any{"revision": revisionOf(second), "kind": "override", "reason": "main has the baseline"})
	s.shows(2, "success", "override")
	s.contributor.do("PATCH", giteaRepo+"/pulls/2", map[string]any{"state": "closed"})
	s.shows(2, "pending", "No open pull request")
	if state := reviewer.get(second).Get("state").String(); state != "closed" {
		t.Errorf("the fork's change is %s", state)
	}
}
