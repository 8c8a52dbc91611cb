package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"assay/internal/app"
	"assay/internal/workflow/account"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/models"
)

const (
	// RepoName is the sample repo's name on the server.
	RepoName = "shop"
	// sampleFolder holds the sample repo inside the data folder, and marks that as a demo's.
	sampleFolder = "demo-sample"
)

// Claim makes dir the data folder of a demo. It refuses any other data, whose accounts the demo would open to all.
func Claim(dir string) error {
	sample := filepath.Join(dir, sampleFolder)
	if _, err := os.Stat(sample); err == nil {
		return nil
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 { // a folder that cannot be read fails below
		return fmt.Errorf("%s holds files that are not a demo's; give --data a new or empty folder", dir)
	}
	return os.MkdirAll(sample, 0o700)
}

// Installed is what a visitor can use.
type Installed struct {
	Repo
	// Accounts has one account for each role, named after it.
	Accounts []*models.Account
}

// Install gives the installation in a claimed folder the sample accounts, the sample repo and its changes.
// What an earlier start made is kept as it is.
func Install(ctx context.Context, installation *app.App, dir string, log io.Writer) (installed Installed, err error) {
	dir, err = filepath.Abs(filepath.Join(dir, sampleFolder))
	if err != nil {
		return installed, err
	}
	installed.Repo = repoIn(dir)
	if installed.Accounts, err = addAccounts(ctx, installation); err != nil {
		return installed, err
	}
	if err := addRepo(ctx, installation, dir, log); err != nil {
		return installed, err
	}
	if err := openIssues(ctx, installation); err != nil {
		return installed, err
	}
	if err := addDecisions(ctx, installation); err != nil {
		return installed, err
	}
	if err := openChanges(ctx, installation); err != nil {
		return installed, err
	}
	if err := runAttempts(ctx, installation, dir, log); err != nil {
		return installed, err
	}
	return installed, holdPastReview(ctx, installation, installed, log)
}

func addAccounts(ctx context.Context, installation *app.App) (accounts []*models.Account, err error) {
	for _, role := range models.Roles() {
		name := string(role)
		found, err := account.Find(ctx, installation.DB.Read, name)
		if models.KindOf(err) == models.NotFound {
			found, err = installation.Accounts.Add(ctx, models.Operator(), account.AddInput{Name: name, Role: name})
		}
		if err != nil {
			return nil, err
		}
		accounts = append(accounts, found)
	}
	return accounts, nil
}

func addRepo(ctx context.Context, installation *app.App, dir string, log io.Writer) error {
	if _, err := installation.Repos.Get(ctx, models.Operator(), RepoName); models.KindOf(err) != models.NotFound {
		return err
	}
	fmt.Fprintln(log, "Making the sample repo and recording its baselines")
	made, err := MakeRepo(ctx, dir, installation.Browser, log)
	if err != nil {
		return err
	}
	_, err = installation.Repos.Add(ctx, models.Operator(), repo.AddInput{Name: RepoName, Source: made.Source})
	return err
}

func openChanges(ctx context.Context, installation *app.App) error {
	author, err := account.Find(ctx, installation.DB.Read, authorName)
	if err != nil {
		return err
	}
	opened, err := installation.Reviews.List(ctx, models.Operator(), review.ListInput{Repo: RepoName})
	if err != nil {
		return err
	}
	branches := Branches()
	// They are opened in order, so an interrupted start goes on where it stopped.
	for _, branch := range branches[min(len(opened.Changes), len(branches)):] {
		if _, err := installation.Changes.Open(ctx, author, change.OpenInput{Repo: RepoName, Branch: branch, Target: Target}); err != nil {
			return err
		}
	}
	return nil
}
