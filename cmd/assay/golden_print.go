package main

import (
	"fmt"
	"io"
	"strings"

	"assay/internal/engine/check/golden"
	"assay/internal/engine/report"
)

func printGolden(w io.Writer, replayed golden.Report) {
	const indent = "\n          "
	for _, s := range replayed.Scenarios {
		report.WriteStatus(w, s.Status, 9)
		lines := []string{" " + s.Name}
		if s.Outcome != "" {
			lines[0] += " (" + s.Outcome + ")"
		}
		if s.Reason != "" {
			lines = append(lines, strings.Split(s.Reason, "\n")...)
		}
		if s.Status == golden.Differs || s.Status == golden.Inherited {
			for _, difference := range s.Differences {
				line := difference.String()
				if difference.Cause != "" {
					line += " [" + string(difference.Cause) + "]"
				}
				lines = append(lines, line)
			}
		}
		for _, heal := range s.Heals {
			lines = append(lines, fmt.Sprintf("step %d healed: %s → %s", heal.Step, heal.From, heal.To))
		}
		for _, effect := range s.Effects {
			if s.Outcome != "completed" {
				lines = append(lines, fmt.Sprintf("step %d is irreversible, and was %s: %s", effect.Step, effect.Fate, effect.Action))
			}
		}
		lines = append(lines, s.Allowances...)
		fmt.Fprintln(w, strings.Join(lines, indent))
	}
	for _, edit := range replayed.BaselineEdits {
		if edit.Unverified {
			edit.Reason += ", and this run did not produce it"
		}
		fmt.Fprintf(w, "%-9s %s: %s\n", "note", edit.Name, edit.Reason)
	}
	if replayed.Notice != "" {
		fmt.Fprintf(w, "%-9s %s\n", "note", replayed.Notice)
	}
	fmt.Fprintln(w, golden.Summary(replayed.Scenarios))
}
