package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/engine/pattern"
)

// wrongCount matches how cobra refuses too many or too few arguments.
var wrongCount = pattern.Lazy(`^(accepts .*arg\(s\)|requires at least|unknown command)`)

// explainMistake adds what to type to the error, if any, of a command line that no command has acted on.
func explainMistake(cmd *cobra.Command, err error) error {
	if typed := mistypedCommand(cmd); typed != "" {
		return unknownCommand(cmd, typed)
	}
	if err == nil {
		return nil
	}
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is {
		var names []string
		for _, flag := range flagsIn(cmd.Flags()) {
			names = append(names, "--"+flag.Name)
		}
		// The letters of -base are taken for short flags.
		typed := unknown.GetSpecifiedShortnames()
		if typed == "" {
			typed = unknown.GetSpecifiedName()
		}
		return fmt.Errorf("%w%s\nRun \"%s --help\" for its flags", err, suggestion(nearest("--"+typed, names)), cmd.CommandPath())
	}
	if wrongCount.MatchString(err.Error()) {
		err = fmt.Errorf("%s was given %s", cmd.CommandPath(), english.Plural(cmd.Flags().NArg(), "argument", ""))
	}
	return fmt.Errorf("%w\n\nUsage:\n  %s\n\nExamples:\n%s", err, strings.Join(synopses(cmd), "\n  "), cmd.Example)
}

// mistypedCommand is the word that stands where the name of one of cmd's commands should.
func mistypedCommand(cmd *cobra.Command) string {
	if !cmd.HasSubCommands() {
		return ""
	}
	return cmd.Flags().Arg(0)
}

// unknownCommand suggests a command of that very name further down, as well as those with a name like it, or else one elsewhere.
func unknownCommand(parent *cobra.Command, typed string) error {
	var names, meant []string
	for _, cmd := range allCommands(parent)[1:] {
		if cmd.Parent() == parent {
			names = append(names, cmd.Name())
		} else if strings.EqualFold(cmd.Name(), typed) {
			meant = append(meant, cmd.CommandPath())
		}
	}
	for _, name := range nearest(typed, names) {
		meant = append(meant, parent.CommandPath()+" "+name)
	}
	if len(meant) == 0 {
		for _, cmd := range allCommands(parent.Root()) {
			if strings.EqualFold(cmd.Name(), typed) {
				meant = append(meant, cmd.CommandPath())
			}
		}
	}
	return fmt.Errorf("unknown command %q for %[2]q%s\nRun \"%[2]s --help\" for its commands", typed, parent.CommandPath(), suggestion(meant))
}

// nearest gives the names that start with what was typed or, if none does, those that the fewest slips lead to.
func nearest(typed string, names []string) (found []string) {
	typed = strings.ToLower(typed)
	letters := len(strings.TrimLeft(typed, "-"))
	fewest := min(2, letters-1)
	for _, name := range names {
		slips := levenshtein.ComputeDistance(typed, name)
		if letters > 0 && strings.HasPrefix(name, typed) {
			slips = 0
		}
		if slips < fewest {
			fewest, found = slips, nil
		}
		if slips == fewest {
			found = append(found, name)
		}
	}
	return found
}

func suggestion(meant []string) string {
	if len(meant) == 0 {
		return ""
	}
	quoted := slices.Clone(meant)
	for i, name := range meant {
		quoted[i] = `"` + name + `"`
	}
	return "; did you mean " + english.WordSeries(quoted, "or") + "?"
}
