// Package command turns a command of the policy into a check.
package command

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
	"assay/internal/engine/process"
)

// The shell's own exit codes for a program that it could not start.
const (
	notExecutable = 126
	notFound      = 127
)

// New gives the check that passes when the command exits 0 in a checkout of the head.
func New(name string, of policy.Command) check.Check {
	return check.Check{
		Name: name,
		Help: of.Command,
		Role: func(*check.Input) check.Role {
			if of.Advisory {
				return check.Informs
			}
			return check.Gates
		},
		Run: func(ctx context.Context, in *check.Input) (check.Result, error) { return run(ctx, in, of.Command) },
	}
}

func run(ctx context.Context, in *check.Input, line string) (check.Result, error) {
	shell, err := in.Workspaces.Open(ctx, in.Head)
	if err != nil {
		return check.Result{}, err
	}
	env := map[string]string{"ASSAY_HEAD": in.Head.Commit, "ASSAY_BASE": ""}
	if in.Base != nil {
		env["ASSAY_BASE"] = in.Base.Commit
	}
	// Without -e, a script of several lines would pass on its last line alone.
	exit, err := shell.Run(ctx, process.Command{Line: line, Env: env, StopOnError: true})
	summary := fmt.Sprintf("`%s` exited with %d", firstLine(line), exit.Code)
	switch {
	case err != nil:
		return check.Result{}, err
	case exit.Code == 0:
		return check.Result{Status: check.Pass, Summary: summary}, nil
	case exit.Code == notExecutable || exit.Code == notFound || exit.Code < 0:
		return check.Result{}, fmt.Errorf("%s: it could not run, or was killed; install what it needs in setup\n%s", summary, exit.Tail)
	}
	findings := located(in.Head, exit.Tail)
	if len(findings) == 0 {
		findings = []check.Finding{{Rule: "command-failed", Severity: check.SeverityError, Message: strings.TrimSpace(summary + "\n" + exit.Tail)}}
	}
	return check.Result{Status: check.Fail, Summary: summary, Findings: findings}, nil
}

func firstLine(line string) string {
	if first, _, more := strings.Cut(strings.TrimSpace(line), "\n"); more {
		return first + " …"
	}
	return strings.TrimSpace(line)
}

var location = pattern.Lazy(`(?m)^\s*([^\s:][^:\n]*):(\d+)(?::\d+)?:\s*(.+)$`)

// located makes a finding of each "path:line: message" that names a file of the head.
func located(head *git.Tree, output string) (findings []check.Finding) {
	for _, match := range location.FindAllStringSubmatch(output, -1) {
		file, known := head.Lookup(path.Clean(match[1]))
		if line, err := strconv.Atoi(match[2]); known && err == nil {
			findings = append(findings, check.Finding{
				Rule: "command-failed", Severity: check.SeverityError, Path: file.Path, Line: line, Message: strings.TrimSpace(match[3]),
			})
		}
	}
	return findings
}
