package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// onlyHoldsOthers is the annotation of a command that does nothing itself.
const onlyHoldsOthers = "group"

const exitStatuses = "The exit status is 0 for a pass, 1 for a failed check, and 2 when a command could not run."

func helpCommand() *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use: "help [COMMAND...]", Short: "Show a command's help",
		Example: "  assay help golden run\n  assay help --markdown > cli.md",
		RunE: func(cmd *cobra.Command, words []string) error {
			topic, rest, _ := cmd.Root().Find(words) // it fails only for a command without Args
			if len(rest) > 0 && topic.HasSubCommands() {
				return unknownCommand(topic, rest[0])
			}
			var text strings.Builder
			if markdown {
				writeReference(&text, cmd.Root())
			} else {
				writeHelp(&text, topic, widthOf(cmd.OutOrStdout()))
			}
			return answer(cmd, map[string]string{"help": text.String()}, func(w io.Writer) { fmt.Fprint(w, text.String()) })
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print the reference of every command, as Markdown")
	return cmd
}

func showHelp(cmd *cobra.Command, _ []string) {
	if mistypedCommand(cmd) == "" {
		writeHelp(cmd.OutOrStdout(), cmd, widthOf(cmd.OutOrStdout()))
	}
}

// writeHelp wraps its text at a width, unless that is 0.
func writeHelp(w io.Writer, cmd *cobra.Command, width int) {
	for line := range strings.Lines(cmp.Or(cmd.Long, cmd.Short+".")) {
		if name, text, listed := strings.Cut(strings.TrimPrefix(line, "  "), "  "); listed {
			text = strings.TrimLeft(text, " ")
			writeWrapped(w, fmt.Sprintf("  %-*s", len(line)-len(text)-2, name), text, width)
		} else {
			writeWrapped(w, "", line, width)
		}
	}
	heading := "Examples"
	if !cmd.HasParent() {
		heading = "Start here"
	}
	fmt.Fprintf(w, "\nUsage:\n  %s\n\n%s:\n%s\n", strings.Join(synopses(cmd), "\n  "), heading, cmd.Example)
	for _, section := range append(slices.Clone(cmd.Groups()), &cobra.Group{Title: "Commands"}) {
		var rows [][2]string
		for _, sub := range cmd.Commands() {
			if sub.GroupID == section.ID && !sub.Hidden {
				rows = append(rows, [2]string{sub.Name(), sub.Short})
			}
		}
		writeRows(w, section.Title, rows, width)
	}
	var rows [][2]string
	for _, flag := range slices.Concat(flagsIn(cmd.LocalFlags()), flagsIn(cmd.InheritedFlags())) {
		rows = append(rows, [2]string{flagName(flag), flagHelp(flag)})
	}
	writeRows(w, "Flags", rows, width)
	if cmd.GroupID == againstServer {
		fmt.Fprintln(w)
		writeWrapped(w, "", "Set ASSAY_URL to the server's address, and ASSAY_TOKEN to a token from its Settings page.", width)
	}
	if cmd.HasSubCommands() {
		fmt.Fprintf(w, "\nRun \"%s COMMAND --help\" for a command's flags and examples.\n", cmd.CommandPath())
	}
	if !cmd.HasParent() {
		writeWrapped(w, "", exitStatuses, width)
	}
}

// synopsis is the command's path and arguments.
func synopsis(cmd *cobra.Command) string {
	return cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
}

func synopses(cmd *cobra.Command) (lines []string) {
	if cmd.HasParent() && cmd.Annotations[onlyHoldsOthers] == "" {
		line, trailing, found := strings.Cut(synopsis(cmd), " -- ")
		if line += " [flags]"; found {
			line += " -- " + trailing
		}
		lines = append(lines, line)
	}
	if cmd.HasSubCommands() {
		lines = append(lines, cmd.CommandPath()+" COMMAND [flags]")
	}
	return lines
}

func firstExamples(commands []*cobra.Command) string {
	lines := make([]string, len(commands))
	for i, cmd := range commands {
		lines[i], _, _ = strings.Cut(cmd.Example, "\n")
	}
	return strings.Join(lines, "\n")
}

func flagsIn(set *pflag.FlagSet) (flags []*pflag.Flag) {
	set.VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag) })
	return flags
}

func flagName(flag *pflag.Flag) string {
	value, _ := pflag.UnquoteUsage(flag)
	name := strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		return "-" + flag.Shorthand + ", " + name
	}
	return name
}

func flagHelp(flag *pflag.Flag) string {
	_, help := pflag.UnquoteUsage(flag)
	if slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		return help
	}
	return help + " (default: " + strings.Replace(flag.DefValue, "m0s", "m", 1) + ")"
}

func writeRows(w io.Writer, title string, rows [][2]string, width int) {
	if len(rows) == 0 {
		return
	}
	widest := len("completion") // the sections of the top-level help line up
	for _, row := range rows {
		widest = max(widest, len(row[0]))
	}
	fmt.Fprintf(w, "\n%s:\n", title)
	for _, row := range rows {
		writeWrapped(w, fmt.Sprintf("  %-*s  ", widest, row[0]), row[1], width)
	}
}

// writeWrapped writes text after a heading, and its further lines below its first word.
func writeWrapped(w io.Writer, heading, text string, width int) {
	line := heading
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
			line += word
		case width > 0 && len(line)+1+len(word) > width:
			fmt.Fprintln(w, line)
			line = strings.Repeat(" ", len(heading)) + word
		default:
			line += " " + word
		}
	}
	fmt.Fprintln(w, line)
}

// allCommands lists a command and every one below it.
func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			all = append(all, allCommands(sub)...)
		}
	}
	return all
}
