// Package hollow owns the check that finds tests which cannot fail. docs/reference/hollow-tests.md lists its rules.
//
// The analysis knows no language: a dialect says which nodes play which role, and what its test
// frameworks call things.
package hollow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
)

// Check gates every change, and needs no configuring.
var Check = check.Check{
	Name: "hollow-tests",
	Help: "finds new or edited tests that cannot fail",
	Role: func(*check.Input) check.Role { return check.Gates },
	Run:  run,
}

// Report counts what a run saw.
type Report struct {
	// Judged are the tests that are new, edited, moved, or made hollow by a helper.
	Judged    int `json:"judged"`
	Hollow    int `json:"hollow"`
	Inherited int `json:"inherited"`
	Waived    int `json:"waived"`
	// Lost are the tests that were deleted, skipped or renamed out of discovery.
	Lost     int `json:"lost"`
	Unparsed int `json:"unparsed"`
}

func run(ctx context.Context, in *check.Input) (check.Result, error) {
	base := in.Base
	if base == nil {
		base = git.MemoryTree(nil)
	}
	cache := in.Index.Parsed()
	c := comparison{base: newSide(ctx, base, cache), head: newSide(ctx, in.Head, cache)}
	c.compare(git.Changes(base, in.Head))
	if err := errors.Join(c.base.failure(), c.head.failure()); err != nil {
		return check.Result{}, err
	}
	slices.SortStableFunc(c.findings, func(a, b check.Finding) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return check.Result{Status: check.StatusOf(c.findings), Summary: c.report.summary(), Findings: c.findings, Detail: c.report}, nil
}

func rank(finding check.Finding) int {
	return slices.Index([]check.Severity{check.SeverityError, check.SeverityWarning, check.SeverityNote}, finding.Severity)
}

func (r Report) summary() string {
	if r == (Report{}) {
		return "no tests were added or edited"
	}
	parts := []string{fmt.Sprintf("%d hollow of %d judged", r.Hollow, r.Judged)}
	add := func(count int, what string) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, what))
		}
	}
	add(r.Inherited, "inherited")
	add(r.Waived, "waived")
	add(r.Lost, "deleted, skipped or out of discovery")
	add(r.Unparsed, "not parsed")
	return strings.Join(parts, ", ")
}
