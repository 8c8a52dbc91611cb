package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/app"
)

func workerCommand() *cobra.Command {
	var (
		data dataFlag
		logs logFlags
		work app.WorkOptions
	)
	cmd := &cobra.Command{
		Use:     "worker",
		Short:   "Carry out runs and other jobs, and serve no pages",
		Example: "  assay worker --data /var/lib/assay --database postgres://assay@db.example.com/assay --blobs s3://assay --runs 4",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if work.Runs < 1 || work.SyncEvery < time.Second {
				return errors.New("--runs must be at least 1, and --sync-every at least 1s")
			}
			if err := data.options().RequireInstallation(); err != nil {
				return err
			}
			logger, err := logs.start(cmd)
			if err != nil {
				return err
			}
			work.Logger = logger
			return data.with(cmd, func(installation *app.App) error {
				err := answer(cmd, map[string]int{"runs": work.Runs}, func(w io.Writer) {
					fmt.Fprintf(w, "The worker is ready, for up to %d runs at once.\n", work.Runs)
				})
				if err != nil {
					return err
				}
				go shrinkWhenIdle(cmd.Context())
				return installation.Work(cmd.Context(), work)
			})
		},
	}
	data.addFlag(cmd)
	logs.addFlags(cmd)
	cmd.Flags().IntVar(&work.Runs, "runs", app.DefaultRuns, "carry out `N` runs at once")
	cmd.Flags().DurationVar(&work.SyncEvery, "sync-every", app.DefaultSyncEvery, "the `TIME` between fetches of each repo")
	return cmd
}
