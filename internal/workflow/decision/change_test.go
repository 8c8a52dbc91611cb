package decision_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/apptest"
	"assay/internal/engine/check"
	"assay/internal/engine/gate"
	"assay/internal/storage/database"
	"assay/internal/storage/database/databasetest"
	"assay/internal/workflow/account"
	"assay/internal/workflow/change"
	"assay/internal/workflow/decision"
	"assay/internal/workflow/merge"
	"assay/internal/workflow/review"
	"assay/models"
)

const (
	cappedRefund = "def refund(paid, asked):\n    amount = min(paid, asked)\n    a = 1\n    b = 2\n    c = 3\n    return amount\n"
	flatTax      = "\n\ndef tax(n):\n    return n // 5\n"
)

func payWith(from, to string) map[string]string {
	return map[string]string{"pay.py": strings.Replace(cappedRefund, from, to, 1) + flatTax}
}

// onChange is a change that only drift can hold up. Its jobs are carried out by hand.
type onChange struct {
	*apptest.Fixture
	t       testing.TB
	ref     models.ChangeRef
	binding decision.BindingRef
}

func unboundChange(t testing.TB, edits map[string]string) *onChange {
	t.Helper()
	f := apptest.New(t, map[string]string{"pay.py": cappedRefund + flatTax, ".assay/assay.yml": "gate:\n  approvals: 0\n"})
	return &onChange{Fixture: f, t: t, ref: f.Open("work", edits)}
}

func boundChange(t *testing.T, edits map[string]string) *onChange {
	t.Helper()
	c := unboundChange(t, edits)
	c.binding = c.decide("Refunds never exceed the payment", "pay.py::refund")
	return c
}

func (c *onChange) decide(text, anchor string) decision.BindingRef {
	ctx := c.t.Context()
	added := apptest.Must(c.Decisions.Add(ctx, c.Author, decision.AddInput{Repo: apptest.RepoName, Text: text}))(c.t)
	ref := decision.Ref{Repo: apptest.RepoName, ID: added.ID}
	apptest.Must(c.Decisions.Ratify(ctx, c.Reviewer, ref))(c.t)
	bound := apptest.Must(c.Decisions.Bind(ctx, c.Author, decision.BindInput{Decision: ref, Anchor: anchor}))(c.t)
	return decision.BindingRef{Ref: ref, Binding: bound.Bindings[0].ID}
}

func (c *onChange) wantLacking(names ...string) {
	c.t.Helper()
	for _, run := range c.Get(c.ref).Runs {
		apptest.Check(c.t, c.Audits.Work(c.t.Context(), models.RunJob{RunID: run.ID}))
	}
	c.WantGate(c.ref, names...)
}

func (c *onChange) wantState(want gate.DriftState) {
	c.t.Helper()
	if touched := c.Get(c.ref).Touched; len(touched) != 1 || touched[0].State != want {
		c.t.Fatalf("want one binding that is %s: %+v", want, c.Get(c.ref).Gate)
	}
}

func (c *onChange) look(place string) decision.ChangeJudgeInput {
	c.t.Helper()
	touched := decision.TouchedRef{Change: c.ref, Binding: c.binding.Binding}
	return decision.ChangeJudgeInput{Touched: touched, Token: apptest.Must(c.Decisions.CompareOnChange(c.t.Context(), c.Viewer, touched, place))(c.t).Token}
}

func (c *onChange) send(actor *models.Account, in decision.ChangeJudgeInput, verdict models.Compliance) error {
	in.Verdict = verdict
	return apptest.ErrorOf(c.Decisions.JudgeOnChange(c.t.Context(), actor, in))
}

func (c *onChange) say(actor *models.Account, verdict models.Compliance) {
	c.t.Helper()
	apptest.Check(c.t, c.send(actor, c.look(""), verdict))
}

func (c *onChange) startMerge() (*models.Merge, error) {
	return c.Merges.Start(c.t.Context(), c.Author, merge.Input{Change: c.ref, Revision: c.Get(c.ref).Change.RevisionID})
}

func (c *onChange) mergeHere() {
	c.t.Helper()
	c.wantLacking()
	started := apptest.Must(c.startMerge())(c.t)
	c.Source.Git("switch", "--quiet", "--detach")
	apptest.Check(c.t, c.Merges.Work(c.t.Context(), models.MergeJob{MergeID: started.ID}))
	c.Source.Git("switch", "--quiet", "main")
}

