package review_test

import (
	"strings"
	"testing"

	. "assay/internal/app/apptest"
	"assay/internal/engine/gate"
	"assay/internal/engine/policy"
	"assay/models"
)

func TestTheGateSaysWhenAProposedPolicyHasNotPassed(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	ref := f.Open("policy", map[string]string{policy.Path: "checks: {lint: exit 1}\n"})
	Check(t, f.Judge(f.Maintainer, ref, gate.Approve))
	says := func(words string) bool {
		requirements := f.Get(ref).Gate.Requirements
		return strings.HasSuffix(requirements[len(requirements)-1].Reason, words)
	}
	finish := func(run *models.Run) { Check(t, f.Audits.Work(t.Context(), models.RunJob{RunID: run.ID})) }

	if finish(f.Get(ref).Run); !says("its own policy has not finished.") {
		t.Errorf("before its run: %+v", f.Get(ref).Gate)
	}
	if finish(f.Get(ref).Proposed); !says("lint did not pass: merging it may block later changes.") || !f.Get(ref).Gate.Satisfied {
		t.Errorf("after a failure: %+v", f.Get(ref).Gate)
	}
	f.Push("policy", map[string]string{policy.Path: "checks: {lint: exit 0}\n"})
	if finish(f.Get(ref).Proposed); !says("a maintainer's approval.") {
		t.Errorf("after a pass: %+v", f.Get(ref).Gate)
	}
}
