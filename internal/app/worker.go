package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"assay/internal/storage/database"
	"assay/models"
)

// RequireInstallation keeps a worker that lacks its settings from waiting on a new, empty database.
func (o Options) RequireInstallation() error {
	if o.Database != "" || exists(filepath.Join(o.Dir, sqliteFile)) {
		return nil
	}
	return fmt.Errorf("%s holds no database; give the servers' --database, or the --data of a server on this machine", o.Dir)
}

// The defaults of WorkOptions.
const (
	DefaultRuns      = 2
	DefaultSyncEvery = time.Minute
)

// WorkOptions tunes the background work. Each field is optional.
type WorkOptions struct {
	// Runs is how many runs go on at once.
	Runs int
	// NoRuns leaves every job that runs a repo's code to other processes.
	NoRuns    bool
	SyncEvery time.Duration
	Logger    *slog.Logger
}

// Work syncs repos, and carries out runs and regenerations, until ctx ends.
func (a *App) Work(ctx context.Context, options WorkOptions) error {
	if !a.DB.IsPostgres() { // on PostgreSQL, opening has settled the key
		if _, err := recordKey(context.WithoutCancel(ctx), a.DB, a.Repos.Vault); err != nil {
			return err
		}
	}
	defer a.reportSandbox(ctx, options)()
	jobs := database.NewJobs(options.queues())
	jobs.Every(cmp.Or(options.SyncEvery, DefaultSyncEvery), models.SyncAllJob{})
	jobs.Every(cmp.Or(options.SyncEvery, DefaultSyncEvery), models.ForgesJob{})
	jobs.Every(time.Minute, models.SchedulesJob{})
	jobs.Every(time.Minute, models.IssuesJob{})
	jobs.Every(time.Minute, models.EmbedJob{})
	jobs.Every(time.Minute, models.TallyJob{})
	jobs.Every(time.Hour, models.RetentionJob{})

	database.Handle(jobs, a.Insights.Work)
	database.Handle(jobs, a.Upkeep.WorkRetention)
	database.Handle(jobs, a.Attempts.WorkEmbeddings)
	database.Handle(jobs, a.Attempts.WorkReflection)
	database.Handle(jobs, a.Issues.Work)
	database.Handle(jobs, a.Audits.WorkSchedules)
	database.Handle(jobs, a.Changes.WorkSyncAll)
	database.Handle(jobs, a.Changes.WorkSync)
	database.Handle(jobs, a.Audits.Work)
	database.Handle(jobs, a.Reviews.WorkWaivers)
	database.Handle(jobs, a.Baselines.Work)
	database.Handle(jobs, a.Merges.Work)
	database.Handle(jobs, a.Forges.WorkAll)
	database.Handle(jobs, a.Forges.WorkPoll)
	database.Handle(jobs, a.Forges.WorkPublish)
	database.Handle(jobs, a.Decisions.WorkJudgements)
	database.Handle(jobs, a.Probes.WorkPlan)
	database.Handle(jobs, a.Probes.Work)
	database.Handle(jobs, a.Panel.WorkPlan)
	database.Handle(jobs, a.Panel.Work)
	return a.DB.Work(ctx, jobs, cmp.Or(options.Logger, slog.Default()))
}

// queues gives the number of jobs that each queue runs at once.
func (o WorkOptions) queues() map[string]int {
	queues := map[string]int{models.JournalQueue: 2, models.PublishQueue: 4}
	if !o.NoRuns {
		queues[models.SlowQueue] = cmp.Or(o.Runs, DefaultRuns)
	}
	return queues
}