func (c *onChange) squashOutside() {
	c.Source.Git("merge", "--quiet", "--squash", "work")
	c.Source.Git("commit", "--quiet", "-m", "Squashed")
	c.Sync()
}

func (c *onChange) settle() error {
	return c.Decisions.WorkJudgements(c.t.Context(), models.JudgementsJob{Change: c.ref})
}

func (c *onChange) wantDecision(status models.DecisionStatus, judgements int) *models.Decision {
	c.t.Helper()
	d := apptest.Must(c.Decisions.Get(c.t.Context(), c.Viewer, c.binding.Ref))(c.t)
	if got := c.judgementsStored(); d.Status != status || got != judgements {
		c.t.Fatalf("the decision is %s with %d judgements, want %s with %d", d.Status, got, status, judgements)
	}
	return d
}

func (c *onChange) judgementsStored() int {
	return int(apptest.Must(c.DB.Read.NewSelect().Model((*models.Judgement)(nil)).Count(c.t.Context()))(c.t))
}

func (c *onChange) execute(query string, args ...any) {
	c.t.Helper()
	databasetest.Execute(c.t, c.DB, query, args...)
}

func TestABindingMadeAfterTheRunHoldsUpTheGateAndTheMerge(t *testing.T) {
	t.Parallel()
	c := unboundChange(t, payWith("min(", "max("))
	c.wantLacking()
	c.decide("Tax is a fifth", "pay.py::tax")
	c.binding = c.decide("Refunds never exceed the payment", "pay.py::refund")

	listed := apptest.Must(c.Reviews.List(t.Context(), c.Viewer, review.ListInput{Repo: apptest.RepoName}))(t).Changes[0].Gate
	if !slices.ContainsFunc(listed.Requirements, func(r gate.Requirement) bool { return r.Name == gate.Drift && r.State == gate.Pending }) {
		t.Errorf("code that is not compared must be pending: %+v", listed)
	}
	c.wantLacking(gate.Drift)
	c.wantState(gate.Waiting)
	apptest.WantRefusal(t, apptest.ErrorOf(c.startMerge()), models.Conflict, "decision 2 at pay.py::refund")
	if waiting := apptest.Must(c.Reviews.Inbox(t.Context(), c.Reviewer))(t).Waiting; len(waiting) != 1 || waiting[0].Reason != "A decision needs a judgement" {
		t.Errorf("the inbox has %+v", waiting)
	}
}

func TestAJudgementHoldsForItsCodeAndTakesEffectOnceAtTheMerge(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("a = 1", "a = 7"))
	c.wantLacking(gate.Drift)
	run := apptest.Must(c.Audits.Get(t.Context(), c.Viewer, models.RunRef{Repo: apptest.RepoName, ID: c.Get(c.ref).Run.ID}))(t)
	if !slices.ContainsFunc(run.Results, func(r *models.CheckResult) bool {
		return r.Name == gate.Drift && r.Status == check.Pass && len(r.Findings) == 1 && r.Findings[0].Symbol == "refund"
	}) {
		t.Error("the run does not list the binding")
	}
	seen := c.look("")
	c.Push("work", map[string]string{"pay.py": "import os\n" + payWith("a = 1", "a = 7")["pay.py"]})
	apptest.Check(t, c.send(c.Reviewer, seen, models.Compliant))
	c.Push("work", map[string]string{"notes.txt": "unrelated\n"})
	c.wantLacking()

	c.Push("work", payWith("a = 1", "a = 8"))
	c.wantState(gate.Waiting)
	apptest.WantRefusal(t, c.send(c.Reviewer, seen, models.Compliant), models.Stale, "other code")
	c.say(c.Reviewer, models.Compliant)
	apptest.Check(t, c.settle())
	c.wantDecision(models.DecisionPending, 0)

	c.mergeHere()
	c.wantDecision(models.DecisionReflected, 1)
	apptest.Check(t, c.settle())
	c.wantDecision(models.DecisionReflected, 1)
	c.decide("Refunds are logged", "pay.py::refund")
	c.WantGate(c.ref)
}

