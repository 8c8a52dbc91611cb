package attempt

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"assay/models"
)

// What an entry keeps, in bytes or items.
const (
	MaxDiff    = 1 << 20
	maxText    = 16 << 10
	maxSummary = 2 << 10
	maxAnchors = 1000
	maxItems   = 50
)

// trimmer cuts fields to size, and remembers which.
type trimmer struct{ cut []string }

func (in RecordInput) bounded() (entry *models.Attempt, diff []byte) {
	t := &trimmer{cut: []string{}}
	entry = &models.Attempt{
		Key: in.Key, Issue: in.Issue, Change: in.Change, Refused: in.Refused, Retries: max(in.Retries, len(in.Tries)),
		StartedAt: in.StartedAt, FinishedAt: in.FinishedAt, Tests: in.Tests, Checks: []models.AttemptCheck{},
		Task:            t.text("task", in.Task, maxText),
		Approach:        t.text("approach", in.Approach, maxText),
		FailureAnalysis: t.text("failure_analysis", in.FailureAnalysis, maxText),
		Branch:          t.text("branch", in.Branch, models.MaxLine),
		Base:            t.text("base", in.Base, models.MaxLine),
		Head:            t.text("head", in.Head, models.MaxLine),
		Files:           t.set("files", in.Files, cleanPath),
		Symbols:         t.set("symbols", in.Symbols, cleanAnchor),
		Tries:           t.texts("tries", in.Tries),
	}
	entry.Tests.Failures = t.texts("tests", in.Tests.Failures)
	for _, check := range firstOf(t, "checks", in.Checks, maxItems) {
		entry.Checks = append(entry.Checks, models.AttemptCheck{
			Name: t.text("checks", check.Name, models.MaxLine), Status: strings.ToLower(t.text("checks", check.Status, models.MaxLine)),
			Summary: t.text("checks", check.Summary, maxSummary),
		})
	}
	if diff = firstOf(t, "diff", in.Diff, MaxDiff); len(diff) < len(in.Diff) {
		diff = slices.Clip(diff[:bytes.LastIndexByte(diff, '\n')+1])
		diff = fmt.Appendf(diff, "[The diff is cut here: %d more bytes were not kept.]\n", len(in.Diff)-len(diff))
	}
	slices.Sort(t.cut)
	entry.Cut = slices.Compact(t.cut)
	return entry, diff
}

func firstOf[Item any](t *trimmer, field string, items []Item, most int) []Item {
	if len(items) <= most {
		return items
	}
	t.cut = append(t.cut, field)
	return items[:most]
}

func (t *trimmer) text(field, text string, most int) string {
	text = strings.TrimSpace(strings.TrimPrefix(strings.ReplaceAll(models.Storable(text), "\r\n", "\n"), "\uFEFF"))
	if len(text) > most {
		t.cut = append(t.cut, field)
	}
	return models.Shorten(text, most)
}

func (t *trimmer) texts(field string, texts []string) []string {
	kept := []string{}
	for _, text := range firstOf(t, field, texts, maxItems) {
		if text = t.text(field, text, maxSummary); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// set sorts paths or anchors, and drops blanks and repeats.
func (t *trimmer) set(field string, names []string, clean func(string) string) []string {
	kept := []string{}
	for _, name := range names {
		if name = clean(name); len(name) > models.MaxLine {
			t.cut = append(t.cut, field)
		} else if name != "" {
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return firstOf(t, field, slices.Compact(kept), maxAnchors)
}

func cleanAnchor(anchor string) string {
	path, name, isSymbol := strings.Cut(models.Storable(anchor), "::")
	if !isSymbol {
		return cleanPath(path)
	}
	return cleanPath(path) + "::" + name
}
