package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml/ast"
)

// The runners that can run a selection of tests.
const (
	Pytest   = "pytest"
	GoTest   = "go"
	Jest     = "jest"
	Vitest   = "vitest"
	NodeTest = "node"
)

// IsCommand reports whether the tests run through a command that writes JUnit XML.
func (t *Tests) IsCommand() bool { return t.Runner == "" && t.Command != "" }

func (t *Tests) validateRunner() (err error) {
	runners := []string{Pytest, GoTest, Jest, Vitest, NodeTest}
	t.Runner, t.Command = strings.ToLower(strings.TrimSpace(t.Runner)), strings.TrimSpace(t.Command)
	switch {
	case t.Runner != "" && !slices.Contains(runners, t.Runner):
		return fmt.Errorf("tests.runner: %q is not known; choose from %s, or give tests.command and no runner", t.Runner, strings.Join(runners, ", "))
	case t.Workers < 0:
		return errors.New("tests.workers cannot be negative")
	case t.JUnit == "":
		return nil
	case !t.IsCommand():
		return errors.New("tests.junit goes with tests.command, and with no tests.runner")
	}
	if t.JUnit, err = LocalPath("tests.junit", t.JUnit); err == nil && !doublestar.ValidatePattern(t.JUnit) {
		err = fmt.Errorf("tests.junit: %q is not a valid pattern; check its brackets", t.JUnit)
	}
	return err
}

// fillBareKeys reads a tests or guards key with nothing after it as `{}`, in the policy and in each project.
func fillBareKeys(node ast.Node) error {
	mapping, isMapping := node.(*ast.MappingNode)
	if !isMapping {
		return nil
	}
	for _, entry := range mapping.Values {
		key := entry.Key.GetToken().Value
		if (key == "tests" || key == "guards") && entry.Value.Type() == ast.NullType {
			entry.Value = ast.Mapping(entry.Value.GetToken(), true)
		}
		if projects, isList := entry.Value.(*ast.SequenceNode); isList && key == "projects" {
			for _, project := range projects.Values {
				if err := fillBareKeys(project); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
