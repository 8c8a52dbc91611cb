// Package apptest sets up a real installation, with a real repository, for tests of the workflows and the routes.
package apptest

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"assay/internal/app"
	"assay/internal/engine/gate"
	"assay/internal/engine/git/gittest"
	"assay/internal/storage/database/databasetest"
	"assay/internal/workflow/account"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/models"
)

// RepoName is the name of the Fixture's repo.
const RepoName = "shop"

// Fixture is an installation with an account for each role, named after it. Any failure ends the test.
type Fixture struct {
	*app.App
	Dir    string
	Source *gittest.Repo
	// Options opens the installation again, as another process would.
	Options app.Options

	Viewer, Author, Reviewer, Maintainer, Admin *models.Account

	t testing.TB
}

// New opens an installation whose repo has these files on main. No job runs until StartWork.
func New(t testing.TB, files map[string]string) *Fixture {
	t.Helper()
	f := &Fixture{Dir: t.TempDir(), Source: gittest.New(t), t: t}
	f.Options = app.Options{Dir: f.Dir, Database: databasetest.URL(t)}
	if f.Options.Database == "" {
		databasetest.WriteSQLite(t, filepath.Join(f.Dir, "assay.db"))
	}
	f.App = Must(app.OpenWith(t.Context(), f.Options))(t)
	t.Cleanup(func() { Check(t, f.Close()) })
	f.Audits.Sandbox.Writable = []string{os.TempDir()} // commands share marker files with their test
	f.Viewer, f.Author = f.Account("viewer", models.Viewer), f.Account("author", models.Author)
	f.Reviewer, f.Maintainer = f.Account("reviewer", models.Reviewer), f.Account("maintainer", models.Maintainer)
	f.Admin = f.Account("admin", models.Admin)
	f.Source.Commit("Start", files)
	Must(f.Repos.Add(t.Context(), f.Admin, repo.AddInput{Name: RepoName, Source: f.Source.Dir}))(t)
	return f
}

// StartWork carries out jobs until the test ends, or stop is called.
func (f *Fixture) StartWork() (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := f.Work(ctx, app.WorkOptions{SyncEvery: time.Hour, Logger: slog.New(slog.NewTextHandler(f.t.Output(), nil))}); err != nil {
			f.t.Error(err)
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	f.t.Cleanup(stop)
	return stop
}

// Account adds an account.
func (f *Fixture) Account(name string, role models.Role, emails ...string) *models.Account {
	f.t.Helper()
	return Must(f.Accounts.Add(f.t.Context(), models.Operator(), account.AddInput{Name: name, Role: string(role), Emails: emails}))(f.t)
}

// Commit adds a commit to a branch, which starts from main if it is new, and leaves main checked out.
func (f *Fixture) Commit(branch, message string, files map[string]string) string {
	f.t.Helper()
	if f.Source.Git("branch", "--list", branch) == "" {
		f.Source.Git("branch", branch, "main")
	}
	f.Source.Git("switch", "--quiet", branch)
	defer f.Source.Git("switch", "--quiet", "main")
	return f.Source.Commit(message, files)
}

// Push commits to a branch and syncs.
func (f *Fixture) Push(branch string, files map[string]string) string {
	f.t.Helper()
	defer f.Sync()
	return f.Commit(branch, "Edit", files)
}

// Sync fetches the repo.
func (f *Fixture) Sync() {
	f.t.Helper()
	Must(f.Changes.Sync(f.t.Context(), f.Admin, RepoName))(f.t)
}

// Open commits files to a branch, and has the author propose it for main.
func (f *Fixture) Open(branch string, files map[string]string) models.ChangeRef {
	f.t.Helper()
	f.Commit(branch, "Edit", files)
	return Must(f.Changes.Open(f.t.Context(), f.Author, change.OpenInput{Repo: RepoName, Branch: branch, Target: "main"}))(f.t).Ref()
}

// Get reads a change as it stands.
func (f *Fixture) Get(ref models.ChangeRef) *review.Overview {
	f.t.Helper()
	return Must(f.Reviews.Get(f.t.Context(), f.Admin, ref))(f.t)
}

// Audited waits until every run of the change has ended.
func (f *Fixture) Audited(ref models.ChangeRef) (overview *review.Overview) {
	f.t.Helper()
	Eventually(f.t, "the change's runs end", func() bool {
		overview = f.Get(ref)
		for _, run := range overview.Runs {
			if run.State != models.RunDone {
				return false
			}
		}
		return true
	})
	return overview
}

// Judge gives a verdict on the newest revision.
func (f *Fixture) Judge(actor *models.Account, ref models.ChangeRef, decision gate.Decision) error {
	f.t.Helper()
	_, err := f.Reviews.Submit(f.t.Context(), actor, review.VerdictInput{Change: ref, Revision: f.Get(ref).Change.RevisionID, Decision: decision})
	return err
}

// WantGate fails unless exactly these requirements are not met.
func (f *Fixture) WantGate(ref models.ChangeRef, lacking ...string) {
	f.t.Helper()
	got := f.Audited(ref).Gate
	var names []string
	for _, requirement := range got.Requirements {
		if requirement.State != gate.Met {
			names = append(names, requirement.Name)
		}
	}
	if !slices.Equal(names, lacking) || got.Satisfied != (len(lacking) == 0) {
		f.t.Fatalf("the gate lacks %q, want %q: %+v", names, lacking, got)
	}
}
