package forge_test

import (
	"net/http"
	"testing"

	"assay/internal/engine/forge"
	"assay/internal/engine/forge/forgetest"
)

func TestOnlyTheJudgedHeadIsMerged(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		target := r.Tip("main")
		newer := r.work.Commit("Slip this in", map[string]string{"extra.py": "x = 1\n"})
		r.Push("author", r.work, "refund")
		wantError(t, errorOf(r.client.Merge(t.Context(), 1, forge.Merge{Head: r.head, Method: forge.Squash})), forge.ErrHeadMoved)
		wantWords(t, errorOf(r.client.Merge(t.Context(), 1, forge.Merge{Method: forge.Squash})), "full id")
		want(t, "the target", r.Tip("main"), target)

		commit := must(r.client.Merge(t.Context(), 1, forge.Merge{Head: newer, Method: forge.Squash, Title: "Refund", Message: "Approved"}))(t)
		r.work.Git("fetch", r.Dir, "main")
		want(t, "the squash", r.work.Git("log", "-1", "--format=%H %P %B", "FETCH_HEAD"), commit+" "+target+" Refund\n\nApproved")
		wantError(t, errorOf(r.client.Merge(t.Context(), 1, forge.Merge{Head: r.head, Method: forge.Squash})), forge.ErrHeadMoved)
	})
}

func TestAMergeWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		merge := forge.Merge{Head: r.head, Method: forge.MergeCommit}
		r.Fail(forgetest.Fault{Call: "PUT", Status: http.StatusBadGateway})
		_, temporary := forge.RetryAfter(errorOf(r.client.Merge(t.Context(), 1, merge)))
		want(t, "a merge that did not arrive is worth another try", temporary, true)

		r.Fail(forgetest.Fault{Call: "PUT", Status: http.StatusBadGateway, AfterWork: true})
		commit := must(r.client.Merge(t.Context(), 1, merge))(t)
		want(t, "merges sent", r.Calls("PUT"), 2)
		want(t, "a repeat", must(r.client.Merge(t.Context(), 1, merge))(t), commit)
		want(t, "the target", r.Tip("main"), commit)
	})
}

func TestAConflictIsNotMergeable(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		r.work.Git("switch", "main")
		r.work.Commit("Double", map[string]string{"cart.py": "total = 2\n"})
		r.Push("maintainer", r.work, "main")
		wantError(t, errorOf(r.client.Merge(t.Context(), 1, forge.Merge{Head: r.head, Method: forge.MergeCommit})), forge.ErrNotMergeable)
	})
}

func TestGitLabsRefusalsOfAMerge(t *testing.T) {
	t.Parallel()
	r := newRig(t, forge.GitLab)
	merge := forge.Merge{Head: r.head, Method: forge.MergeCommit}
	draft := r.OpenPull(forgetest.Proposal{Author: "author", Branch: "refund", Draft: true})
	wantWords(t, errorOf(r.client.Merge(t.Context(), draft, merge)), "draft_status")
	want(t, "merges sent for a lasting refusal", r.Calls("PUT"), 1)

	r.Fail(forgetest.Fault{Call: "PUT", Status: http.StatusUnauthorized, Message: "401 Unauthorized"})
	wantWords(t, errorOf(r.client.Merge(t.Context(), 1, merge)), "may not merge into main")

	r.Fail(forgetest.Fault{Call: "PUT", Status: http.StatusMethodNotAllowed, Message: "405 Method Not Allowed"})
	want(t, "once the pipeline has caught up", must(r.client.Merge(t.Context(), 1, merge))(t), r.Tip("main"))
}
