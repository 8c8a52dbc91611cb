package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/internal/engine/git"
	"assay/internal/engine/replay"
)

func goldenBisectCommand() *cobra.Command {
	var goodRev, badRev string
	cmd := &cobra.Command{
		Use:     "bisect NAME --good REV [--bad REV]",
		Short:   "Find the commit behind a scenario's difference",
		Example: "  assay golden bisect refund --good v1.4",
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) != 1 || goodRev == "" {
				return errors.New("name one scenario, and with --good a commit where it was still right")
			}
			browser := replay.NewBrowser()
			defer browser.Close()
			return span{}.with(cmd, func(in *check.Input) error {
				good, err := in.Repo.Resolve(cmd.Context(), goodRev)
				if err != nil {
					return err
				}
				bad, err := in.Repo.Resolve(cmd.Context(), badRev)
				if err != nil {
					return err
				}
				showStep(cmd, "Bisecting")
				found, err := golden.Bisect(cmd.Context(), browser, in, names[0], good, bad)
				if err != nil {
					return err
				}
				return answer(cmd, found, func(w io.Writer) { printBisection(w, found) })
			})
		},
	}
	cmd.Flags().StringVar(&goodRev, "good", "", "a `REV` without the difference")
	cmd.Flags().StringVar(&badRev, "bad", "HEAD", "a later `REV` with the difference")
	return cmd
}

func printBisection(w io.Writer, found golden.Bisection) {
	fmt.Fprintf(w, "The first commit that differs is %s %s\n", git.Short(found.Commit.ID), found.Commit.Subject())
	for _, difference := range found.Differences {
		fmt.Fprintf(w, "  %s\n", difference)
	}
	for _, skip := range found.Skipped {
		verdict := "Skipped"
		if skip.IsSuspect {
			verdict = "Skipped, and may be the cause instead:"
		}
		reason, _, _ := strings.Cut(skip.Reason, "\n")
		fmt.Fprintf(w, "%s %s %s (%s)\n", verdict, git.Short(skip.Commit.ID), skip.Commit.Subject(), reason)
	}
}
