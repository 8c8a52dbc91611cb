package forge_test

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"assay/internal/engine/forge"
	"assay/internal/engine/forge/forgetest"
)

func TestAStatusMovesBetweenAnyStates(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		name := forge.StatusContext("main")
		for _, state := range []forge.State{forge.Pending, forge.Pending, forge.Failure, forge.Success, forge.Success, forge.Pending, forge.Errored} {
			wantError(t, r.client.SetStatus(t.Context(), r.head, forge.Status{State: state, Context: name, Pull: 1}), nil)
			if state == forge.Errored && r.Kind == forge.GitLab {
				state = forge.Failure
			}
			want(t, "the state", r.Status(r.head, name).State, state)
		}
		wantWords(t, r.client.SetStatus(t.Context(), r.head, forge.Status{State: "warning", Context: name}), "not a state")
		wantWords(t, r.client.SetStatus(t.Context(), "main", forge.Status{State: forge.Success, Context: name}), "full commit id")
		wantWords(t, r.client.SetStatus(t.Context(), strings.Repeat("a", 40), forge.Status{State: forge.Pending, Context: name}), "ommit")
	})
}

func TestAStatusIsCutToTheLimits(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		name := forge.StatusContext("🚀/" + strings.Repeat("x", 300))
		wantError(t, r.client.SetStatus(t.Context(), r.head, forge.Status{
			State: forge.Failure, Context: name, Description: "🔥 one\r\ntwo " + strings.Repeat("é", 300), URL: "https://example.com/" + strings.Repeat("x", 300),
		}), nil)
		got := r.Status(r.head, name)
		want(t, "the description", got.Description, "one two "+strings.Repeat("é", 131)+"…")
		want(t, "a link that is too long", got.URL, "")
	})
}

func TestEachTargetHasItsOwnContext(t *testing.T) {
	t.Parallel()
	want(t, "a usual name", forge.StatusContext("release/1.2"), "assay/release/1.2")
	branch := rapid.StringOfN(rapid.RuneFrom([]rune("aAé🚀🔥\u00a0")), 1, 3, -1)
	rapid.Check(t, func(t *rapid.T) {
		prefix := strings.Repeat("x", rapid.SampledFrom([]int{0, 239, 300}).Draw(t, "length"))
		one, other := prefix+branch.Draw(t, "one"), prefix+branch.Draw(t, "other")
		name := forge.StatusContext(one)
		if strings.EqualFold(name, forge.StatusContext(other)) != (one == other) || utf8.RuneCountInString(name) > 255 {
			t.Fatalf("%q and %q", name, forge.StatusContext(other))
		}
	})
}

func TestAGitLabStatusJoinsThePipelineThatCounts(t *testing.T) {
	t.Parallel()
	r := newRig(t, forge.GitLab)
	post := func(commit string, pull int64) forgetest.Status {
		wantError(t, r.client.SetStatus(t.Context(), commit, forge.Status{State: forge.Failure, Context: "assay/main", Pull: pull}), nil)
		return r.Status(commit, "assay/main")
	}
	want(t, "with no CI", post(r.head, 1).Ref, "refund")
	want(t, "for a deleted merge request", post(r.head, 9).Ref, "refund")
	pipeline := r.StartPipeline(1)
	want(t, "with CI", post(r.head, 1).Pipeline, pipeline)
	trial := r.StartMergedPipeline(1)
	post(r.head, 1)
	want(t, "with CI on the merged result", r.Status(trial, "assay/main").State, forge.Failure)

	next := r.work.Commit("More", nil)
	forked := r.OpenPull(forgetest.Proposal{Author: "outsider", Branch: "refund", Fork: r.work})
	want(t, "a fork's commit, which no branch holds", post(next, forked).Ref, "refs/merge-requests/2/head")
	r.Push("author", r.work, "refund")
	want(t, "with CI on an older commit", post(next, 1).Pipeline, 0)
	want(t, "statuses on the older commit's merged result", len(r.Statuses(trial)), 1)
	r.StartPipeline(1)
	want(t, "a commit that CI has left behind", post(r.head, 1).Pipeline, 0)
}

func TestGitLabsRefusalsOfAStatus(t *testing.T) {
	t.Parallel()
	r := newRig(t, forge.GitLab)
	post := func(state forge.State) error {
		return r.client.SetStatus(t.Context(), r.head, forge.Status{State: state, Context: "assay/main"})
	}
	r.Fail(forgetest.Fault{Status: http.StatusConflict, Message: "Another update to this commit status is in progress"})
	wantError(t, post(forge.Success), nil)
	want(t, "after a conflict", r.Status(r.head, "assay/main").State, forge.Success)

	r.Fail(forgetest.Fault{Status: http.StatusBadRequest, Message: "Cannot transition status via :enqueue from :success"})
	wantWords(t, post(forge.Pending), "Cannot transition")
	r.Fail(forgetest.Fault{Status: http.StatusBadRequest, Message: "Cannot transition status via :enqueue from :running"})
	wantError(t, post(forge.Pending), nil)
}
