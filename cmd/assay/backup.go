package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"assay/internal/app"
)

func backupCommand() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Write the server's records, blobs and key to one file, also while it runs",
		Example: "  assay backup /backups/assay.tar.zst --data /var/lib/assay",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			showStep(cmd, "Writing the backup")
			written, moved, err := app.Backup(cmd.Context(), data.options(), args[0])
			if err != nil {
				return err
			}
			return printMoved(cmd, moved, written, fmt.Sprintf("Wrote %s to %s. It holds the server's secrets, so keep it private.", amounts(moved), written))
		},
	}
	data.addFlag(cmd)
	return cmd
}

func restoreCommand() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Fill a new data folder, or an empty database, from a backup",
		Example: "  assay restore /backups/assay.tar.zst --data /var/lib/assay",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			showStep(cmd, "Restoring the backup")
			moved, err := app.Restore(cmd.Context(), data.options(), args[0])
			if err != nil {
				return err
			}
			return printMoved(cmd, moved, args[0], fmt.Sprintf("Restored %s. Start `assay serve` with the same flags.", amounts(moved)))
		},
	}
	data.addFlag(cmd)
	return cmd
}

func amounts(moved app.Moved) string {
	return fmt.Sprintf("%s, %s and %s",
		english.Plural(int(moved.Rows), "row", ""), english.Plural(moved.Jobs, "unfinished job", ""), english.Plural(moved.Blobs, "blob", ""))
}

// printMoved ends with exit status 1 if a record names a blob that did not come along.
func printMoved(cmd *cobra.Command, moved app.Moved, file, summary string) error {
	reply := struct {
		File string `json:"file"`
		app.Moved
	}{file, moved}
	if err := answer(cmd, reply, func(w io.Writer) { fmt.Fprintln(w, summary) }); err != nil || len(moved.Missing) == 0 {
		return err
	}
	fmt.Fprintf(progress(cmd), "assay: the copy lacks %s that the source could not supply, such as %s; check --blobs, and see --json for all\n",
		english.Plural(len(moved.Missing), "blob", ""), moved.Missing[0])
	return exitFailed
}
