package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"assay/internal/engine/git"
)

// merged sends a merge once, and then reads what became of the pull request. The forges give one status for several causes,
// and an answer can be lost after the merge was made, so the pull request itself has the last word.
func merged(ctx context.Context, client Client, number int64, merge Merge, send func() error) (string, error) {
	if !git.IsID(merge.Head) {
		return "", fmt.Errorf("a merge needs the full id of the head that was judged, not %q", merge.Head)
	}
	if merge.Method != MergeCommit && merge.Method != Squash && merge.Method != Rebase {
		return "", fmt.Errorf("%q is not a way to merge: use merge, squash or rebase", merge.Method)
	}
	refusal := send()
	pull, err := client.Pull(ctx, number)
	switch {
	case err != nil && refusal != nil:
		return "", refusal
	case err != nil:
		return "", err
	case pull.State == Merged && pull.MergeCommit != "" && (refusal == nil || pull.Head == merge.Head):
		return pull.MergeCommit, nil
	case pull.Head != merge.Head:
		return "", ErrHeadMoved
	case refusal == nil:
		return "", &Error{Call: fmt.Sprintf("merge #%d", number), Message: "the forge has not finished the merge", Wait: longestPause}
	}
	failed, ok := errors.AsType[*Error](refusal)
	if !ok || failed.Wait > 0 {
		return "", refusal
	}
	switch failed.Status {
	case http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusConflict, http.StatusUnprocessableEntity:
		return "", fmt.Errorf("%w: %s", ErrNotMergeable, failed.Message)
	default:
		return "", refusal
	}
}

// whenReady repeats a merge for a few seconds, while the forge refuses it only because it has not caught up.
func whenReady(ctx context.Context, send func() (early bool, err error)) error {
	for wait := firstPause; ; wait *= 2 {
		early, err := send()
		if !early || wait > longestPause {
			return err
		}
		if interrupted := pause(ctx, wait); interrupted != nil {
			return errors.Join(interrupted, err)
		}
	}
}