func TestWhoseJudgementCounts(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("min(", "max("))
	agent := apptest.Must(c.Accounts.Add(t.Context(), models.Operator(), account.AddInput{Name: "bot", Role: "reviewer", Agent: true, Owner: "admin"}))(t)
	apptest.WantRefusal(t, c.send(c.Author, c.look(""), models.Compliant), models.Forbidden, "")
	apptest.WantRefusal(t, c.send(c.Reviewer, c.look(""), models.Retire), models.Invalid, "still there")

	c.say(agent, models.Compliant)
	c.wantState(gate.Unconfirmed)
	c.say(agent, models.Drifted)
	c.wantState(gate.Drifted)
	c.say(c.Reviewer, models.Compliant)
	c.wantState(gate.Cleared)

	c.say(c.Maintainer, models.Drifted)
	c.say(c.Reviewer, models.Compliant)
	c.wantLacking(gate.Drift)
	c.Push("work", payWith("a = 1", "a = 7"))
	c.wantState(gate.Waiting)
	c.Push("work", payWith("min(", "max("))
	c.wantState(gate.Drifted)
	c.say(c.Maintainer, models.NotRelevant)
	c.wantState(gate.Cleared)

	c.execute("UPDATE accounts SET role = 'viewer' WHERE id IN (?, ?)", c.Reviewer.ID, c.Maintainer.ID)
	c.wantState(gate.Drifted) // the agent's, which nobody overrules now
}

func TestAnAuthorNeitherClearsNorShedsABinding(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"notes.txt": "first\n"})
	c.Commit("own", "Edit", payWith("min(", "max("))
	c.ref = apptest.Must(c.Changes.Open(t.Context(), c.Maintainer, change.OpenInput{Repo: apptest.RepoName, Branch: "own", Target: "main"}))(t).Ref()
	apptest.WantRefusal(t, c.send(c.Maintainer, c.look(""), models.Compliant), models.Forbidden, "You opened this change")

	token := c.wantDecision(models.DecisionPending, 0).Bindings[0].Token
	apptest.Must(c.Decisions.Judge(t.Context(), c.Maintainer, decision.JudgeInput{Binding: c.binding, Token: token, Verdict: models.NotRelevant}))(t)
	c.wantState(gate.Waiting)

	other := c.decide("Tax is a fifth", "pay.py::tax")
	apptest.Must(c.Decisions.Supersede(t.Context(), c.Reviewer, decision.SupersedeInput{Decision: c.binding.Ref, By: other.ID}))(t)
	c.wantLacking()
}

func TestAnOverrideDoesNotCoverALaterObjection(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("min(", "max("))
	override := func() {
		c.wantLacking(gate.Drift)
		in := review.RulingInput{Change: c.ref, Revision: c.Get(c.ref).Change.RevisionID, Kind: models.Override, Reason: "An outage"}
		apptest.Must(c.Reviews.Rule(t.Context(), c.Maintainer, in))(t)
		c.wantLacking()
	}
	override()
	c.say(c.Reviewer, models.Drifted)
	override()
	c.mergeHere()
	c.wantDecision(models.DecisionDrifted, 1)
}

func TestMovedCodeIsReboundAtAMergeOutsideAssayDespiteAFailure(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"pay.py": flatTax, "refunds.py": cappedRefund})
	seen := c.look("")
	apptest.Check(t, c.send(c.Reviewer, seen, models.Compliant))
	c.wantState(gate.Cleared)
	c.Push("work", map[string]string{"refunds.py": strings.Replace(cappedRefund, "a = 1", "a = 7", 1)})
	c.wantState(gate.Waiting)
	apptest.WantRefusal(t, c.send(c.Reviewer, seen, models.Compliant), models.Stale, "refunds.py::refund")
	apptest.WantRefusal(t, c.send(c.Reviewer, c.look(""), models.Compliant), models.Invalid, "Name its new place")
	apptest.Check(t, c.send(c.Reviewer, c.look("refunds.py::refund"), models.Compliant))

	c.squashOutside()
	mend := databasetest.Fail(t, c.DB, "INSERT", "judgements", "TRUE")
	if err := c.settle(); err == nil {
		t.Fatal("the forced failure went unnoticed")
	}
	if d := c.wantDecision(models.DecisionPending, 0); len(d.Retired) != 0 {
		t.Fatal("half of the rebind was kept")
	}
	mend()
	c.StartWork()
	apptest.Eventually(t, "the queued job applies the rebind", func() bool { return c.judgementsStored() > 0 })
	if d := c.wantDecision(models.DecisionReflected, 1); len(d.Retired) != 1 || len(d.Bindings) != 1 || d.Bindings[0].Anchor != "refunds.py::refund" {
		t.Errorf("got %+v", d)
	}
}

