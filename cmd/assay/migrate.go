package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/app"
)

func migrateCommand() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:     "migrate --to URL",
		Short:   "Move a stopped SQLite installation to PostgreSQL",
		Example: "  assay migrate --data /var/lib/assay --to postgres://assay@db.example.com/assay --blobs s3://assay",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			to := data.options()
			showStep(cmd, "Copying to PostgreSQL")
			moved, err := app.Migrate(cmd.Context(), to)
			if err != nil {
				return err
			}
			flags, retired := "--database", filepath.Join(to.Dir, app.RetiredSQLiteFile)
			if to.Blobs != "" {
				flags += " and --blobs"
			}
			return printMoved(cmd, moved, retired,
				fmt.Sprintf("Copied %s. Start the server with %s from now on.\nThe old database is kept as %s.", amounts(moved), flags, retired))
		},
	}
	cmd.Flags().StringVar(&data.dir, "data", "", "the installation's data `DIR` (default: $ASSAY_DATA, or assay-data)")
	cmd.Flags().StringVar(&data.database, "to", "", "the postgres:// `URL` of an empty database (default: $ASSAY_DATABASE)")
	cmd.Flags().StringVar(&data.blobs, "blobs", "", "also copy the folder's blobs to this s3:// `URL` (default: $ASSAY_BLOBS)")
	return cmd
}
