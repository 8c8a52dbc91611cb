package report

import (
	"fmt"
	"io"
	"strings"

	"assay/internal/engine/check"
)

// maxDiffLines is how much of a finding's diff the text shows. The JSON has all of it.
const maxDiffLines = 40

// maxInforming is how many findings the text shows of a check that does not gate.
const maxInforming = 3

const statusWidth = len(check.Skipped)

// Run is the answer of `assay check`.
type Run struct {
	Status check.Status   `json:"status"`
	Checks []check.Result `json:"checks"`
}

// NewRun gathers results under their overall status. None of its lists is nil.
func NewRun(results []check.Result) Run {
	run := Run{Status: check.Overall(results), Checks: []check.Result{}}
	for _, result := range results {
		if result.Findings == nil {
			result.Findings = []check.Finding{}
		}
		run.Checks = append(run.Checks, result)
	}
	return run
}

// WriteText writes a line for each check with its findings below it, and then the conclusion.
func (r Run) WriteText(w io.Writer) {
	width := 0
	for _, result := range r.Checks {
		width = max(width, len(result.Name))
	}
	for _, result := range r.Checks {
		WriteStatus(w, result.Status, statusWidth)
		heading := fmt.Sprintf("  %-*s  ", width, result.Name)
		summary := result.Summary
		if result.Status == check.Fail && !result.Blocks() {
			summary += " (does not block)"
		}
		writeHanging(w, heading, statusWidth+len(heading), summary)
		shown := result.Findings
		if result.Role == check.Informs {
			shown = shown[:min(len(shown), maxInforming)]
		}
		for _, finding := range shown {
			writeFinding(w, finding)
		}
		if more := len(result.Findings) - len(shown); more > 0 {
			fmt.Fprintf(w, "  … %d more; name the check to see them all\n", more)
		}
	}
	fmt.Fprintln(w)
	outcome, names := r.conclusion()
	if len(names) == 0 {
		fmt.Fprintln(w, "No check gates this change. Name one to make it gate, or set one up in .assay/assay.yml.")
		return
	}
	WriteStatus(w, outcome, 0)
	fmt.Fprintf(w, ": %s.\n", strings.Join(names, ", "))
}

func (r Run) conclusion() (outcome string, names []string) {
	var passed, failed, broken []string
	for _, result := range r.Checks {
		switch {
		case result.Status == check.Error:
			broken = append(broken, result.Name)
		case result.Blocks():
			failed = append(failed, result.Name)
		case result.Status == check.Pass:
			passed = append(passed, result.Name)
		}
	}
	switch {
	case len(broken) > 0:
		return "Could not run", broken
	case len(failed) > 0:
		return "Failed", failed
	}
	return "Passed", passed
}

func writeFinding(w io.Writer, finding check.Finding) {
	const indent = 6
	heading := "  " + location(finding.Path, finding.Line)
	if finding.Path != "" {
		heading += ": "
	}
	writeHanging(w, fmt.Sprintf("%s%s [%s]: ", heading, finding.Severity, finding.Rule), indent, finding.Message)
	margin := strings.Repeat(" ", indent)
	if finding.FromPath != "" {
		fmt.Fprintf(w, "%swas at %s\n", margin, location(finding.FromPath, finding.FromLine))
	}
	if finding.Diff != "" {
		writeHanging(w, margin, indent, shortened(finding.Diff))
	}
}

func location(path string, line int) string {
	path = strings.ReplaceAll(path, "\n", `\n`)
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}

func shortened(diff string) string {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	if len(lines) <= maxDiffLines {
		return diff
	}
	return fmt.Sprintf("%s\n… %d more lines; --json has them all", strings.Join(lines[:maxDiffLines], "\n"), len(lines)-maxDiffLines)
}

// writeHanging indents every line of text but the first, so that none can pass for a check's own line.
func writeHanging(w io.Writer, heading string, indent int, text string) {
	fmt.Fprintln(w, heading+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+strings.Repeat(" ", indent)))
}
