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

func TestAnInheritedBlockReturnsWithItsCodeAndLeavesWithItsFiles(t *testing.T) {
	t.Parallel()
	f := New(t, files{"a.txt": "1\n"})
	first := f.Open("work", files{"a.txt": "bad\n"})
	Check(t, f.Judge(f.Reviewer, first, gate.Block))
	resetTo := func(branch, start string, edits files) {
		f.Source.Git("branch", "--force", branch, start)
		if edits != nil {
			f.Push(branch, edits)
		}
		Must(f.Changes.Sync(t.Context(), f.Author, RepoName))(t)
	}
	for branch, settle := range map[string]func(models.ChangeRef) error{
		"approved":  func(ref models.ChangeRef) error { return f.Judge(f.Reviewer, ref, gate.Approve) },
		"dismissed": func(ref models.ChangeRef) error { return ruleOn(t, f, f.Maintainer, ref, models.Dismiss, f.Reviewer) },
	} {
		resetTo(branch, "work", files{"a.txt": branch})
		heir := Must(f.Changes.Open(t.Context(), f.Author, change.OpenInput{Repo: RepoName, Branch: branch}))(t).Ref()
		Check(t, settle(heir))
		settled := !f.Get(heir).Blocked()
		resetTo(branch, "work", nil)
		back := f.Get(heir).Blocked()
		resetTo(branch, "main", files{branch + ".txt": "1\n"})
		if left := !f.Get(heir).Blocked(); !settled || !back || !left {
			t.Errorf("%s: settled %t, back with its code %t, left with its files %t", branch, settled, back, left)
		}
	}

	unrelated := f.Open("unrelated", files{"a.txt": "fine\n"})
	resetTo("work", "unrelated", nil)
	if f.Get(unrelated).Blocked() {
		t.Error("a blocked branch that takes over another change's code blocks that change")
	}
}

func TestAMergePastTheGateShedsNoBlock(t *testing.T) {
	t.Parallel()
	f := New(t, files{"a.txt": "1\n"})
	f.Source.Git("branch", "scratch", "main")
	f.Source.Git("branch", "work", "main")
	f.Push("work", files{"a.txt": "bad\n"})
	first := Must(f.Changes.Open(t.Context(), f.Author, change.OpenInput{Repo: RepoName, Branch: "work", Target: "scratch"}))(t).Ref()
	Check(t, f.Judge(f.Reviewer, first, gate.Block))
	f.Source.Git("branch", "--force", "scratch", "work")
	Must(f.Changes.Sync(t.Context(), f.Author, RepoName))(t)
	again := Must(f.Changes.Open(t.Context(), f.Author, change.OpenInput{Repo: RepoName, Branch: "work"}))(t).Ref()
	if state := f.Get(first).Change.State; state != models.ChangeMerged || !f.Get(again).Blocked() {
		t.Errorf("the first change is %s, and the second has the gate %+v", state, f.Get(again).Gate)
	}
}
