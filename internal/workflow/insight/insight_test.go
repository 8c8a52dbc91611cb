package insight_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "assay/internal/app/apptest"
	"assay/internal/engine/check/ratchet"
	"assay/internal/engine/gate"
	"assay/internal/workflow/account"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/insight"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/internal/workflow/testlog"
	"assay/models"
)

type files = map[string]string

func finishRuns(t *testing.T, f *Fixture) {
	for _, run := range Must(f.Audits.History(t.Context(), f.Admin, audit.Filter{Status: "queued"}))(t).Runs {
		Check(t, f.Audits.Work(t.Context(), models.RunJob{RunID: run.ID}))
	}
}

type trends struct {
	Checks     *models.CheckTrend
	Reviews    *models.ReviewTrend
	Flakes     *models.FlakeTrend
	Exceptions *models.ExceptionTrend
	Code       *models.CodeTrend
}

func trendsFor(t *testing.T, f *Fixture, actor *models.Account, filter insight.Filter) trends {
	ctx, s := t.Context(), f.Insights
	return trends{
		Must(s.Checks(ctx, actor, filter))(t), Must(s.Reviews(ctx, actor, filter))(t), Must(s.Flakes(ctx, actor, filter))(t),
		Must(s.Exceptions(ctx, actor, filter))(t), Must(s.Code(ctx, actor, filter))(t),
	}
}

// twoDays opens a change at 22:00 on 1 March, which an agent blocks at 23:00. On the 2nd it is mended, overridden,
// approved at 01:00 and merged at 03:00. Another stays open with a finding. The tallies are brought up to date in between.
func twoDays(t *testing.T) *Fixture {
	ctx := t.Context()
	f := New(t, files{ratchet.BudgetsPath: "cart.py: {lines: 3}\n", "cart.py": "a = 1\n"})
	at := func(hour int) { f.DB.Now = func() time.Time { return time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC) } }
	agent := Must(f.Accounts.Add(ctx, f.Admin, account.AddInput{Name: "agent", Role: "reviewer", Agent: true, Owner: "admin"}))(t)
	at(22)
	f.Sync()
	ref := f.Open("work", files{"cart.py": strings.Repeat("a = 1\n", 4)})
	finishRuns(t, f)
	at(23)
	Check(t, f.Judge(agent, ref, gate.Block))
	at(25)
	f.Push("work", files{"cart.py": "a = 1\nb = 2\n"})
	finishRuns(t, f)
	Check(t, f.Insights.Work(ctx, models.TallyJob{}))
	Check(t, f.Judge(f.Reviewer, ref, gate.Approve))
	override := review.RulingInput{Change: ref, Revision: f.Get(ref).Change.RevisionID, Kind: models.Override, Reason: "It cannot wait"}
	Must(f.Reviews.Rule(ctx, f.Maintainer, override))(t)
	at(27)
	f.Source.Git("merge", "--ff-only", "work")
	f.Sync()
	other := f.Open("other", files{"notes.txt": "a\n"})
	Must(f.Reviews.AddFinding(ctx, f.Reviewer, review.AddFindingInput{
		Change: other, Revision: f.Get(other).Change.RevisionID, FindingInput: review.FindingInput{Severity: "P1", Title: "A doubt"},
	}))(t)
	finishRuns(t, f)
	for commit, hits := range map[string]string{"main": "0", "other": "1"} {
		Must(f.Tests.Upload(ctx, testlog.Sender{Account: f.Maintainer}, testlog.UploadInput{
			Repo: RepoName, Commit: f.Source.Git("rev-parse", commit), Content: []byte("SF:cart.py\nDA:1,1\nDA:2," + hits + "\nend_of_record\n"),
		}))(t)
	}
	at(24 * 8)
	return f
}

