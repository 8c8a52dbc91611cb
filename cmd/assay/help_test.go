package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// assay runs the program in this process.
func assay(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, problems strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(&problems)
	root.SetArgs(append([]string{}, args...))
	return execute(t.Context(), root), out.String(), problems.String()
}

var shellWord = regexp.MustCompile(`'[^']*'|"[^"]*"|#.*|[()]|[^\s()]+`)

// invocations gives the arguments of each call of assay in shell text.
func invocations(text string) (calls [][]string) {
	for line := range strings.Lines(text) {
		inCall := false
		for _, word := range shellWord.FindAllString(line, -1) {
			switch {
			case strings.ContainsAny(word[:1], "#<>|&()"):
				inCall = false
			case inCall:
				calls[len(calls)-1] = append(calls[len(calls)-1], strings.Trim(word, `'"`))
			case word == "assay":
				calls, inCall = append(calls, nil), true
			}
		}
	}
	return calls
}

// parse does all that comes before a command runs, and gives that command's path.
func parse(args []string) (string, error) {
	cmd, rest, err := rootCommand().Find(args)
	if err != nil {
		return "", err
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return "", err
	}
	if cmd.Annotations[onlyHoldsOthers] != "" {
		return "", fmt.Errorf("%s is no command", cmd.CommandPath())
	}
	return cmd.CommandPath(), errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	t.Parallel()
	for _, cmd := range allCommands(rootCommand()) {
		shown := false
		for _, args := range invocations(cmd.Example) {
			path, err := parse(args)
			if err != nil {
				t.Errorf("%s: the example %q: %v", cmd.CommandPath(), args, err)
			}
			shown = shown || strings.HasPrefix(path+" ", cmd.CommandPath()+" ")
		}
		if !shown {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
	for _, wrong := range []string{"assay chekc", "assay golden", "assay check --bsae main", "assay impact a 'b c'", "assay user add admin"} {
		if _, err := parse(invocations(wrong)[0]); err == nil {
			t.Errorf("%q would pass as an example", wrong)
		}
	}
}

func TestHelpHasOneStyle(t *testing.T) {
	t.Parallel()
	sentence, placeholder := regexp.MustCompile(`^[A-Z].*[^.]$`), regexp.MustCompile(`^[A-Z:]*$`)
	for _, cmd := range allCommands(rootCommand()) {
		if !sentence.MatchString(cmd.Short) || strings.Contains(strings.ReplaceAll("\n"+cmd.Example, "\n  ", ""), "\n") {
			t.Errorf("%s: want a capital, no full stop and indented examples", cmd.CommandPath())
		}
		if cmd.HasParent() && !cmd.Parent().HasParent() && cmd.GroupID == "" {
			t.Errorf("%s is in no section of the help", cmd.CommandPath())
		}
		if cmd.HasSubCommands() && cmd.ValidateArgs([]string{"mistyped"}) == nil {
			t.Errorf("%s would take a mistyped command for an argument", cmd.CommandPath())
		}
		for _, flag := range flagsIn(cmd.LocalFlags()) {
			if value, _ := pflag.UnquoteUsage(flag); !placeholder.MatchString(value) {
				t.Errorf("%s --%s: name its value in capitals, between backquotes", cmd.CommandPath(), flag.Name)
			}
		}
	}
}

func TestTheHelpAndTheReferenceLeaveNothingOut(t *testing.T) {
	t.Parallel()
	_, reference, _ := assay(t, "help", "--markdown")
	for _, cmd := range allCommands(rootCommand()) {
		code, help, _ := assay(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if code != 0 || !strings.Contains(help, cmd.Example) {
			t.Errorf("%s --help exits with %d, and prints\n%s", cmd.CommandPath(), code, help)
		}
		for _, sub := range cmd.Commands() {
			if !strings.Contains(help, "\n  "+sub.Name()+" ") {
				t.Errorf("the help of %s lacks %s", cmd.CommandPath(), sub.Name())
			}
		}
		if !cmd.HasParent() || cmd.Annotations[onlyHoldsOthers] != "" {
			continue
		}
		_, row, found := strings.Cut(reference, "\n| `"+cell(strings.TrimPrefix(synopsis(cmd), "assay "))+"` |")
		row, _, _ = strings.Cut(row, "\n")
		for _, flag := range referenceFlags(cmd) {
			found = found && strings.Contains(row, flag.name) && strings.Contains(help, flag.name)
		}
		if !found {
			t.Errorf("%s or one of its flags is left out: %q", cmd.CommandPath(), row)
		}
	}
}

func TestAMistakeExitsWithTwoAndSaysWhatToType(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"chekc":                       `did you mean "assay check"?`,
		"chekc --base main":           `did you mean "assay check"?`,
		"chekc --help":                `did you mean "assay check"?`,
		"help golden rnu":             `did you mean "assay golden run"?`,
		"journal sreach refund":       `did you mean "assay journal search"?`,
		"approve":                     `did you mean "assay review approve"?`,
		"xylophone":                   "for \"assay\"\nRun \"assay --help\"",
		"check --bsae main":           `did you mean "--base"?`,
		"check -base main":            `did you mean "--base"?`,
		"test --dry":                  `did you mean "--dry-run"?`,
		"change list --rpeo shop":     `did you mean "--repo"?`,
		"impact":                      "was given 0 arguments\n\nUsage:\n  assay impact ANCHOR",
		"init now":                    "assay init was given 1 argument\n",
		"user add admin":              "assay user add NAME --role ROLE",
		"hotspots --limit many":       `invalid argument "many"`,
		"completion bsh":              "choose bash",
		"repo members --limit --open": "Examples:",
	} {
		if code, stdout, stderr := assay(t, strings.Fields(line)...); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("assay %s exits with %d, and prints %q and %q; want %q", line, code, stdout, stderr, want)
		}
	}
}

func TestEachShellGetsAScriptThatAsksTheProgram(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if code, script, _ := assay(t, "completion", shell); code != 0 || !strings.Contains(script, cobra.ShellCompRequestCmd) || strings.ContainsRune(script, '\uFFFD') {
			t.Errorf("%s: exits with %d, and prints %.200q", shell, code, script)
		}
	}
}
