package forgetest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/forge"
)

// gitLab is a project that merges with a merge commit, and squashes by a fast-forward.
type gitLab struct{ *Server }

func (g gitLab) mount(mux *http.ServeMux) {
	project := "/api/v4/projects/" + url.PathEscape(Project)
	request := project + "/merge_requests/{number}"
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, g.user(Bot)) })
	mux.HandleFunc("GET "+project, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, g.project()) })
	mux.HandleFunc("GET "+project+"/merge_requests", func(w http.ResponseWriter, r *http.Request) {
		listed := g.pulls
		if r.URL.Query().Get("state") == "opened" {
			listed = g.openPulls()
		}
		g.replyPage(w, r, 20, each(listed, g.mergeRequest))
	})
	mux.HandleFunc("GET "+request, g.withPull(func(w http.ResponseWriter, _ *http.Request, p *pull) {
		described := g.mergeRequest(p)
		if described["head_pipeline"] = nil; p.pipeline != nil {
			described["head_pipeline"] = object{"id": p.pipeline.id, "project_id": projectID, "sha": p.pipeline.commit, "ref": p.pipeline.ref}
		}
		reply(w, http.StatusOK, described)
	}))
	mux.HandleFunc("PUT "+request+"/merge", g.withPull(g.putMerge))
	mux.HandleFunc("POST "+project+"/statuses/{commit}", g.postStatus)
	mux.HandleFunc("GET "+project+"/repository/commits/{commit}", g.getCommit)
	mux.HandleFunc("GET "+request+"/notes", g.withPull(func(w http.ResponseWriter, r *http.Request, p *pull) {
		notes := each(g.commentsOn(p.number), g.note)
		if r.URL.Query().Get("sort") != "asc" {
			slices.Reverse(notes)
		}
		g.replyPage(w, r, 20, notes)
	}))
	mux.HandleFunc("POST "+request+"/notes", g.withPull(func(w http.ResponseWriter, r *http.Request, p *pull) {
		reply(w, http.StatusCreated, g.note(g.addComment(Bot, p.number, withoutQuickActions(p, fields(r)("body")))))
	}))
	mux.HandleFunc("PUT "+request+"/notes/{id}", g.withPull(func(w http.ResponseWriter, r *http.Request, p *pull) {
		comment := g.comment(r.PathValue("id"))
		if comment == nil || comment.Pull != p.number {
			refuse(w, http.StatusNotFound, "404 Not found")
			return
		}
		comment.Body, comment.Edits = withoutQuickActions(p, fields(r)("body")), comment.Edits+1
		reply(w, http.StatusOK, g.note(*comment))
	}))
}

// withoutQuickActions carries out /close, which stands for all of them.
func withoutQuickActions(p *pull, body string) string {
	lines := strings.Split(strings.ReplaceAll(body, "\r", ""), "\n")
	if slices.Contains(lines, "/close") {
		p.state = forge.Closed
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "/close" }), "\n")
}

func (g gitLab) user(login string) object { return object{"id": g.userID(login), "username": login} }

func (g gitLab) note(c Comment) object {
	return object{"id": c.ID, "body": c.Body, "author": g.user(c.Author), "system": false}
}

func (g gitLab) project() object {
	return object{"id": projectID, "path_with_namespace": Project, "web_url": g.WebURL(), "http_url_to_repo": g.CloneURL(), "default_branch": "main"}
}

func (g gitLab) mergeRequest(p *pull) object {
	described := object{
		"id": 1000 + p.number, "iid": p.number, "title": p.Title, "description": orNull(p.Body), "draft": p.Draft, "author": g.user(p.Author),
		"web_url": fmt.Sprintf("%s/-/merge_requests/%d", g.WebURL(), p.number), "sha": p.head,
		"state":         map[forge.PullState]string{forge.Open: "opened", forge.Closed: "closed", forge.Merged: "merged"}[p.state],
		"source_branch": p.Branch, "target_branch": p.Target, "source_project_id": p.sourceID(), "target_project_id": projectID,
		"merge_commit_sha": orNull(p.mergeCommit), "squash_commit_sha": nil, "merge_user": nil, "detailed_merge_status": g.mergeStatus(p),
	}
	if p.state == forge.Merged {
		described["merge_user"] = g.user(p.mergedBy)
	}
	if p.squashed {
		described["merge_commit_sha"], described["squash_commit_sha"] = nil, p.mergeCommit
	}
	return described
}

func (gitLab) mergeStatus(p *pull) string {
	switch {
	case p.state != forge.Open:
		return "not_open"
	case p.Draft:
		return "draft_status"
	}
	return "mergeable"
}

func (g gitLab) putMerge(w http.ResponseWriter, r *http.Request, p *pull) {
	field := fields(r)
	squash, message := field("squash") == "true", field("merge_commit_message")
	if squash {
		message = field("squash_commit_message")
	}
	switch {
	case field("sha") != "" && field("sha") != p.head:
		refuse(w, http.StatusConflict, "SHA does not match HEAD of source branch: "+p.head)
	case g.mergeStatus(p) != "mergeable":
		refuse(w, http.StatusMethodNotAllowed, "405 Method Not Allowed")
	case !g.merge(p, Bot, squash, message):
		refuse(w, http.StatusUnprocessableEntity, "Branch cannot be merged")
	default:
		reply(w, http.StatusOK, g.mergeRequest(p))
	}
}

func (g gitLab) pullEvent(p *pull, action, sender, oldHead string) (string, object) {
	action = map[string]string{"opened": "open", "closed": "close", "reopened": "reopen", "edited": "update", "synchronize": "update"}[action]
	if p.state == forge.Merged {
		action = "merge"
	}
	attributes := object{
		"id": 1000 + p.number, "iid": p.number, "action": action, "author_id": g.userID(p.Author),
		"source_branch": p.Branch, "target_branch": p.Target, "last_commit": object{"id": p.head},
	}
	if oldHead != "" {
		attributes["oldrev"] = oldHead
	}
	return "Merge Request Hook", object{"object_kind": "merge_request", "user": g.user(sender), "project": g.project(), "object_attributes": attributes}
}

func (g gitLab) pushEvent(branch, before, after, sender string) (string, object) {
	return "Push Hook", object{
		"object_kind": "push", "ref": "refs/heads/" + branch, "before": before, "after": after,
		"user_id": g.userID(sender), "user_username": sender, "project": g.project(),
	}
}

func (gitLab) sign(header http.Header, name, secret string, _ []byte) {
	header.Set("X-Gitlab-Event", name)
	header.Set("Idempotency-Key", rand.Text())
	if secret != "" {
		header.Set("X-Gitlab-Token", secret)
	}
}
