package main

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/workflow/decision"
	"assay/models"
)

// readDecisions gets a route below the repo's decisions, and prints the reply.
func readDecisions[Reply any](cmd *cobra.Command, server *client, query url.Values, text func(io.Writer, *Reply), format string, ids ...string) error {
	path, err := server.decisionsPath(cmd, format, ids...)
	if err != nil {
		return err
	}
	var reply Reply
	if err := server.get(cmd.Context(), path+"?"+query.Encode(), &reply); err != nil {
		return err
	}
	return answer(cmd, reply, func(w io.Writer) { text(w, &reply) })
}

// pagingDecisions adds the flags that pick a page, and gives their query.
func pagingDecisions(cmd *cobra.Command) func() url.Values {
	status := cmd.Flags().String("status", "", "only this `STATUS`: proposal, gap, ungrounded, pending, reflected, drifted or superseded")
	limit := cmd.Flags().Int("limit", decision.DefaultLimit, "at most `N` decisions")
	before := cmd.Flags().Int("before", 0, "only those older than this `ID`")
	return func() url.Values {
		return url.Values{"status": {*status}, "limit": {strconv.Itoa(*limit)}, "before": {strconv.Itoa(*before)}}
	}
}

func listDecisionsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List decisions, newest first", Args: cobra.NoArgs, Example: "  assay decision list --status drifted"}
	query := pagingDecisions(cmd)
	cmd.RunE = withClient(func(cmd *cobra.Command, server *client, _ []string) error {
		return readDecisions(cmd, server, query(), func(w io.Writer, page *decision.Listing) { printDecisionPage(w, page.Decisions, page.Next, page.Sync) }, "")
	})
	return cmd
}

func searchDecisionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search WORD...", Short: "List the decisions whose text or source holds every word", Args: cobra.MinimumNArgs(1), Example: "  assay decision search refund shipping",
	}
	paging := pagingDecisions(cmd)
	cmd.RunE = withClient(func(cmd *cobra.Command, server *client, args []string) error {
		query := paging()
		query.Set("q", strings.Join(args, " "))
		return readDecisions(cmd, server, query, func(w io.Writer, page *decision.Matches) { printDecisionPage(w, page.Decisions, page.Next, page.Sync) }, "/search")
	})
	return cmd
}

func getDecisionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "get ID [BINDING]", Short: "Show a decision, or one binding's code before and after with its token", Args: cobra.RangeArgs(1, 2),
		Example: "  assay decision get 12\n  assay decision get 12 31",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			if len(args) == 1 {
				return readDecisions(cmd, server, nil, printDecision, "/%d", args...)
			}
			return readDecisions(cmd, server, nil, printBoundCode, "/%d/bindings/%d", args...)
		}),
	}
}

func decisionHistoryCommand() *cobra.Command {
	return &cobra.Command{
		Use: "history ID", Short: "Show all that happened to a decision", Args: cobra.ExactArgs(1), Example: "  assay decision history 12",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			return readDecisions(cmd, server, nil, func(w io.Writer, history *decision.History) {
				warnIfBehind(w, history.Sync)
				for _, event := range history.Events {
					line := event.Text
					if event.Account != nil {
						line = event.Account.Label() + " " + line
					}
					fmt.Fprintf(w, "%s  %s\n", event.CreatedAt.Local().Format(time.DateTime), line)
					if event.Judgement != nil {
						printIndented(w, event.Judgement.Explanation)
					}
				}
			}, "/%d/history", args...)
		}),
	}
}

func preflightCommand() *cobra.Command {
	return &cobra.Command{
		Use: "preflight PATH|TOPIC", Short: "List the decisions to know before an edit", Args: cobra.MinimumNArgs(1),
		Example: "  assay decision preflight billing/invoices.py\n  assay decision preflight refund window",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			if len(args) > 1 && existsHere(args[0]) && existsHere(args[1]) {
				return fmt.Errorf("give one path at a time, or the folder that holds %s and %s", args[0], args[1])
			}
			subject := fromTop(topOfCheckout(cmd), strings.Join(args, " "))
			return readDecisions(cmd, server, url.Values{"subject": {subject}}, func(w io.Writer, briefing *decision.Briefing) {
				warnIfBehind(w, briefing.Sync)
				printDecisionGroup(w, "Bound to this code:", briefing.Bound)
				if briefing.Truncated {
					fmt.Fprintln(w, "More are bound here. Ask about a smaller folder or a file.")
				}
				printDecisionGroup(w, "With the same words:", briefing.Related)
				if len(briefing.Bound)+len(briefing.Related) == 0 {
					fmt.Fprintf(w, "No decision was found for %s.\n", subject)
				}
			}, "/preflight")
		}),
	}
}

func printDecisionGroup(w io.Writer, title string, decisions []*models.Decision) {
	if len(decisions) > 0 {
		fmt.Fprintln(w, title)
		printDecisionLines(w, decisions)
	}
}

func existsHere(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// topOfCheckout gives "" outside one.
func topOfCheckout(cmd *cobra.Command) string {
	checkout, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return ""
	}
	return realPath(checkout.Dir())
}

// fromTop spells an existing path, or an anchor in one, as the repo does. Anything else stays as written.
func fromTop(top, written string) string {
	file, _ := index.SplitAnchor(written)
	if top == "" || !existsHere(file) {
		return written
	}
	inside, err := filepath.Rel(top, realPath(file))
	if err != nil || !filepath.IsLocal(inside) {
		return written
	}
	return filepath.ToSlash(inside) + strings.TrimPrefix(written, file)
}

// realPath gives "" for a path that cannot be followed.
func realPath(name string) string {
	absolute, _ := filepath.Abs(name)
	followed, _ := filepath.EvalSymlinks(absolute)
	return followed
}
