package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/git"
	"assay/internal/workflow/merge"
	"assay/models"
)

func changeMergeCommand() *cobra.Command {
	var in merge.Input
	cmd := &cobra.Command{
		Use: "merge [NUMBER]", Short: "Merge a change whose gate is satisfied, and wait for the outcome", Args: cobra.MaximumNArgs(1),
		Example: "  assay change merge 12 --method squash",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			found, err := server.change(cmd, args)
			if err != nil {
				return err
			}
			if outOfStep(cmd.Context(), found) {
				fmt.Fprintf(progress(cmd), "assay: this checkout is not the newest revision, %s; only what was pushed and reviewed is merged.\n", git.Short(found.Head))
			}
			in.Revision = cmp.Or(in.Revision, found.Revision)
			var attempt api.Merge
			err = server.post(cmd.Context(), changePath(found)+"/merge", in, &attempt)
			if refusal, refused := errors.AsType[*refusedError](err); refused && refusal.status == http.StatusConflict {
				attempt, err = api.Merge{Revision: in.Revision, State: models.MergeRefused, Message: refusal.Detail}, nil
			}
			if err := cmp.Or(err, server.awaitMerge(cmd, found, &attempt)); err != nil {
				return err
			}
			if attempt.State != models.MergeDone {
				return cmp.Or(answer(cmd, attempt, func(w io.Writer) { fmt.Fprintln(w, "Not merged.", attempt.Message) }), error(exitFailed))
			}
			return answer(cmd, attempt, func(w io.Writer) { fmt.Fprintf(w, "Merged into %s as %s.\n", found.Target, git.Short(attempt.Commit)) })
		}),
	}
	cmd.Flags().Int64Var(&in.Revision, "revision", 0, "merge only if this `ID` is still the newest revision")
	cmd.Flags().StringVar((*string)(&in.Method), "method", "merge", "the `METHOD`: merge or squash")
	return cmd
}

// awaitMerge keeps an attempt up to date until it is merged or refused. One that never started has no id.
func (c *client) awaitMerge(cmd *cobra.Command, of *api.ChangeDetail, attempt *api.Merge) error {
	for shown := ""; attempt.ID != 0 && attempt.State != models.MergeDone && attempt.State != models.MergeRefused; {
		if status := fmt.Sprint(attempt.State, "… ", attempt.Message); status != shown {
			shown = status
			fmt.Fprintln(progress(cmd), status)
		}
		select {
		case <-cmd.Context().Done():
			return fmt.Errorf("stopped waiting, but the server goes on with the merge: %w", context.Cause(cmd.Context()))
		case <-time.After(500 * time.Millisecond):
		}
		var all struct {
			Merges []api.Merge `json:"merges"`
		}
		if err := c.get(cmd.Context(), changePath(of)+"/merges", &all); err != nil {
			return err
		}
		for _, each := range all.Merges {
			if each.ID == attempt.ID {
				*attempt = each
			}
		}
	}
	return nil
}
