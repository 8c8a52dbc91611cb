package main

import (
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/schema"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema " + strings.Join(schema.Names(), "|"),
		Short:   "Print the JSON Schema of a kind of YAML file",
		Example: "  assay schema scenario > scenario.schema.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := schema.For(args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}
