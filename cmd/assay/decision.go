package main

import "github.com/spf13/cobra"

func decisionCommand() *cobra.Command {
	cmd := takingRepo(group("decision", "Record decisions, bind them to code and judge that code", decisionVerbs()...))
	cmd.AddCommand(decisionScanCommand())
	return cmd
}
