package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/git"
	"assay/internal/engine/report"
	"assay/internal/workflow/audit"
	"assay/models"
)

func repoRunCommand() *cobra.Command {
	var (
		in   audit.StartInput
		wait bool
	)
	cmd := &cobra.Command{
		Use: "run [REF]", Short: "Have the server run a branch, tag or commit (default: the default branch). No gate reads the run",
		Example: "  assay repo run v1.4.0 --check tests --wait", Args: cobra.MaximumNArgs(1),
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			path, err := server.repoPath(cmd)
			if err != nil {
				return err
			}
			if len(args) > 0 {
				in.Ref = args[0]
			}
			var run api.Run
			if err := server.post(cmd.Context(), path+"/runs", in, &run); err != nil {
				return err
			}
			path = fmt.Sprintf("%s/runs/%d", path, run.ID)
			if wait {
				if err := server.awaitRun(cmd, path, &run); err != nil {
					return err
				}
			}
			if err := answer(cmd, run, func(w io.Writer) { printServerRun(w, run, server.url+path) }); err != nil || !wait {
				return err
			}
			return exitFor(run.Status)
		}),
	}
	cmd.Flags().StringSliceVar(&in.Checks, "check", nil, "run only this `CHECK`; repeat it for more")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the run, and exit with its status")
	return takingRepo(cmd)
}

func (c *client) awaitRun(cmd *cobra.Command, path string, run *api.Run) error {
	for shown := ""; run.State != models.RunDone; {
		if status := fmt.Sprintf("Run %d: %s %s", run.ID, run.State, run.Note); status != shown {
			shown = status
			fmt.Fprintln(progress(cmd), status)
		}
		select {
		case <-cmd.Context().Done():
			return fmt.Errorf("stopped waiting, but the server goes on with the run: %w", context.Cause(cmd.Context()))
		case <-time.After(500 * time.Millisecond):
		}
		*run = api.Run{}
		if err := c.get(cmd.Context(), path, run); err != nil {
			return err
		}
	}
	return nil
}

func printServerRun(w io.Writer, run api.Run, page string) {
	for _, result := range run.Checks {
		report.WriteStatus(w, result.Status, 8)
		fmt.Fprintf(w, " %-14s %s\n", result.Name, result.Summary)
	}
	outcome := string(run.State)
	if run.State == models.RunDone {
		outcome = string(run.Status)
	}
	fmt.Fprintf(w, "Run %d of %s at %s: %s\n%s\n", run.ID, run.Branch, git.Short(run.Head), outcome, page)
}
