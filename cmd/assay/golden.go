package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/internal/engine/replay"
)

func goldenCommand() *cobra.Command {
	return group("golden", "Replay scenarios in a browser", goldenRunCommand(), goldenWriteCommand(), goldenBisectCommand(), goldenImportCommand())
}

func goldenRunCommand() *cobra.Command {
	var ends span
	var reportDir string
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Replay scenarios and compare them with their baselines",
		Example: `  assay golden run
  assay golden run refund --against main --report golden-report`,
		RunE: func(cmd *cobra.Command, names []string) error {
			return replayWith(cmd, ends, func(browser *replay.Browser, in *check.Input) (golden.Report, error) {
				run := func() (golden.Report, error) { return golden.Run(cmd.Context(), browser, in, names) }
				if cmd.Flags().Changed("report") {
					return withReport(cmd, reportDir, in, run)
				}
				return run()
			})
		},
	}
	ends.addFlags(cmd)
	ends.addAgainstFlag(cmd)
	cmd.Flags().StringVar(&reportDir, "report", "", "write the viewer of the differences into `DIR`, as static files")
	return cmd
}

func goldenWriteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "write [NAME...]",
		Short:   "Replay scenarios twice and write their baselines into the working tree",
		Example: "  assay golden write\n  assay golden write refund",
		RunE: func(cmd *cobra.Command, names []string) error {
			return replayWith(cmd, span{}, func(browser *replay.Browser, in *check.Input) (golden.Report, error) {
				var report golden.Report
				recordings, err := golden.Record(cmd.Context(), browser, in, names)
				if err != nil {
					return report, err
				}
				for _, recording := range recordings {
					if err := saveFiles(in.Head.WorkDir, recording.Write, recording.Remove...); err != nil {
						return report, fmt.Errorf("cannot write the baseline of %s: %w", recording.Name, err)
					}
					report.Scenarios = append(report.Scenarios, recording.Scenario)
					report.Environment = cmp.Or(report.Environment, recording.Environment)
				}
				return report, nil
			})
		},
	}
}

// replayWith gives work a browser and the checkout, and prints its report.
func replayWith(cmd *cobra.Command, ends span, work func(*replay.Browser, *check.Input) (golden.Report, error)) error {
	browser := replay.NewBrowser()
	defer browser.Close()
	return ends.with(cmd, func(in *check.Input) error {
		showStep(cmd, "Replaying scenarios")
		report, err := work(browser, in)
		if err != nil {
			return err
		}
		if report.BaselineEdits == nil {
			report.BaselineEdits = []golden.Scenario{}
		}
		status := golden.StatusOf(report.Scenarios)
		value := struct {
			Status check.Status `json:"status"`
			golden.Report
		}{status, report}
		if err := answer(cmd, value, func(w io.Writer) { printGolden(w, report) }); err != nil {
			return err
		}
		return exitFor(status)
	})
}
