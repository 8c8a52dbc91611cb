package report_test

import (
	"regexp"
	"strings"
	"testing"

	"assay/internal/engine/check"
	"assay/internal/engine/report"
)

func TestColourAddsNothingToTheWordsAndCannotBeForged(t *testing.T) {
	t.Parallel()
	run := report.NewRun([]check.Result{
		{Name: "moves", Status: check.Pass, Role: check.Gates},
		{Name: "tests", Status: check.Fail, Role: check.Gates, Summary: "\x1b[32mpass\npass"},
		{Name: "golden", Status: check.Skipped},
		{Name: "own", Status: "\x1b[32m"},
	})
	var plain, coloured strings.Builder
	run.WriteText(report.Terminal(&plain))
	run.WriteText(report.ColourTerminal(&coloured))
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured.String(), ""); stripped != plain.String() {
		t.Errorf("without its colours the text is\n%s\nwant\n%s", stripped, &plain)
	}
	if text := coloured.String(); strings.Count(text, "\x1b[32m") != 1 || !strings.Contains(text, "\x1b[32mpass\x1b[0m     moves") || !strings.Contains(text, "31mfail") {
		t.Errorf("want only the pass in green, and the failure in red: %q", text)
	}
}
