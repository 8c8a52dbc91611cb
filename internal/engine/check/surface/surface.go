// Package surface owns the check that no pinned name of a listed module disappears. docs/reference/checks.md describes it.
package surface

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/syntax/resolve"
)

// Check gates once the policy lists a module.
var Check = check.Check{
	Name: "surface",
	Help: "fails when a pinned name of a listed module is removed",
	Role: func(in *check.Input) check.Role { return check.GatesIf(len(in.Policy.Surface.Modules) > 0) },
	Run:  run,
}

var errNoModules = errors.New("no module is listed; name some under surface.modules in " + policy.Path)

// Write gives the pin of what a tree's listed modules provide.
func Write(ctx context.Context, tree *git.Tree, entries []string) (Pin, error) {
	if len(entries) == 0 {
		return Pin{}, errNoModules
	}
	found, err := takeSurvey(ctx, tree, entries, &resolve.Cache{})
	if err != nil {
		return Pin{}, err
	}
	for _, entry := range entries {
		if !found.has(entry) {
			return Pin{}, noSuchModule(entry)
		}
	}
	return found.pin(), nil
}

func noSuchModule(entry string) error {
	return fmt.Errorf("surface.modules: %q leads to no source file of a known language; correct or remove it in %s", entry, policy.Path)
}

func run(ctx context.Context, in *check.Input) (check.Result, error) {
	entries := in.Policy.Surface.Modules
	if len(entries) == 0 {
		return check.Result{}, errNoModules
	}
	var (
		c     comparison
		cache = in.Index.Parsed()
		err   error
	)
	if c.pin, err = readPin(in.Head); err != nil {
		return check.Result{}, err
	}
	if c.head, err = takeSurvey(ctx, in.Head, entries, cache); err != nil {
		return check.Result{}, err
	}
	if in.Base != nil {
		c.basePin, _ = readPin(in.Base) // a damaged pin in the base held nothing, and this change mends it
		if c.base, err = takeSurvey(ctx, in.Base, entries, cache); err != nil {
			return check.Result{}, err
		}
	}
	for _, entry := range entries {
		if !c.head.has(entry) && (c.base == nil || !c.base.has(entry)) && c.pin.Modules[entry] == nil {
			return check.Result{}, noSuchModule(entry)
		}
	}
	c.compare()
	return check.Result{Status: check.StatusOf(c.findings), Summary: c.summary(), Findings: c.findings}, nil
}

func (c *comparison) summary() string {
	counts := map[string]int{}
	for _, finding := range c.findings {
		counts[finding.Rule]++
	}
	parts := []string{english.Plural(c.pin.Count(), "name", "") + " pinned"}
	for _, rule := range []struct{ name, words string }{
		{ruleRemoved, "removed"}, {ruleUnpinned, "taken off the pin"}, {ruleAdded, "added"}, {ruleSignature, "with a new signature"},
	} {
		if counts[rule.name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[rule.name], rule.words))
		}
	}
	return strings.Join(parts, ", ")
}

func sortedKeys[Value any](of map[string]Value) []string { return slices.Sorted(maps.Keys(of)) }
