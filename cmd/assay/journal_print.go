package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"assay/internal/engine/git"
	"assay/internal/engine/report"
	"assay/models"
)

const noAttemptYet = `No attempt yet. Start one with: assay attempt run "TASK" -- COMMAND`

func outcomeInWords(entry *models.Attempt) string {
	words := string(entry.Outcome)
	if entry.Refused {
		words += " (refused)"
	}
	if entry.Retries > 0 {
		words += fmt.Sprintf(" on try %d", entry.Retries+1)
	}
	return words
}

func writeAttemptRows(w io.Writer, entries []*models.Attempt) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", entry.ID, entry.FinishedAt.Local().Format("2006-01-02 15:04"), outcomeInWords(entry), strings.Join(strings.Fields(entry.Title()), " "))
	}
	_ = table.Flush()
}

func writeAttemptPage(w io.Writer, page *models.AttemptPage, filtered bool) {
	writeAttemptRows(w, page.Attempts)
	switch {
	case page.Next != 0:
		fmt.Fprintf(w, "For older ones, add --before %d\n", page.Next)
	case len(page.Attempts) > 0:
	case filtered:
		fmt.Fprintln(w, "No attempt matches.")
	default:
		fmt.Fprintln(w, noAttemptYet)
	}
}

// writeLabelled prints a text after its label, with its further lines indented. It leaves an empty one out.
func writeLabelled(w io.Writer, label, text string) {
	if text = strings.TrimSpace(text); text != "" {
		fmt.Fprintf(w, "%s: %s\n", label, strings.ReplaceAll(text, "\n", "\n    "))
	}
}

func writeSimilarAttempts(w io.Writer, found []*models.SimilarAttempt) {
	if len(found) == 0 {
		fmt.Fprintln(w, "No attempt is like that.")
	}
	for _, similar := range found {
		writeAttemptRows(w, []*models.Attempt{&similar.Attempt})
		writeLabelled(w, "  Shared files", strings.Join(similar.SharedFiles, ", "))
		writeLabelled(w, "  What failed", similar.Setback())
		writeLabelled(w, "  Lesson", similar.Reflection.Lesson)
	}
}

func writeAttempt(w io.Writer, entry *models.Attempt) {
	fmt.Fprintf(w, "Attempt %d: %s, by %s, %s\n", entry.ID, outcomeInWords(entry), entry.Account.Label(), entry.FinishedAt.Local().Format(time.DateTime))
	writeLabelled(w, "Task", entry.Task)
	writeLabelled(w, "Approach", entry.Approach)
	if entry.Issue != 0 {
		fmt.Fprintln(w, "Issue:", entry.Issue)
	}
	if entry.Change != 0 {
		fmt.Fprintln(w, "Change:", entry.Change)
	}
	writeLabelled(w, "Branch", entry.Branch)
	writeLabelled(w, "From", git.Short(entry.Base))
	writeLabelled(w, "Files", strings.Join(entry.Files, ", "))
	for i, why := range entry.Tries {
		writeLabelled(w, fmt.Sprintf("Try %d", i+1), why)
	}
	writeLabelled(w, "Failure analysis", entry.FailureAnalysis)
	writeLabelled(w, "Too long to keep whole", strings.Join(entry.Cut, ", "))

	fmt.Fprintln(w)
	for _, result := range entry.Checks {
		report.WriteStatus(w, result.Status, 7)
		fmt.Fprintf(w, "  %-12s  %s\n", result.Name, result.Summary)
	}
	fmt.Fprintln(w, entry.Tests)
	writeLabelled(w, "Failed", strings.Join(entry.Tests.Failures, "\n"))

	fmt.Fprintf(w, "\nReflection, by the %s:\n", strings.TrimSpace(entry.Reflection.Source+" "+entry.Reflection.Model))
	for _, part := range entry.Reflection.Parts() {
		writeLabelled(w, "  "+part.Name, part.Text)
	}
	writeLabelled(w, "  Note", entry.Reflection.Note)
}

func writeAttemptStats(w io.Writer, stats *models.AttemptStats) {
	if stats.Total == 0 {
		fmt.Fprintln(w, noAttemptYet)
		return
	}
	fmt.Fprintf(w, "Success rate: %s (%d of %d). Failures: %d. Rollbacks: %d.\n", stats.Rate(), stats.Successes, stats.Total, stats.Failures, stats.Rollbacks)
	if len(stats.RecentFailures) > 0 {
		fmt.Fprintln(w, "\nRecent failures")
		writeAttemptRows(w, stats.RecentFailures)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, counts models.AttemptCounts) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\n", name, counts.Total, counts.Failures, counts.Rate())
	}
	const columns = "\tAttempts\tFailures\tSuccess rate"
	if len(stats.Files) > 0 {
		fmt.Fprintln(table, "\nFile"+columns)
	}
	for _, file := range stats.Files {
		row(file.Path, file.AttemptCounts)
	}
	busy := slices.DeleteFunc(slices.Clone(stats.Trend), func(day models.DayAttempts) bool { return day.Total == 0 })
	if len(busy) > 0 {
		fmt.Fprintln(table, "\nDay (UTC)"+columns)
	}
	for _, day := range busy {
		row(day.Day, day.AttemptCounts)
	}
	_ = table.Flush()
}
