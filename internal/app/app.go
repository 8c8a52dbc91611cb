// Package app wires the storage and the workflows into one installation.
package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"assay/internal/engine/check/suite"
	"assay/internal/engine/index"
	"assay/internal/engine/replay"
	"assay/internal/storage/database"
	"assay/internal/workflow/account"
	"assay/internal/workflow/attempt"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/baseline"
	"assay/internal/workflow/change"
	"assay/internal/workflow/code"
	"assay/internal/workflow/decision"
	"assay/internal/workflow/forge"
	"assay/internal/workflow/insight"
	"assay/internal/workflow/issue"
	"assay/internal/workflow/merge"
	"assay/internal/workflow/panel"
	"assay/internal/workflow/probe"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/internal/workflow/testlog"
	"assay/internal/workflow/upkeep"
)

// App is an open installation. It must be closed.
type App struct {
	Accounts  *account.Service
	Repos     *repo.Service
	Changes   *change.Service
	Code      *code.Service
	Audits    *audit.Service
	Reviews   *review.Service
	Baselines *baseline.Service
	Issues    *issue.Service
	Merges    *merge.Service
	Probes    *probe.Service
	Panel     *panel.Service
	Tests     *testlog.Service
	Decisions *decision.Service
	Attempts  *attempt.Service
	Forges    *forge.Service
	Insights  *insight.Service
	Upkeep    *upkeep.Service

	DB      *database.DB
	Browser *replay.Browser
	Index   *index.Cache
}

// OpenWith opens an installation, and creates it when there is none.
func OpenWith(ctx context.Context, options Options) (*App, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	options.Dir = dir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	confinement, err := openSandbox(options)
	if err != nil {
		return nil, err
	}
	blobs, err := openBlobs(ctx, options)
	if err != nil {
		return nil, err
	}
	db, err := openDatabase(ctx, options)
	if err != nil {
		return nil, err
	}
	secrets, err := openVault(ctx, db, options)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	parsed, err := index.OpenCache(filepath.Join(dir, "index"), index.Options{Warn: func(message string) { slog.Warn(message) }})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}

	a := &App{DB: db, Browser: replay.NewWarmBrowser(), Index: parsed}
	a.Accounts = &account.Service{DB: db}
	a.Repos = &repo.Service{DB: db, Vault: secrets, MirrorDir: filepath.Join(dir, "mirrors")}
	a.Changes = &change.Service{DB: db, Blobs: blobs, Repos: a.Repos, Index: a.Index}
	a.Code = &code.Service{Repos: a.Repos, Changes: a.Changes, Index: a.Index}
	a.Audits = &audit.Service{
		DB: db, Blobs: blobs, Repos: a.Repos, Changes: a.Changes, Suite: suite.New(a.Browser), Index: a.Index,
		CacheDir: filepath.Join(dir, "cache"), ScratchDir: filepath.Join(dir, "scratch"), Sandbox: confinement,
	}
	a.Tests = &testlog.Service{DB: db, Blobs: blobs, Repos: a.Repos, Changes: a.Changes}
	a.Reviews = &review.Service{DB: db, Changes: a.Changes}
	a.Baselines = &baseline.Service{DB: db, Blobs: blobs, Repos: a.Repos, Changes: a.Changes, Audits: a.Audits, Browser: a.Browser}
	a.Decisions = &decision.Service{DB: db, Repos: a.Repos, Changes: a.Changes, Index: a.Index}
	a.Issues = &issue.Service{DB: db, Repos: a.Repos, Changes: a.Changes, Code: a.Code, Audits: a.Audits, Reviews: a.Reviews, Index: a.Index}
	a.Merges = &merge.Service{DB: db, Repos: a.Repos, Changes: a.Changes}
	a.Insights = &insight.Service{DB: db, Repos: a.Repos}
	a.Probes = &probe.Service{DB: db, Audits: a.Audits}
	a.Panel = &panel.Service{DB: db, Vault: secrets, Changes: a.Changes, Audits: a.Audits, Reviews: a.Reviews}
	a.Upkeep = &upkeep.Service{DB: db, Blobs: blobs, Dir: dir}
	a.Forges = &forge.Service{DB: db, Vault: secrets, Accounts: a.Accounts, Repos: a.Repos, Changes: a.Changes, Issues: a.Issues, Merges: a.Merges}
	a.Merges.Forge, db.Written = a.Forges, forge.Notice
	a.Attempts = &attempt.Service{DB: db, Blobs: blobs, Issues: a.Issues, Panel: a.Panel}
	return a, nil
}

// Close stops the browser and closes the database.
func (a *App) Close() error {
	a.Browser.Close()
	a.Index.Close()
	return a.DB.Close()
}
