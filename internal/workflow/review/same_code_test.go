package review_test

import (
	"testing"

	. "assay/internal/app/apptest"
	"assay/internal/engine/gate"
	"assay/internal/workflow/change"
	"assay/models"
)

func TestABlockFollowsItsCodeToAnotherChange(t *testing.T) {
	t.Parallel()
	f := New(t, files{"a.txt": "1\n2\n3\n"})
	want := func(ref models.ChangeRef, blocked bool) {
		t.Helper()
		if got := f.Get(ref); got.Blocked() != blocked {
			t.Fatalf("change %d: want blocked %t, got %+v", ref.Number, blocked, got.Gate)
		}
	}
	first, other := f.Open("work", files{"a.txt": "1\n2\nbad\n"}), f.Open("other", files{"b.txt": "1\n"})
	Check(t, f.Judge(f.Reviewer, first, gate.Block))
	Check(t, f.Judge(f.Reviewer, other, gate.Approve))
	want(other, false)

	f.Source.Git("branch", "renamed", "work")
	renamed := Must(f.Changes.Open(t.Context(), f.Author, change.OpenInput{Repo: RepoName, Branch: "renamed"}))(t).Ref()
	wantGateToSay(t, f, renamed, "was given on change #1")
	Check(t, f.Judge(f.Reviewer, renamed, gate.Lift))
	want(renamed, false)
	want(first, true)

	f.Source.Git("branch", "--force", "other", "work")
	f.Push("other", files{"b.txt": "2\n"})
	want(other, true)
	Check(t, ruleOn(t, f, f.Maintainer, other, models.Dismiss, f.Reviewer))
	want(other, false)

	f.Push("main", files{"a.txt": "0\n1\n2\n3\n"})
	retyped := f.Open("retyped", files{"a.txt": "0\n1\n2\nbad\n"})
	want(retyped, true)
	f.Source.Git("branch", "--force", "retyped", "main")
	f.Push("retyped", files{"a.txt": "0\n1\n2\nworse\n"})
	want(retyped, true)
	Check(t, f.Judge(f.Reviewer, first, gate.Lift))
	want(retyped, false)
}
