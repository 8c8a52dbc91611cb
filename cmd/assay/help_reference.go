package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// sharedBy is how many commands must have the very same flag for the reference to explain it once.
const sharedBy = 3

const referenceStart = `# Command line

<!-- Written by "make generate" from the program's own help. -->

Every command takes ` + "`--help`, and `--json`" + ` for one JSON object on standard output. Progress and warnings go to standard error.
` + exitStatuses + `
Statuses are coloured on a terminal, unless ` + "`NO_COLOR` is set or `TERM` is `dumb`" + `.
`

// referenceFlag is a flag as the reference shows it.
type referenceFlag struct{ name, help string }

// writeReference writes docs/reference/cli.md.
func writeReference(w io.Writer, root *cobra.Command) {
	uses := map[referenceFlag]int{}
	for _, cmd := range allCommands(root) {
		for _, flag := range referenceFlags(cmd) {
			uses[flag]++
		}
	}
	shared := sharedFlags(uses)
	fmt.Fprintf(w, "%s\n```sh\n%s\n```\n\n| Where | Commands |\n|---|---|\n", referenceStart, unindented(root.Example))
	for _, section := range root.Groups() {
		var links []string
		for _, cmd := range commandsIn(root, section) {
			links = append(links, fmt.Sprintf("[%[1]s](#%[1]s)", cmd.Name()))
		}
		fmt.Fprintf(w, "| %s | %s |\n", section.Title, strings.Join(links, ", "))
	}
	fmt.Fprint(w, "\n## Shared flags\n\nA command's entry names those that it takes.\n\n| Flag | Meaning |\n|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		fmt.Fprintf(w, "| `%s` | %s |\n", name, cell(shared[name]))
	}
	for _, section := range root.Groups() {
		fmt.Fprintf(w, "\n## %s\n", section.Title)
		for _, cmd := range commandsIn(root, section) {
			writeEntry(w, cmd, shared)
		}
	}
}

// sharedFlags gives each name its most common meaning, if that is common enough.
func sharedFlags(uses map[referenceFlag]int) map[string]string {
	shared := map[string]string{}
	for _, flag := range slices.SortedFunc(maps.Keys(uses), func(a, b referenceFlag) int { return strings.Compare(a.help, b.help) }) {
		if uses[flag] >= sharedBy && uses[flag] > uses[referenceFlag{flag.name, shared[flag.name]}] {
			shared[flag.name] = flag.help
		}
	}
	return shared
}

// writeEntry writes a table of a top-level command and those below it, and then their examples.
func writeEntry(w io.Writer, top *cobra.Command, shared map[string]string) {
	fmt.Fprintf(w, "\n### %s\n\n| Command | What it does |\n|---|---|\n", top.Name())
	var examples []string
	for _, cmd := range allCommands(top) {
		if cmd.Annotations[onlyHoldsOthers] != "" {
			continue
		}
		lines, names := describe(cmd), []string{}
		for _, flag := range referenceFlags(cmd) {
			if shared[flag.name] == flag.help {
				names = append(names, "`"+flag.name+"`")
			} else {
				lines = append(lines, "`"+flag.name+"`: "+flag.help)
			}
		}
		if len(names) > 0 {
			lines = append(lines, "Takes "+strings.Join(names, ", ")+".")
		}
		fmt.Fprintf(w, "| `%s` | %s |\n", cell(strings.TrimPrefix(synopsis(cmd), "assay ")), cell(strings.Join(lines, "<br>")))
		examples = append(examples, unindented(cmd.Example))
	}
	fmt.Fprintf(w, "\n```sh\n%s\n```\n", strings.Join(examples, "\n"))
}

func describe(cmd *cobra.Command) (lines []string) {
	if cmd.Long == "" {
		return []string{cmd.Short + "."}
	}
	for line := range strings.Lines(cmd.Long) {
		if name, text, listed := strings.Cut(strings.TrimSpace(line), "  "); listed {
			lines = append(lines, "`"+name+"`: "+strings.TrimSpace(text))
		} else if name != "" {
			lines = append(lines, name)
		}
	}
	return lines
}

func commandsIn(root *cobra.Command, section *cobra.Group) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(root.Commands()), func(cmd *cobra.Command) bool { return cmd.GroupID != section.ID })
}

func referenceFlags(cmd *cobra.Command) (flags []referenceFlag) {
	for _, flag := range slices.Concat(flagsIn(cmd.LocalFlags()), flagsIn(cmd.InheritedFlags())) {
		if cmd.Root().PersistentFlags().Lookup(flag.Name) == nil {
			flags = append(flags, referenceFlag{flagName(flag), flagHelp(flag)})
		}
	}
	return flags
}

// cell keeps text from ending a table's cell, or being taken for mathematics.
func cell(text string) string { return strings.NewReplacer("|", `\|`, "$", `\$`).Replace(text) }

func unindented(example string) string {
	return strings.ReplaceAll(strings.TrimPrefix(example, "  "), "\n  ", "\n")
}
