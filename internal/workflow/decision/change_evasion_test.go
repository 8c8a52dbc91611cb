package decision_test

import (
	"strings"
	"testing"

	"assay/internal/app/apptest"
	"assay/internal/engine/gate"
	"assay/internal/workflow/change"
	"assay/internal/workflow/decision"
	"assay/internal/workflow/review"
	"assay/models"
)

func TestAJudgementThatWasTakenBackStaysSoWhenTheNewPlaceIsEdited(t *testing.T) {
	t.Parallel()
	for _, second := range []models.Compliance{models.Drifted, models.Compliant} {
		c := boundChange(t, map[string]string{"pay.py": flatTax, "refunds.py": cappedRefund})
		c.say(c.Reviewer, models.Retire)
		c.say(c.Reviewer, second)
		c.Push("work", map[string]string{"refunds.py": strings.Replace(cappedRefund, "min(", "max(", 1)})
		c.wantState(gate.Waiting)
	}
}

func TestAnObjectionComesBackWithItsCodeAtTheNewPlace(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"pay.py": flatTax, "refunds.py": cappedRefund})
	c.say(c.Maintainer, models.Compliant)
	c.say(c.Reviewer, models.Drifted)
	c.Push("work", map[string]string{"refunds.py": strings.Replace(cappedRefund, "a = 1", "a = 7", 1)})
	apptest.Check(t, c.send(c.Reviewer, c.look("refunds.py::refund"), models.Compliant))
	c.Push("work", map[string]string{"refunds.py": cappedRefund})
	c.wantState(gate.Drifted)
}

func TestARetargetVoidsConsentButNoObjection(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("min(", "max("))
	c.Source.Git("branch", "release", "main")
	retarget := func(target string) {
		apptest.Check(t, c.Changes.Retarget(t.Context(), c.Author, change.RetargetInput{Change: c.ref, Target: target}))
	}
	retarget("release")
	c.say(c.Reviewer, models.NotRelevant)
	c.wantState(gate.Cleared)
	retarget("main")
	c.wantState(gate.Waiting)
	c.say(c.Reviewer, models.Drifted)
	retarget("release")
	c.wantState(gate.Drifted)
}

func TestAnOverrideDoesNotCoverABindingRestoredAfterIt(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("n // 5", "n // 4"))
	c.decide("Tax is a fifth", "pay.py::tax")
	c.Push("work", map[string]string{"pay.py": strings.Replace(payWith("min(", "max(")["pay.py"], "n // 5", "n // 4", 1)})
	token := c.wantDecision(models.DecisionPending, 0).Bindings[0].Token
	apptest.Must(c.Decisions.Judge(t.Context(), c.Reviewer, decision.JudgeInput{Binding: c.binding, Token: token, Verdict: models.NotRelevant}))(t)
	c.wantLacking(gate.Drift)
	in := review.RulingInput{Change: c.ref, Revision: c.Get(c.ref).Change.RevisionID, Kind: models.Override, Reason: "An outage"}
	apptest.Must(c.Reviews.Rule(t.Context(), c.Maintainer, in))(t)
	c.wantLacking()
	apptest.Must(c.Decisions.Restore(t.Context(), c.Reviewer, c.binding))(t)
	c.wantLacking(gate.Drift)
}

// movePayFile merges a change that renames the bound file. Its rebind is left queued.
func (c *onChange) movePayFile() (mover *onChange) {
	c.Source.Git("switch", "--quiet", "-c", "move", "main")
	c.Source.Git("mv", "pay.py", "money.py")
	c.Source.Git("commit", "--quiet", "-m", "Rename")
	c.Source.Git("switch", "--quiet", "main")
	mover = &onChange{Fixture: c.Fixture, t: c.t, binding: c.binding}
	mover.ref = apptest.Must(c.Changes.Open(c.t.Context(), c.Author, change.OpenInput{Repo: apptest.RepoName, Branch: "move", Target: "main"}))(c.t).Ref()
	mover.say(c.Reviewer, models.Compliant)
	c.Source.Git("merge", "--quiet", "--no-ff", "move", "-m", "Merge")
	c.Sync()
	return mover
}

func TestARebindOnTheTargetDoesNotFreeABranchThatEditsTheOldPlace(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("min(", "max("))
	apptest.Check(t, c.movePayFile().settle())
	c.wantLacking(gate.Drift)
	c.Push("work", map[string]string{"notes.txt": "unrelated\n"})
	c.wantState(gate.Waiting)

	c.Source.Git("switch", "--quiet", "work")
	c.Source.Git("merge", "--quiet", "main", "-m", "Catch up")
	c.Source.Git("switch", "--quiet", "main")
	c.Push("work", map[string]string{"pay.py": "def refund():\n    return 'a namesake'\n"})
	c.wantState(gate.Waiting)
	if got := c.Get(c.ref).Touched[0].Binding.Anchor; got != "money.py::refund" {
		t.Errorf("the change waits for %s", got)
	}
}

func TestAMergeDoesNotOutrunAQueuedRebind(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"notes.txt": "first\n"})
	mover := c.movePayFile()
	c.ref = c.Open("later", map[string]string{"money.py": payWith("min(", "max(")["pay.py"]})
	c.wantLacking(gate.Drift)
	apptest.WantRefusal(t, apptest.ErrorOf(c.startMerge()), models.Conflict, "about to bind money.py::refund")
	apptest.Check(t, mover.settle())
	c.wantLacking(gate.Drift)
}

func TestABindingMadeDuringTheAuditOfAMergeIsHeldAgainstItsResult(t *testing.T) {
	t.Parallel()
	c := unboundChange(t, payWith("return amount", "return amount + 0"))
	c.Push("main", payWith("min(", "max("))
	c.wantLacking()
	started := apptest.Must(c.startMerge())(t)
	c.binding = c.decide("Refunds never exceed the payment", "pay.py::refund")
	c.say(c.Reviewer, models.Compliant)
	apptest.Check(t, c.Audits.Work(t.Context(), models.RunJob{RunID: started.RunID}))
	c.Source.Git("switch", "--quiet", "--detach")
	apptest.Check(t, c.Merges.Work(t.Context(), models.MergeJob{MergeID: started.ID}))
	if got := apptest.Must(c.Merges.List(t.Context(), c.Viewer, c.ref))(t)[0]; got.State != models.MergeRefused || !strings.Contains(got.Message, "nobody has seen it") {
		t.Errorf("the merge is %s: %s", got.State, got.Message)
	}
}