func TestTrendsTellWhatHappened(t *testing.T) {
	t.Parallel()
	f, days := twoDays(t), insight.Filter{From: "2026-03-01", To: "2026-03-02"}
	got := trendsFor(t, f, f.Viewer, days)
	want := func(what string, got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, want %+v", what, got, want)
		}
	}
	want("the first day's runs", got.Checks.Series[0].Runs, models.Outcomes{Pass: 1, Fail: 1})
	want("the ratchet's pass rate", got.Checks.Total.Checks["ratchet"].PassRate(), 80.0)
	want("edits that claim no move", got.Checks.Total.Checks["moves"], models.Outcomes{})
	want("a check that is not set up", got.Checks.Total.Checks["golden"], models.Outcomes{})
	want("the first day's reviews", got.Reviews.Series[0], models.ReviewTally{
		FirstVerdict: models.Mean{Count: 1, Sum: 3600},
		People:       models.ByName[models.VerdictCounts]{}, Agents: models.ByName[models.VerdictCounts]{"agent": {Blocks: 1}},
	})
	want("the second day's reviews", got.Reviews.Series[1], models.ReviewTally{
		Merge: models.Mean{Count: 1, Sum: 5 * 3600}, Rounds: models.Mean{Count: 1, Sum: 2},
		People: models.ByName[models.VerdictCounts]{"reviewer": {Approvals: 1}}, Agents: models.ByName[models.VerdictCounts]{},
	})
	want("findings of a week ago", got.Reviews.OpenFindings[2].Blocking, 1)
	want("overrides", got.Exceptions.Overrides.Series, []int{0, 1})
	made := got.Exceptions.Overrides.List[0]
	want("the override", []any{made.By, made.Reason, made.Change, made.Run != 0}, []any{"maintainer", "It cannot wait", 1, true})
	want("sizes", slices.Concat(got.Code.Series[0].Sizes, got.Code.Series[1].Sizes),
		[]ratchet.Size{{Path: "cart.py", Lines: 1, Budget: 3}, {Path: "cart.py", Lines: 2, Budget: 3}})
	want("lines covered on main", []int{got.Code.Series[0].Coverage.Total, got.Code.Series[1].Coverage.Covered}, []int{0, 1})

	asJSON := func(all trends) string { return string(Must(json.Marshal(all))(t)) }
	if strings.Contains(asJSON(got), "null") {
		t.Errorf("there is a null in %s", asJSON(got))
	}
	for range 2 {
		Check(t, f.Insights.Work(t.Context(), models.TallyJob{}))
		after := trendsFor(t, f, f.Viewer, days)
		want("runs after a tally", after.Checks.Total.Runs, got.Checks.Total.Runs)
		want("results after a tally", after.Checks.Total.Checks["ratchet"].Total(), 5)
		want("reviews after a tally", after.Reviews, got.Reviews)
	}

	weeks := trendsFor(t, f, f.Viewer, insight.Filter{From: "2026-01-01", To: "2026-03-08"}).Checks
	want("the last week", weeks.Periods[9], models.Days{From: "2026-03-02", To: "2026-03-08"})
	want("the first week", weeks.Periods[0], models.Days{From: "2026-01-01", To: "2026-01-04"})
	want("runs by the week", []int{weeks.Series[8].Runs.Total(), weeks.Series[9].Runs.Total()}, []int{2, 3})
}

func TestAHiddenRepoCountsOnlyForItsMembers(t *testing.T) {
	t.Parallel()
	f := twoDays(t)
	Must(f.Repos.EditMembers(t.Context(), f.Admin, RepoName, repo.MembersInput{MembersOnly: new(true), Add: []string{"author"}}))(t)
	if member := trendsFor(t, f, f.Author, insight.Filter{}); member.Checks.Total.Runs.Total() != 5 {
		t.Errorf("a member sees %+v", member.Checks.Total)
	}
	got := trendsFor(t, f, f.Viewer, insight.Filter{})
	if seen := got.Checks.Total.Runs.Total() + len(got.Reviews.Total.People) + len(got.Reviews.Total.Agents) + got.Reviews.Total.Merge.Count +
		got.Reviews.OpenFindings[2].Blocking + len(got.Exceptions.Overrides.List) + len(got.Code.Repo); seen != 0 {
		t.Errorf("an outsider sees %s", Must(json.Marshal(got))(t))
	}
	WantRefusal(t, ErrorOf(f.Insights.Checks(t.Context(), f.Viewer, insight.Filter{Repo: RepoName})), models.NotFound, "no repo")
}
