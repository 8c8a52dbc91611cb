package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// passingStatuses are the merge statuses that may end by themselves. GitLab works out a pipeline's state in the background,
// so a commit status that has just turned green still counts as running, or as failed.
var passingStatuses = []string{"preparing", "unchecked", "checking", "approvals_syncing", "ci_still_running", "ci_must_pass", "mergeable"}

func (g gitLab) Merge(ctx context.Context, number int64, merge Merge) (string, error) {
	if merge.Method == Rebase {
		return "", fmt.Errorf("%w: on GitLab the project's settings choose a fast-forward, so use merge or squash", ErrNotMergeable)
	}
	body := map[string]any{"sha": merge.Head, "squash": merge.Method == Squash}
	if merge.Title != "" {
		field := "merge_commit_message"
		if merge.Method == Squash {
			field = "squash_commit_message"
		}
		body[field] = strings.TrimSpace(merge.Title + "\n\n" + merge.Message)
	}
	call := request{method: http.MethodPut, path: g.pullPath(number) + "/merge", body: body, once: true}
	return merged(ctx, g, number, merge, func() error {
		return whenReady(ctx, func() (bool, error) { return g.explain(ctx, number, g.api.do(ctx, call)) })
	})
}

// explain adds the reason that GitLab's refusal of a merge lacks, and tells whether that may pass.
func (g gitLab) explain(ctx context.Context, number int64, refusal error) (early bool, err error) {
	forbidden := answered(refusal, http.StatusUnauthorized, "")
	if !forbidden && !answered(refusal, http.StatusMethodNotAllowed, "") {
		return false, refusal
	}
	var found mergeRequest
	switch unread := g.api.get(ctx, g.pullPath(number), &found); {
	case unread == nil && forbidden:
		return false, fmt.Errorf("%w: the token's account may not merge into %s", ErrNotMergeable, plain(found.TargetBranch, maxContext))
	case unread == nil && found.MergeStatus != "":
		return slices.Contains(passingStatuses, found.MergeStatus), fmt.Errorf("%w: its status is %.40q", ErrNotMergeable, found.MergeStatus)
	}
	return false, refusal
}
