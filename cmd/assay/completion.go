package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

func completionCommand() *cobra.Command {
	var bare bool
	cmd := &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print the script that completes commands in a shell",
		Long: `Print the script that completes commands, flags, check names, scenarios and git refs in a shell.

In bash it needs the package bash-completion, and in zsh it needs compinit.`,
		Example: `  source <(assay completion bash)   # in ~/.bashrc
  source <(assay completion zsh)    # in ~/.zshrc
  assay completion fish > ~/.config/fish/completions/assay.fish`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var script strings.Builder
			if err := writeCompletion(&script, cmd.Root(), args[0], !bare); err != nil {
				return err
			}
			return answer(cmd, map[string]string{"shell": args[0], "script": script.String()}, func(w io.Writer) { fmt.Fprint(w, script.String()) })
		},
	}
	cmd.Flags().BoolVar(&bare, "no-descriptions", false, "offer words without their help")
	return cmd
}

func writeCompletion(w io.Writer, root *cobra.Command, shell string, described bool) error {
	switch {
	case shell == "bash":
		return root.GenBashCompletionV2(w, described)
	case shell == "fish":
		return root.GenFishCompletion(w, described)
	case shell == "zsh" && described:
		return root.GenZshCompletion(w)
	case shell == "zsh":
		return root.GenZshCompletionNoDesc(w)
	case shell == "powershell" && described:
		return root.GenPowerShellCompletionWithDesc(w)
	case shell == "powershell":
		return root.GenPowerShellCompletion(w)
	}
	return fmt.Errorf("there is no completion for %q; choose bash, zsh, fish or powershell", shell)
}
