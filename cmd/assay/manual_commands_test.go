package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

var (
	shellQuote   = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	shellComment = regexp.MustCompile(`(^|\s)#.*`)
	// A call starts a line or follows an operator, perhaps after variables and with a path, and ends at the next operator.
	assayCall   = regexp.MustCompile(`(?:^|[|&;(]| -- )\s*(?:\w+=\S*\s+)*(?:(?:\S*bin|\.)/)?assay +([^|&;()<>]+)`)
	commandWord = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// assayCalls gives the arguments of each call of assay in a line of shell. A quoted argument becomes TEXT.
func assayCalls(line string) (calls [][]string) {
	line = shellQuote.ReplaceAllStringFunc(line, func(quoted string) string {
		if strings.HasPrefix(quoted, `"$(assay `) {
			return quoted
		}
		return "TEXT"
	})
	for _, match := range assayCall.FindAllStringSubmatch(shellComment.ReplaceAllString(line, ""), -1) {
		calls = append(calls, strings.Fields(match[1]))
	}
	return calls
}

// checkCall says which command or flag of a call does not exist.
func checkCall(args []string) error {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	cmd, rest, _ := root.Find(args) // its only error is the unknown command that the next line finds
	if cmd.HasSubCommands() && len(rest) > 0 && commandWord.MatchString(rest[0]) {
		return fmt.Errorf("%s has no command %s", cmd.CommandPath(), rest[0])
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, arg := range rest {
		name, _, _ := strings.Cut(strings.Trim(arg, "[]"), "=")
		long, isLong := strings.CutPrefix(name, "--")
		switch {
		case name == "--":
			return nil
		case isLong && cmd.Flag(long) == nil, len(name) == 2 && name[0] == '-' && cmd.Flags().ShorthandLookup(name[1:]) == nil:
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), name)
		}
	}
	return nil
}

func TestTheManualsCommandsExist(t *testing.T) {
	count := 0
	for file, page := range readManual(t) {
		for _, line := range page.shell {
			for _, args := range assayCalls(line) {
				count++
				if err := checkCall(args); err != nil {
					t.Errorf("%s: %s: %v", file, line, err)
				}
			}
		}
	}
	if count < 100 {
		t.Errorf("found only %d commands in the manual", count)
	}
}

func TestAWrongCommandInTheManualIsNoticed(t *testing.T) {
	for _, line := range []string{
		"assay chek", "assay golden wirte", "bin/assay check --bsae main", "assay issue create 'A # b' -Z x",
		"assay change gate && assay change merge --squash", `cd "$(assay attempt start 'A' --jsn | jq .)"`, "A=b assay test --al",
	} {
		isNoticed := false
		for _, args := range assayCalls(line) {
			isNoticed = isNoticed || checkCall(args) != nil
		}
		if !isNoticed {
			t.Errorf("%s passes", line)
		}
	}
}
