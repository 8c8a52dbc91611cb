package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"assay/internal/engine/check/ratchet"
	"assay/models"
)

// ShowCode charts the budgeted files, or the one that the filter names, and the coverage.
func (b *Board) ShowCode(found *models.CodeTrend) {
	b.cover(found.Timeline)
	path := b.Filter.Get("file")
	b.oneRepo, b.choice = found.Repo, filterInput("file", "File")
	var latest models.CodeState
	firstLines := map[string]int{}
	for _, state := range found.Series {
		for _, size := range state.Sizes {
			if _, seen := firstLines[size.Path]; !seen {
				firstLines[size.Path], b.choices = size.Lines, append(b.choices, size.Path)
			}
		}
		if state.SizesRun != 0 {
			latest = state
		}
	}
	slices.Sort(b.choices)
	if len(b.choices) == 0 && !slices.ContainsFunc(found.Series, func(state models.CodeState) bool { return state.CoverageRun != 0 }) {
		b.blank = "The default branch has no measure here. Commit budgets with “assay ratchet write”, or send coverage with “assay upload”."
	}
	sizes := func(value func(ratchet.Size) int) []float64 {
		return valuesOf(found.Series, func(state models.CodeState) float64 { return sumOfSizes(state.Sizes, path, value) })
	}
	links := func(run func(models.CodeState) int64) func(series, int) string {
		return func(_ series, period int) string {
			if period < 0 {
				return b.runsURL(found.Days, "repo", found.Repo, "branch", found.Branch)
			}
			return RunURL(models.RunRef{Repo: found.Repo, ID: run(found.Series[period])})
		}
	}
	b.add(boardChart{trend: trend{
		id: "sizes", title: "Size of " + cmp.Or(path, "budgeted files"), line: true, links: links(func(s models.CodeState) int64 { return s.SizesRun }),
		blank: "Commit budgets on the default branch with `assay ratchet write`.",
		series: []series{
			{"Budget", "neutral", sizes(func(size ratchet.Size) int { return size.Budget })},
			{"Lines", "busy", sizes(func(size ratchet.Size) int { return size.Lines })},
		},
	}}, nil)
	covered := percentChart("coverage", "Line coverage", valuesOf(found.Series, func(state models.CodeState) float64 {
		return 100 * float64(state.Coverage.Covered) / float64(state.Coverage.Total)
	}))
	covered.links = links(func(s models.CodeState) int64 { return s.CoverageRun })
	covered.blank = "Have your CI send a coverage report of the default branch, with `assay upload` and a token from the repo's Tests page."
	b.add(covered, nil)

	files := slices.SortedStableFunc(slices.Values(latest.Sizes), func(x, y ratchet.Size) int { return y.Lines - x.Lines })
	b.sheets = []sheet{{
		id: "files", title: "Budgeted files", columns: []string{"File", "Lines at first", "Lines at last", "Budget", "Used (%)"},
		length: len(files), row: func(i int) []datum {
			file := files[i]
			used := float64(file.Lines) / float64(max(file.Budget, 1))
			return []datum{
				{text: file.Path, link: b.urlWith("file", file.Path)}, numberDatum(firstLines[file.Path], ""), numberDatum(file.Lines, ""),
				numberDatum(file.Budget, ""), {text: fmt.Sprintf("%.0f%%", 100*used), exact: exactly(100 * used), number: true, drawn: true, share: used},
			}
		},
	}}
}

// sumOfSizes covers one file, or all for an empty path. It is NaN when none was measured.
func sumOfSizes(sizes []ratchet.Size, path string, value func(ratchet.Size) int) float64 {
	sum, measured := 0, false
	for _, size := range sizes {
		if path == "" || size.Path == path {
			sum, measured = sum+value(size), true
		}
	}
	if !measured {
		return math.NaN()
	}
	return float64(sum)
}
