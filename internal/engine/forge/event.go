package forge

import (
	"errors"
	"mime"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrNotJSON means that a delivery's body is a form, or broken.
var ErrNotJSON = errors.New("the webhook's body is not JSON: set its content type to application/json")

// Event is what a delivery hints at. Deliveries are lost, repeated and reordered, so read the state itself from the [Client].
// An event of no interest has neither Pull nor Branch.
type Event struct {
	// Project is the repository's full path.
	Project string
	Sender  User
	// Pull is the number of the pull request that the event is about.
	Pull int64
	// Branch is the branch that was pushed to, in a push event.
	Branch string
	// Pushed is the commit that Sender pushed to Branch or to Pull's head, if that is what happened.
	Pushed string
}

// ParseEvent reads a delivery that [Verify] has accepted.
func ParseEvent(kind Kind, header http.Header, body []byte) (Event, error) {
	mediaType, _, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil || mediaType != "application/json" || !gjson.ValidBytes(body) {
		return Event{}, ErrNotJSON
	}
	payload := gjson.ParseBytes(body)
	switch kind {
	case GitLab:
		return gitLabEvent(payload), nil
	case Gitea:
		return hubEvent(firstHeader(header, "X-Gitea-Event", "X-Forgejo-Event"), payload), nil
	default:
		return hubEvent(header.Get("X-GitHub-Event"), payload), nil
	}
}

func hubEvent(name string, payload gjson.Result) Event {
	event := Event{
		Project: payload.Get("repository.full_name").String(),
		Sender:  User{ID: payload.Get("sender.id").Int(), Login: payload.Get("sender.login").String()},
	}
	switch name {
	case "push":
		event.Branch, event.Pushed = pushOf(payload)
	case "pull_request":
		event.Pull = payload.Get("pull_request.number").Int()
		// GitHub and Gitea spell it differently.
		if action := payload.Get("action").String(); action == "synchronize" || action == "synchronized" {
			event.Pushed = payload.Get("pull_request.head.sha").String()
		}
	}
	return event
}

func gitLabEvent(payload gjson.Result) Event {
	event := Event{Project: payload.Get("project.path_with_namespace").String()}
	switch payload.Get("object_kind").String() {
	case "push":
		event.Sender = User{ID: payload.Get("user_id").Int(), Login: payload.Get("user_username").String()}
		event.Branch, event.Pushed = pushOf(payload)
	case "merge_request":
		event.Sender = User{ID: payload.Get("user.id").Int(), Login: payload.Get("user.username").String()}
		event.Pull = payload.Get("object_attributes.iid").Int()
		if payload.Get("object_attributes.oldrev").String() != "" {
			event.Pushed = payload.Get("object_attributes.last_commit.id").String()
		}
	}
	return event
}

func pushOf(payload gjson.Result) (branch, commit string) {
	branch, isBranch := strings.CutPrefix(payload.Get("ref").String(), "refs/heads/")
	if !isBranch {
		return "", ""
	}
	commit = payload.Get("after").String()
	if deleted := strings.Trim(commit, "0") == ""; deleted {
		return branch, ""
	}
	return branch, commit
}
