package decision

import (
	"context"
	"slices"

	"assay/internal/engine/git"
	"assay/models"
)

// maxEdits bounds how many versions of a file are read to prove a token's commit. An older token is stale.
const maxEdits = 100

// StaleError refuses a judgement that went into the history and changed nothing else. Its kind is models.Stale.
type StaleError struct {
	// Mismatched names the token's stale fields. It may be empty for a late judgement on a rebind.
	Mismatched []string
	Current    models.JudgementToken
	// RebindState is set when the judgement came after the end of its attempt.
	RebindState models.RebindState
	Advice      models.Advice

	refusal error
}

func (e *StaleError) Error() string { return e.refusal.Error() }
func (e *StaleError) Unwrap() error { return e.refusal }

// mismatches compares tokens, except for their commits: sameSince says whether the code is unchanged since the sent one.
func mismatches(sent, current models.JudgementToken, sameSince bool) []string {
	fields := []string{}
	for _, field := range []struct {
		name  string
		holds bool
	}{
		{"content_hash", sent.ContentHash == current.ContentHash},
		{"commit", sameSince},
		{"path", sent.Path == current.Path},
		{"binding_version", sent.BindingVersion == current.BindingVersion},
		{"tombstone_id", sent.TombstoneID == current.TombstoneID},
	} {
		if !field.holds {
			fields = append(fields, field.name)
		}
	}
	return fields
}

// sameSince reports whether a binding's code was as it is now at a commit, and at every commit of the branch since.
func (t *target) sameSince(ctx context.Context, b *models.Binding, since string) (bool, error) {
	if since == t.tip {
		return true, nil
	}
	if !git.IsID(since) {
		return false, nil
	}
	if x, err := t.at(ctx, since); x == nil {
		return false, err
	}
	edits, err := t.mirror.Touching(ctx, since, t.tip, b.Path)
	if err != nil || len(edits) > maxEdits {
		return false, unreadable(err)
	}
	same := make([]bool, len(edits)+1) // newest first
	for i, commit := range append(edits, since) {
		code, err := t.resolve(ctx, commit, b.Anchor)
		if t.release(commit); err != nil {
			return false, err
		}
		same[i] = code.Hash == b.Hash
	}
	differs := slices.Index(same, false)
	if differs < 0 || !same[len(edits)] || slices.Contains(same[differs:len(edits)], true) {
		return differs < 0, nil
	}
	// A rewritten history replays the commits that led up to the code, and those are no change since.
	straight, err := t.mirror.Contains(ctx, t.tip, since)
	return !straight && err == nil, unreadable(err)
}
