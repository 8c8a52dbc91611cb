package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/engine/check"
)

// exitStatus ends a command that has already printed its answer.
type exitStatus int

const (
	exitFailed   exitStatus = 1
	exitCouldNot exitStatus = 2
)

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exitFor is the error, if any, with which a command that reached this status returns.
func exitFor(status check.Status) error {
	switch status {
	case check.Pass:
		return nil
	case check.Fail:
		return exitFailed
	default:
		return exitCouldNot
	}
}

// exitCode prints an error that no command has reported yet.
func exitCode(cmd *cobra.Command, err error) int {
	endSteps(cmd)
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	}
	_, _ = fmt.Fprintln(progress(cmd), "assay:", err)
	// A bad flag stops the parser before it reaches --json.
	if wantsJSON(cmd) || slices.Contains(os.Args, "--json") {
		_ = printJSON(cmd, map[string]any{"status": check.Error, "error": err.Error()})
	}
	return int(exitCouldNot)
}

// answer prints value under --json, and otherwise lets text write for a person.
func answer(cmd *cobra.Command, value any, text func(io.Writer)) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, value)
	}
	endSteps(cmd)
	text(forPeople(cmd.OutOrStdout()))
	return nil
}

func wantsJSON(cmd *cobra.Command) bool {
	on, _ := cmd.Root().PersistentFlags().GetBool("json")
	return on
}

func printJSON(cmd *cobra.Command, value any) error {
	endSteps(cmd)
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
