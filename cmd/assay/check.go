package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/check/suite"
	"assay/internal/engine/replay"
	"assay/internal/engine/report"
)

func checkCommand() *cobra.Command {
	var (
		ends   span
		format string
	)
	browser := replay.NewBrowser()
	checks := suite.New(browser)
	cmd := &cobra.Command{
		Use:   "check [NAME...]",
		Short: "Run the checks on this checkout, as the server would",
		Long:  checkHelp(checks),
		Example: `  assay check --base main
  assay check moves --base origin/main --head HEAD --json`,
		RunE: func(cmd *cobra.Command, names []string) error {
			defer browser.Close()
			if !slices.Contains([]string{"text", "json", "sarif"}, format) {
				return fmt.Errorf("--format %q is not known; choose text, json or sarif", format)
			}
			return ends.with(cmd, func(in *check.Input) error {
				if len(in.Head.Files()) == 0 && in.Base == nil {
					return errors.New("the repository is empty, so there is nothing to check; add some files first")
				}
				results, err := checks.Run(cmd.Context(), in, suite.Options{Names: names, Started: func(name string) error {
					showStep(cmd, "Checking "+name)
					return nil
				}})
				if err != nil {
					return err
				}
				run := report.NewRun(results)
				if err := printRun(cmd, run, format); err != nil {
					return err
				}
				return exitFor(run.Status)
			})
		},
	}
	ends.addFlags(cmd)
	ends.addAgainstFlag(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text, json or sarif")
	return cmd
}

func printRun(cmd *cobra.Command, run report.Run, format string) error {
	switch format {
	case "sarif":
		return printJSON(cmd, run.SARIF())
	case "json":
		return printJSON(cmd, run)
	}
	return answer(cmd, run, run.WriteText)
}

func checkHelp(checks suite.Suite) string {
	var help strings.Builder
	help.WriteString("Run the checks on this checkout, as the server would.\n\nChecks:\n")
	for _, c := range checks {
		fmt.Fprintf(&help, "  %-12s  %s\n", c.Name, c.Help)
	}
	help.WriteString("\nThe policy can add its own commands. A check that is named runs and gates, whatever the policy says.\n")
	help.WriteString("The exit status is 0 for a pass, 1 for a failed check, and 2 when one could not run.")
	return help.String()
}
