package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/engine/report"
)

// progress is standard error, for progress and warnings.
func progress(cmd *cobra.Command) io.Writer { return report.Terminal(cmd.ErrOrStderr()) }

// showStep says on a terminal what the command is doing, until the next step or its answer. Elsewhere it is quiet.
func showStep(cmd *cobra.Command, step string) {
	if line, onTerminal := cmd.ErrOrStderr().(*statusLine); onTerminal {
		line.setStep(step)
	}
}

func endSteps(cmd *cobra.Command) { showStep(cmd, "") }

// parsingProgress is a bar on a terminal. Elsewhere it is a line a second, and a last one.
func parsingProgress(cmd *cobra.Command) func(done, total int) {
	if line, onTerminal := cmd.ErrOrStderr().(*statusLine); onTerminal {
		return func(done, total int) { line.setCount("Parsing", done, total) }
	}
	var last time.Time
	return func(done, total int) {
		if done == 0 {
			last = time.Now()
		} else if done == total || time.Since(last) >= time.Second {
			last = time.Now()
			fmt.Fprintf(progress(cmd), "Parsed %d of %d files.\n", done, total)
		}
	}
}
