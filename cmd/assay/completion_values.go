package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/internal/engine/check/suite"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/models"
)

// addCompletions runs only when a shell asks. What a flag or an argument takes is read from its help.
func addCompletions(root *cobra.Command) {
	for _, cmd := range allCommands(root) {
		if !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = completeArgument
		}
		for _, flag := range flagsIn(cmd.LocalFlags()) {
			placeholder, help := pflag.UnquoteUsage(flag)
			if listed := choicesIn(help); listed != "" {
				placeholder = listed
			}
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, completerOf(placeholder)) // each flag is seen once
		}
	}
}

func completeArgument(cmd *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
	arguments, _, _ := strings.Cut(cmd.Use, " --")
	placeholders, placeholder := strings.Fields(arguments)[1:], ""
	if len(given) < len(placeholders) {
		placeholder = placeholders[len(given)]
	} else if strings.Contains(arguments, "...") {
		placeholder = placeholders[len(placeholders)-1]
	}
	switch placeholder = strings.Trim(placeholder, "[]."); {
	case strings.Contains(cmd.Use, " -- ") && len(given) > 0:
		placeholder = "FILE"
	case placeholder == "NAME" && cmd.Name() == "check":
		placeholder = "CHECK"
	case placeholder == "NAME" && cmd.Parent().Name() == "golden":
		placeholder = "SCENARIO"
	}
	words, directive := completerOf(placeholder)(cmd, given, typed)
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(given, word) }), directive
}

// choicesIn turns the list that ends a flag's help, as in "the FORMAT: text, json or sarif", into text|json|sarif.
func choicesIn(help string) string {
	list := regexp.MustCompile(`: ([a-z_]+(, [a-z_]+)* or [a-z_]+)$`).FindStringSubmatch(strings.ReplaceAll(help, " (default)", ""))
	if list == nil {
		return ""
	}
	return strings.NewReplacer(", ", "|", " or ", "|").Replace(list[1])
}

func completerOf(placeholder string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
		switch placeholder {
		case "FILE", "FILE|FOLDER", "PATH", "PATH|TOPIC", "PATH::NAME", "ANCHOR", "PLACE", "SOURCE":
			return nil, cobra.ShellCompDirectiveDefault
		case "DIR", "FOLDER", "ROOT":
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		return slices.DeleteFunc(wordsFor(cmd, placeholder, given), func(word string) bool {
			// A repository chooses some of these, and a shell must not take them for anything but a word.
			return !strings.HasPrefix(word, typed) || strings.ContainsFunc(word, func(r rune) bool { return r <= ' ' || strings.ContainsRune("$`\\\x7f", r) })
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

// wordsFor offers nothing where it cannot find out, as outside a checkout.
func wordsFor(cmd *cobra.Command, placeholder string, given []string) (words []string) {
	switch placeholder {
	case "REV", "REF", "COMMIT":
		return refNames(cmd, "refs/heads/", "refs/remotes/", "refs/tags/")
	case "BRANCH":
		return refNames(cmd, "refs/heads/")
	case "ROLE":
		for _, role := range models.Roles() {
			words = append(words, string(role))
		}
	case "CHECK":
		words = suite.New(nil).Names()
		withPolicy(cmd, func(in *check.Input) { words = append(words, slices.Sorted(maps.Keys(in.Policy.Checks))...) })
	case "SCENARIO":
		withPolicy(cmd, func(in *check.Input) { words = golden.Names(in.Head, in.Policy) })
	case "COMMAND":
		if parent, rest, _ := cmd.Root().Find(given); len(rest) == 0 {
			for _, sub := range parent.Commands() {
				if !sub.Hidden {
					words = append(words, sub.Name())
				}
			}
		}
	default:
		if strings.Contains(placeholder, "|") {
			words = strings.Split(placeholder, "|")
		}
	}
	return words
}

func refNames(cmd *cobra.Command, prefixes ...string) (names []string) {
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return nil
	}
	if len(prefixes) > 1 {
		names = []string{"HEAD"}
	}
	for _, prefix := range prefixes {
		refs, _ := repo.RefsUnder(cmd.Context(), prefix)
		names = append(names, slices.Sorted(maps.Keys(refs))...)
	}
	return names
}

// withPolicy calls use if the working tree and its policy can be read.
func withPolicy(cmd *cobra.Command, use func(*check.Input)) {
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return
	}
	in := &check.Input{Repo: repo}
	defer in.Close()
	if in.Head, err = repo.WorkingTree(cmd.Context()); err != nil {
		return
	}
	if in.Policy, err = policy.Load(in.Head); err == nil {
		use(in)
	}
}
