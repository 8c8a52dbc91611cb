package forge_test

import (
	"fmt"
	"testing"

	. "assay/internal/app/apptest"
	remote "assay/internal/engine/forge"
	"assay/internal/engine/forge/forgetest"
	"assay/internal/engine/gate"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/change"
	"assay/internal/workflow/forge"
	"assay/models"
)

func TestANewPullRequestShedsNoBlock(t *testing.T) {
	r, head := proposed(t, remote.GitLab)
	Check(t, r.Judge(r.Reviewer, r.ref, gate.Block))
	WantRefusal(t, r.Changes.Close(t.Context(), r.Admin, r.ref), models.Conflict, "follows a pull request")
	WantRefusal(t, r.Changes.Retarget(t.Context(), r.Admin, change.RetargetInput{Change: r.ref, Target: "x"}), models.Conflict, "follows a pull request")
	r.forge.ClosePull(1)
	r.poll()
	r.wantState(models.ChangeClosed)

	r.forge.ReopenPull(1)
	r.poll()
	r.wantState(models.ChangeOpen)

	r.forge.ClosePull(1)
	r.forge.OpenPull(forgetest.Proposal{Author: "contributor", Branch: "work"})
	r.poll()
	if pull := r.wantState(models.ChangeOpen).Pull; pull.Number != 2 {
		t.Errorf("the change follows %+v", pull)
	}
	r.want(head, remote.Failure)
}

func TestAMergeOnTheForgeEndsTheChange(t *testing.T) {
	r, head := green(t)
	commit := r.forge.MergePull("owner", 1, remote.Squash)
	r.poll()
	if found := r.wantState(models.ChangeMerged); found.MergedCommit != commit {
		t.Errorf("merged as %s, want %s", found.MergedCommit, commit)
	}
	r.want(head, remote.Success)
}

func TestAPullRequestThatCannotBeReviewedSaysWhy(t *testing.T) {
	r := connected(t, remote.GitHub)
	r.Source.Git("branch", "work")
	r.forge.Push("contributor", r.Source, "work")
	r.forge.OpenPull(forgetest.Proposal{Author: "contributor", Branch: "work"})
	r.poll()
	contains(t, r.want(r.forge.Tip("work"), remote.Failure).Description, "no commit that main lacks")
	head := r.push("work", files{"work.txt": "x"})
	r.poll()
	r.want(head, remote.Pending)
}

func TestAMappingBarsAnApprovalThatWasAlreadyGiven(t *testing.T) {
	r, head := green(t)
	if users := r.overview().Users; len(users) != 1 || users[0] != (forge.User{Login: "contributor"}) {
		t.Errorf("the users are %+v", users)
	}
	contains(t, fmt.Sprint(r.Get(r.ref).Gate), "no account is mapped to the forge's contributor")
	Check(t, r.Forges.MapUser(t.Context(), r.Admin, name, forge.User{Login: " @CONTRIBUTOR", Account: "Reviewer"}))
	r.want(head, remote.Pending)
	WantRefusal(t, r.Judge(r.Reviewer, r.ref, gate.Approve), models.Forbidden, "pull request")
}

func TestEachRevisionFromAForkWaitsForAMaintainer(t *testing.T) {
	r := connected(t, remote.GitLab)
	first := r.Commit("work", "Work", files{"work.txt": "x"})
	r.forge.OpenPull(forgetest.Proposal{Author: "stranger", Branch: "work", Fork: r.Source})
	r.poll()
	seen := change.AdmitInput{Change: r.ref, Revision: r.Get(r.ref).Change.RevisionID}
	Check(t, r.Judge(r.Reviewer, r.ref, gate.Approve))
	contains(t, r.want(first, remote.Pending).Description, "from a fork")
	WantRefusal(t, r.Changes.Admit(t.Context(), r.Reviewer, seen), models.Forbidden, "maintainer")
	WantRefusal(t, ErrorOf(r.Audits.Start(t.Context(), r.Author, audit.StartInput{Repo: name, Ref: first})), models.Conflict, "fork")
	WantRefusal(t, ErrorOf(r.Changes.Open(t.Context(), r.Author, change.OpenInput{Repo: name, Branch: "stranger:work"})), models.Conflict, "already")
	probe := &models.Run{RepoID: r.repoID, RevisionID: seen.Revision, Head: first}
	WantRefusal(t, r.Audits.WithInput(t.Context(), probe, "probe", nil, nil), models.Conflict, "fork")
	if inbox := Must(r.Reviews.Inbox(t.Context(), r.Maintainer))(t); len(inbox.Waiting) != 1 || r.audit() != 0 {
		t.Fatalf("it ran, or the maintainer's inbox is %+v", inbox)
	}
	Check(t, r.Changes.Admit(t.Context(), r.Maintainer, seen))
	r.audit()
	r.want(first, remote.Success)

	r.Commit("work", "More", files{"more.txt": "x"})
	r.forge.PushFork("stranger", 1)
	r.poll()
	seen.Revision = r.Get(r.ref).Change.RevisionID
	third := r.Commit("work", "Still more", files{"more.txt": "y"})
	r.forge.PushFork("stranger", 1)
	WantRefusal(t, r.Changes.Admit(t.Context(), r.Maintainer, seen), models.Stale, "not the newest")
	if r.want(third, remote.Pending); r.audit() != 0 {
		t.Fatal("a later revision ran unasked")
	}
	seen.Revision = r.Get(r.ref).Change.RevisionID
	Check(t, r.Changes.Admit(t.Context(), r.Maintainer, seen))
	r.audit()
	Check(t, r.Judge(r.Reviewer, r.ref, gate.Approve))
	r.finishMerge(r.startMerge())
	r.wantState(models.ChangeMerged)
}
