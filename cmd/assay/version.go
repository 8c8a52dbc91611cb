package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay/internal/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  assay version --json", Args: cobra.NoArgs, RunE: printVersion,
	}
}

func printVersion(cmd *cobra.Command, _ []string) error {
	build := version.Current()
	return answer(cmd, build, func(w io.Writer) { fmt.Fprintln(w, "assay", build) })
}
