package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"assay/internal/engine/git"
)

// pipeline is what a status belongs to on GitLab. One with no ID is yet to be made.
type pipeline struct {
	ID      int64  `json:"id"`
	Project int64  `json:"project_id"`
	Commit  string `json:"sha"`
	Ref     string `json:"ref"`
}

// GitLab has no state for an error, and it must block as a failure does.
var gitLabStates = map[State]string{Pending: "pending", Success: "success", Failure: "failed", Errored: "failed"}

func (g gitLab) SetStatus(ctx context.Context, commit string, status Status) error {
	status, err := status.fitted(commit)
	if err != nil {
		return err
	}
	body := map[string]any{"state": gitLabStates[status.State], "name": status.Context, "description": status.Description}
	if status.URL != "" {
		body["target_url"] = status.URL
	}
	place, err := g.placeFor(ctx, commit, status)
	if err != nil {
		return err
	}
	if place.Ref != "" && len(place.Ref) <= maxURL {
		body["ref"] = place.Ref
	}
	if place.ID != 0 {
		body["pipeline_id"] = place.ID
	}
	call := request{method: http.MethodPost, path: g.project + "/statuses/" + place.Commit, body: body, into: &struct{}{}}
	for attempt := 1; ; attempt++ {
		err := g.api.do(ctx, call)
		// A status is a state machine, with no step from pending or running to pending. Both block a merge.
		if status.State == Pending &&
			(answered(err, http.StatusBadRequest, "via :enqueue from :pending") || answered(err, http.StatusBadRequest, "via :enqueue from :running")) {
			return nil
		}
		// 409 means that another status of the commit is being written.
		busy, ok := errors.AsType[*Error](err)
		if !ok || busy.Status != http.StatusConflict {
			return err
		}
		if busy.Wait = firstPause << (attempt - 1); attempt == attempts {
			return busy
		}
		if err := pause(ctx, busy.Wait); err != nil {
			return err
		}
	}
}

// placeFor finds where a status belongs. A merge request heeds one pipeline, so the status joins that one: a pipeline of
// its own would displace the project's CI, or be displaced by it. With none to join, it starts one on a ref that holds the commit.
func (g gitLab) placeFor(ctx context.Context, commit string, status Status) (pipeline, error) {
	if status.Pull == 0 {
		return pipeline{Commit: commit, Ref: status.Ref}, nil
	}
	var found mergeRequest
	if err := g.api.get(ctx, g.pullPath(status.Pull), &found); errors.Is(err, ErrNotFound) {
		return pipeline{Commit: commit, Ref: status.Ref}, nil
	} else if err != nil {
		return pipeline{}, err
	}
	switch joins, err := g.tests(ctx, found, commit); {
	case joins || err != nil:
		return found.HeadPipeline, err
	case found.pull().Fork:
		return pipeline{Commit: commit, Ref: GitLab.PullRef(status.Pull)}, nil
	default:
		return pipeline{Commit: commit, Ref: found.SourceBranch}, nil
	}
}

// tests reports whether the merge request's pipeline runs in this project, on the commit or on GitLab's trial merge of it.
func (g gitLab) tests(ctx context.Context, of mergeRequest, commit string) (bool, error) {
	head := of.HeadPipeline
	if head.Project != of.TargetProject || !git.IsID(head.Commit) {
		return false, nil
	}
	if head.Commit == commit || head.Ref != fmt.Sprintf("refs/merge-requests/%d/merge", of.Number) {
		return head.Commit == commit, nil
	}
	var trial struct {
		Parents []string `json:"parent_ids"`
	}
	err := g.api.get(ctx, g.project+"/repository/commits/"+head.Commit, &trial)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return len(trial.Parents) == 2 && trial.Parents[1] == commit, err
}
