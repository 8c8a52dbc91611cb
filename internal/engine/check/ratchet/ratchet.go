// Package ratchet owns the check that listed files stay within their budgets of lines. docs/reference/checks.md describes it.
package ratchet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"assay/internal/engine/check"
	"assay/internal/engine/codediff"
)

// Check gates when the base or the head has budgets, so that deleting the file is no way out.
var Check = check.Check{
	Name: "ratchet",
	Help: "fails when a listed file grows past its budget of lines",
	Role: func(in *check.Input) check.Role { return check.GatesIf(configured(in)) },
	Run:  run,
}

// Report is the check's detail.
type Report struct {
	Files []Size `json:"files"`
}

// Size is the length of a budgeted file.
type Size struct {
	Path   string `json:"path"`
	Lines  int    `json:"lines"`
	Budget int    `json:"budget"`
}

func configured(in *check.Input) bool {
	return findBudgets(in.Head) != "" || in.Base != nil && findBudgets(in.Base) != ""
}

func run(_ context.Context, in *check.Input) (check.Result, error) {
	if !configured(in) {
		return check.Result{}, errors.New("there are no budgets; `assay ratchet write` starts " + BudgetsPath)
	}
	j, err := newJudge(in)
	if err != nil {
		return check.Result{}, err
	}
	for _, path := range sortedPaths(j.budgets) {
		if err := j.listed(path); err != nil {
			return check.Result{}, err
		}
	}
	for _, path := range sortedPaths(j.earlier) {
		if err := j.dropped(path); err != nil {
			return check.Result{}, err
		}
	}
	summary := english.Plural(len(j.budgets), "budget", "")
	if problems := len(slices.DeleteFunc(slices.Clone(j.findings), func(f check.Finding) bool { return f.Severity != check.SeverityError })); problems > 0 {
		summary += ", " + english.Plural(problems, "problem", "")
	} else {
		summary += ", none broken by this change"
	}
	return check.Result{Status: check.StatusOf(j.findings), Summary: summary, Findings: j.findings, Detail: Report{j.sizes}}, nil
}

func newJudge(in *check.Input) (j *judge, err error) {
	j = &judge{in: in, sizes: []Size{}, renamedTo: map[string]string{}, renamedFrom: map[string]string{}}
	if j.budgets, err = readBudgets(in.Head); err != nil || in.Base == nil {
		return j, err
	}
	j.earlier, _ = readBudgets(in.Base) // damaged budgets in the base held nothing, and this change mends them
	anyGone := slices.ContainsFunc(sortedPaths(j.earlier), func(path string) bool {
		_, exists := in.Head.Lookup(path)
		return !exists
	})
	if !anyGone {
		return j, nil
	}
	files, err := codediff.Files(in.Base, in.Head)
	if err != nil {
		return nil, fmt.Errorf("look for renamed files: %w", err)
	}
	for _, file := range files {
		if file.Status() == codediff.Renamed {
			j.renamedTo[file.Before.Path], j.renamedFrom[file.After.Path] = file.After.Path, file.Before.Path
		}
	}
	return j, nil
}

func sortedPaths(budgets map[string]budget) []string { return slices.Sorted(maps.Keys(budgets)) }
