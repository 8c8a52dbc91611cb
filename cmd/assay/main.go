// Command assay is a self-hosted review gate: a server, and the same checks for any checkout.
package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// The sections of the top-level help.
const (
	inCheckout    = "checkout"
	againstServer = "client"
	onServerData  = "server"
	aboutProgram  = "program"
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := rootCommand()
	if isTerminal(os.Stderr) {
		root.SetErr(newStatusLine(os.Stderr))
	}
	return execute(ctx, root)
}

// execute runs the command that the arguments name, and gives its exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			addCompletions(root)
		}
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if !understood {
		err = explainMistake(cmd, err)
	}
	return exitCode(cmd, err)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Gather the evidence on a git change, and gate it on review",
		Example: `  assay demo                # look around a sample shop with changes to review
  assay init                # in your repository: write a policy that fits it
  assay check --base main   # gather the evidence on your branch
  assay serve               # run a server for your team`,
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asked, _ := cmd.Flags().GetBool("version"); asked {
				return printVersion(cmd, nil)
			}
			return cmd.Help()
		},
	}
	root.PersistentFlags().Bool("json", false, "print one JSON object on standard output")
	root.PersistentFlags().BoolP("help", "h", false, "show this help")
	root.Flags().Bool("version", false, "print the version")
	section := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
		}
		root.AddCommand(commands...)
	}
	section(inCheckout, "In a checkout, with no server",
		checkCommand(), diffCommand(), goldenCommand(), hotspotsCommand(), impactCommand(), indexCommand(), initCommand(),
		ratchetCommand(), surfaceCommand(), testCommand())
	section(againstServer, "Against a server, found by ASSAY_URL and ASSAY_TOKEN",
		attemptCommand(), changeCommand(), decisionCommand(), issueCommand(), journalCommand(), keyCommand(), mcpCommand(),
		repoCommand(), reviewCommand(), uploadCommand())
	section(onServerData, "On the server's data, given by --data",
		backupCommand(), demoCommand(), migrateCommand(), restoreCommand(), serveCommand(), tokenCommand(), userCommand(), workerCommand())
	help := helpCommand()
	section(aboutProgram, "About the program", completionCommand(), doctorCommand(), help, schemaCommand(), versionCommand())
	root.SetHelpCommand(help)
	root.SetHelpFunc(showHelp)
	return root
}

// group is a command that only holds others. An unknown one among them is an error, not a page of help.
// Its examples are those of the first few.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs, Example: firstExamples(commands[:min(len(commands), 3)]),
		Annotations: map[string]string{onlyHoldsOthers: "true"},
		RunE:        func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
