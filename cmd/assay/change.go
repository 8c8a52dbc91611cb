package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/gate"
	"assay/internal/engine/git"
	"assay/internal/engine/report"
	"assay/models"
)

func changeCommand() *cobra.Command {
	get := &cobra.Command{
		Use: "get [NUMBER]", Short: "Show a change (default: the current branch's)", Args: cobra.MaximumNArgs(1),
		Example: "  assay change get 12 --repo shop --json",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			found, err := server.freshChange(cmd, args)
			if err != nil {
				return err
			}
			return answer(cmd, found, func(w io.Writer) { server.writeChange(w, found) })
		}),
	}
	gateCommand := &cobra.Command{
		Use: "gate [NUMBER]", Short: "Exit with 0 if a change's gate is satisfied, and with 1 if not",
		Example: "  assay change gate && assay change merge",
		Args:    cobra.MaximumNArgs(1), RunE: withClient(askGate),
	}
	return takingRepo(group("change", "Open, inspect and merge changes on a server",
		changeOpenCommand(), changeListCommand(), get, gateCommand, changeMergeCommand(), changeAdmitCommand()))
}

func changeListCommand() *cobra.Command {
	var state string
	cmd := &cobra.Command{
		Use: "list", Short: "List a repo's changes", Args: cobra.NoArgs,
		Example: "  assay change list --state merged",
		RunE: withClient(func(cmd *cobra.Command, server *client, _ []string) error {
			path, err := server.repoPath(cmd)
			if err != nil {
				return err
			}
			changes, err := server.changes(cmd.Context(), path, state)
			if err != nil {
				return err
			}
			return answer(cmd, map[string]any{"changes": changes}, func(w io.Writer) {
				for _, each := range changes {
					fmt.Fprintf(w, "#%-4d %-7s %s (%s into %s)\n", each.Number, each.State, each.Title, each.Branch, each.Target)
				}
			})
		}),
	}
	cmd.Flags().StringVar(&state, "state", "open", "only those in this `STATE`: open, merged, closed or all")
	return cmd
}

// askGate syncs first where the token may, so that a pass is not one for a head that the branch has left.
func askGate(cmd *cobra.Command, server *client, args []string) error {
	if _, err := server.sync(cmd); err != nil {
		if refusal, refused := errors.AsType[*refusedError](err); !refused || refusal.status != http.StatusForbidden {
			return err
		}
	}
	found, err := server.change(cmd, args)
	if err != nil {
		return err
	}
	unmet := func(name, reason string) {
		found.Gate.Satisfied = false
		found.Gate.Requirements = append(found.Gate.Requirements, gate.Requirement{Name: name, State: gate.Unmet, Reason: reason})
	}
	if found.State == models.ChangeClosed {
		unmet("open", "The change is closed.")
	}
	if (len(args) == 0 || isSnapshot(found)) && !checkedOut(cmd.Context(), found) {
		unmet("checkout", "This checkout is not the newest revision. Push or pull it, or send the working tree again.")
	}
	result := struct {
		Number   int    `json:"number"`
		Revision int64  `json:"revision"`
		Head     string `json:"head"`
		gate.Gate
	}{found.Number, found.Revision, found.Head, found.Gate}
	if err := answer(cmd, result, func(w io.Writer) { server.writeChange(w, found) }); err != nil || found.Gate.Satisfied {
		return err
	}
	return exitFailed
}

func (c *client) writeChange(w io.Writer, change *api.ChangeDetail) {
	fmt.Fprintf(w, "#%d %s (%s)\n%s%s\n", change.Number, change.Title, change.State, c.url, changePath(change))
	fmt.Fprintf(w, "%s into %s, at %s (revision id %d)\n", change.Branch, change.Target, git.Short(change.Head), change.Revision)
	for _, requirement := range change.Gate.Requirements {
		fmt.Fprint(w, "  ")
		report.WriteStatus(w, requirement.State, 7)
		fmt.Fprintf(w, " %s: %s\n", requirement.Name, requirement.Reason)
	}
	for _, verdict := range change.Verdicts {
		reviewer := verdict.Reviewer
		if verdict.Agent {
			reviewer += " (agent)"
		}
		if verdict.Solo {
			reviewer += " in solo mode"
		}
		fmt.Fprintf(w, "Verdict %d: %s by %s at %s (%s)\n", verdict.ID, verdict.Decision, reviewer, git.Short(verdict.Head), verdict.Weight)
	}
}