func TestDeletedCodeIsRetiredAtTheMerge(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"pay.py": flatTax})
	c.say(c.Reviewer, models.Retire)
	c.wantDecision(models.DecisionPending, 0)
	c.mergeHere()
	if d := c.wantDecision(models.DecisionUngrounded, 0); len(d.Retired) != 1 {
		t.Errorf("got %+v", d)
	}
	c.wantState(gate.Cleared)
}

func TestAMergeThatMakesOtherCodeGetsNoJudgement(t *testing.T) {
	t.Parallel()
	c := boundChange(t, payWith("return amount", "return amount + 0"))
	c.say(c.Reviewer, models.NotRelevant)
	c.Push("main", payWith("min(", "max("))
	c.wantLacking()
	apptest.WantRefusal(t, apptest.ErrorOf(c.startMerge()), models.Conflict, "as nobody has seen it")

	c.squashOutside()
	c.wantDecision(models.DecisionPending, 0)
	if got := c.Get(c.ref).Touched[0].Judgements[0].Outcome; got != models.JudgementUnused {
		t.Errorf("the judgement's outcome is %q", got)
	}
}

func TestAMergeIntoAnotherBranchLeavesTheDecisionAlone(t *testing.T) {
	t.Parallel()
	c := boundChange(t, map[string]string{"pay.py": flatTax})
	c.Source.Git("branch", "release", "main")
	apptest.Check(t, c.Changes.Retarget(t.Context(), c.Author, change.RetargetInput{Change: c.ref, Target: "release"}))
	c.say(c.Reviewer, models.Retire)
	c.mergeHere()
	apptest.Check(t, c.settle())
	c.wantDecision(models.DecisionPending, 0)
}

// BenchmarkChangeDrift has 10,000 decisions on 10,000 functions in 1,000 files, and a change that edits 5 functions in 5 files.
func BenchmarkChangeDrift(b *testing.B) {
	const files, each = 1000, 10
	source := func(file, first int) string {
		var text strings.Builder
		for i := range each {
			fmt.Fprintf(&text, "def f%d(n):\n    return n + %d\n\n", i, file+i+first)
			first = 0
		}
		return text.String()
	}
	tree, edits := map[string]string{}, map[string]string{}
	for file := range files {
		tree[fmt.Sprintf("m%d.py", file)] = source(file, 0)
		if file < 5 {
			edits[fmt.Sprintf("m%d.py", file)] = source(file, 1)
		}
	}
	f := apptest.New(b, tree)
	apptest.Check(b, f.DB.Write(b.Context(), func(tx *database.Tx) error {
		for i := range files * each {
			text, path := fmt.Sprintf("Rule number %d holds", i), fmt.Sprintf("m%d.py", i/each)
			d := &models.Decision{RepoID: 1, Text: text, TextKey: models.DecisionKey(text), Status: models.DecisionPending, RatifiedAt: tx.Now, CreatedAt: tx.Now}
			apptest.Check(b, tx.Insert(b.Context(), d))
			apptest.Check(b, tx.Insert(b.Context(), &models.Binding{
				RepoID: 1, DecisionID: d.ID, Path: path, Anchor: fmt.Sprintf("%s::f%d", path, i%each), State: models.BindingLive, CreatedAt: tx.Now,
			}))
		}
		return nil
	}))
	c := &onChange{Fixture: f, t: b, ref: f.Open("work", edits)}
	for name, before := range map[string]func(){"again": func() {}, "first": func() { c.execute("DELETE FROM touches") }} {
		b.Run(name, func(b *testing.B) {
			apptest.ReportP95(b, func() time.Duration {
				before()
				return apptest.Timed(func() {
					if standing := apptest.Must(f.Decisions.Drift(b.Context(), f.Viewer, c.ref))(b); len(standing.Touched) != len(edits) {
						b.Fatalf("%d bindings are touched", len(standing.Touched))
					}
				})
			})
		})
	}
}
