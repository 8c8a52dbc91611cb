package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/report"
	"assay/models"
)

func warnIfBehind(w io.Writer, sync *models.SyncMetrics) {
	if sync != nil && sync.Problem != "" {
		fmt.Fprintln(w, "This may be behind the source:", sync.Problem)
	}
}

func printIndented(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(w, "    "+strings.TrimRight(line, "\r\n"))
	}
}

func printDecisionLine(w io.Writer, id int64, status models.DecisionStatus, text string) {
	first, _ := models.Headline(text)
	fmt.Fprintf(w, "%5d  ", id)
	report.WriteStatus(w, status, 10)
	fmt.Fprintf(w, "  %s\n", first)
}

func printDecisionLines(w io.Writer, decisions []*models.Decision) {
	for _, d := range decisions {
		printDecisionLine(w, d.ID, d.Status, d.Text)
		for _, b := range d.Bindings {
			if b.State == models.BindingLive {
				fmt.Fprintf(w, "%19s%s\n", "", b.Anchor)
			}
		}
	}
}

func printDecisionPage(w io.Writer, decisions []*models.Decision, next int64, sync *models.SyncMetrics) {
	warnIfBehind(w, sync)
	printDecisionLines(w, decisions)
	if len(decisions) == 0 {
		fmt.Fprintln(w, "No decision was found. Add one with assay decision add, or assay decision import.")
	}
	if next != 0 {
		fmt.Fprintf(w, "There are more: add --before %d.\n", next)
	}
}

func printDecision(w io.Writer, d *models.Decision) {
	warnIfBehind(w, d.Sync)
	if d.Duplicate {
		fmt.Fprintln(w, "This text was already recorded, so nothing was added.")
	}
	fmt.Fprintf(w, "Decision %d: %s\n", d.ID, d.Status)
	printIndented(w, d.Text)
	if d.Source != "" {
		fmt.Fprintln(w, "Source:", d.Source)
	}
	for _, b := range d.Bindings {
		printBinding(w, b)
		if b.Rebind != nil {
			fmt.Fprintf(w, "    Rebind %d proposes binding %d, %s\n", b.Rebind.ID, b.Rebind.Candidate.ID, b.Rebind.Candidate.Anchor)
		}
	}
	fmt.Fprintln(w, d.Instruction)
	if d.Action == "judge" {
		fmt.Fprintf(w, "assay decision get %d BINDING shows the code and its token.\n", d.ID)
	}
	printOverlaps(w, d.ID, d.Overlaps)
}

func printOverlaps(w io.Writer, id int64, overlaps []models.Overlap) {
	if len(overlaps) == 0 {
		return
	}
	fmt.Fprintf(w, "Decision %d overlaps:\n", id)
	for _, other := range overlaps {
		printDecisionLine(w, other.ID, other.Status, other.Text)
	}
	fmt.Fprintf(w, "To supersede: assay decision ratify %d --supersedes %d\nTo keep both: assay decision ratify %[1]d\n", id, overlaps[0].ID)
}

func printBinding(w io.Writer, b *models.Binding) {
	state := cmp.Or(string(b.Verdict), "not judged")
	switch {
	case b.State == models.BindingTombstoned:
		state = "not relevant"
	case b.Disappeared:
		state = "disappeared"
	case b.CosmeticHint:
		state += ", looks cosmetic"
	}
	fmt.Fprintf(w, "Binding %d: %s, lines %d-%d, %s\n", b.ID, b.Anchor, b.Line, b.EndLine, state)
}

func printBoundCode(w io.Writer, c *models.Comparison) {
	warnIfBehind(w, c.Sync)
	printIndented(w, c.Text)
	printBinding(w, c.Binding)
	side := func(title string, code models.BoundCode) {
		fmt.Fprintf(w, "\n%s, %s at %s:\n", title, code.Anchor, git.Short(code.Commit))
		if code.Missing {
			code.Code = "(gone)"
		}
		printIndented(w, code.Code)
	}
	if c.Before.Code != c.After.Code {
		side("Before", c.Before)
	}
	side("Now", c.After)
	fmt.Fprintf(w, "\n%s\nToken: %s\n", c.Instruction, judgementTokenWord(c.Token))
}
