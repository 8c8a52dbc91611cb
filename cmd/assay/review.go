package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/gate"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/workflow/review"
	"assay/models"
)

func reviewCommand() *cobra.Command {
	return group("review", "Read review reports, and give verdicts", reviewParseCommand(), takingRepo(reviewSubmitCommand()),
		takingRepo(verdictCommand(gate.Approve, "Approve a change")), takingRepo(verdictCommand(gate.Block, "Block a change")),
		takingRepo(rulingCommand(models.Uphold, "Uphold an agent's verdict")),
		takingRepo(rulingCommand(models.Overrule, "Overrule an agent's verdict")),
		takingRepo(rulingCommand(models.Dismiss, "Dismiss a standing block")),
		takingRepo(rulingCommand(models.Override, "Override the gate of the newest revision")),
		takingRepo(reviewDriftCommand()), takingRepo(reviewCompareCommand()), takingRepo(reviewJudgeCommand()),
		takingRepo(reviewExportCommand()))
}

func reviewSubmitCommand() *cobra.Command {
	var in review.ReportInput
	cmd := &cobra.Command{
		Use: "submit FILE [NUMBER]", Short: "Store a review report as your verdict on a change", Args: cobra.RangeArgs(1, 2),
		Example: "  assay review submit report.md\n  assay review submit - 12 --revision 40 < report.md",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			content, err := readReport(cmd, args[0])
			if err != nil {
				return err
			}
			if content, err = policy.Text(content); err != nil {
				return err
			}
			in.Text = string(content)
			if err := models.CheckBody("report", in.Text); err != nil {
				return err
			}
			found, err := server.change(cmd, args[1:])
			if err != nil {
				return err
			}
			return server.giveVerdict(cmd, changePath(found)+"/reports", in)
		}),
	}
	cmd.Flags().Int64Var(&in.Revision, "revision", 0, "the `ID` of the revision that was reviewed, for a report that names no head")
	return cmd
}

func verdictCommand(decision gate.Decision, short string) *cobra.Command {
	in := review.VerdictInput{Decision: decision}
	cmd := &cobra.Command{
		Use: string(decision) + " [NUMBER]", Short: short, Args: cobra.MaximumNArgs(1),
		Example: fmt.Sprintf("  assay review %s 12 --revision 40 --ran 'make test' -m 'See the refund path.'", decision),
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			found, err := server.freshChange(cmd, args)
			if err != nil {
				return err
			}
			if in.Revision, err = revisionSeen(cmd.Context(), found, in.Revision); err != nil {
				return err
			}
			return server.giveVerdict(cmd, changePath(found)+"/verdicts", in)
		}),
	}
	cmd.Flags().Int64Var(&in.Revision, "revision", 0, "the `ID` of the revision that you reviewed (default: the one that is checked out)")
	cmd.Flags().StringVarP(&in.Body, "body", "m", "", "a comment, in `MARKDOWN`")
	cmd.Flags().StringVar(&in.Scope, "scope", "", "`TEXT` on what you reviewed")
	cmd.Flags().StringVar(&in.Ran, "ran", "", "`TEXT` on what you ran")
	cmd.Flags().StringVar(&in.NotRun, "not-run", "", "`TEXT` on what you did not run")
	return cmd
}

// revisionSeen is the revision that the user stated, or else the newest if that is what the checkout holds.
func revisionSeen(ctx context.Context, of *api.ChangeDetail, stated int64) (int64, error) {
	if stated != 0 {
		return stated, nil
	}
	twin := slices.ContainsFunc(of.Revisions, func(r *models.Revision) bool { return r.Head == of.Head && r.ID != of.Revision })
	if twin || !checkedOut(ctx, of) {
		return 0, fmt.Errorf("this checkout does not tell which revision you reviewed; push or pull it or, if you reviewed the newest, at %s, add --revision %d",
			git.Short(of.Head), of.Revision)
	}
	return of.Revision, nil
}

func (c *client) giveVerdict(cmd *cobra.Command, path string, in any) error {
	var verdict api.Verdict
	if err := c.post(cmd.Context(), path, in, &verdict); err != nil {
		return err
	}
	return answer(cmd, verdict, func(w io.Writer) { fmt.Fprintf(w, "Recorded %s at %s.\n", verdict.Decision, git.Short(verdict.Head)) })
}

func reviewExportCommand() *cobra.Command {
	var revision int64
	cmd := &cobra.Command{
		Use: "export [NUMBER]", Short: "Print a round of review as Markdown", Args: cobra.MaximumNArgs(1),
		Example: "  assay review export 12 > round.md",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			found, err := server.change(cmd, args)
			if err != nil {
				return err
			}
			var round struct {
				Markdown string `json:"markdown"`
			}
			if err := server.get(cmd.Context(), fmt.Sprintf("%s/export?revision=%d", changePath(found), revision), &round); err != nil {
				return err
			}
			return answer(cmd, round, func(w io.Writer) { fmt.Fprint(w, round.Markdown) })
		}),
	}
	cmd.Flags().Int64Var(&revision, "revision", 0, "the `ID` of the round's revision (default: the newest)")
	return cmd
}
