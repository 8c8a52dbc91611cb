package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/check/tests"
	"assay/internal/engine/coverage"
	"assay/internal/engine/runner"
	"assay/models"
)

// TestsURL is the page of a repo's tests.
func TestsURL(repo string) string { return RepoURL(repo) + "/tests" }

// TestResultsURL is a list of results.
func TestResultsURL(repo string, filter url.Values) string {
	return TestsURL(repo) + "/results?" + filter.Encode()
}

func resultsOf(repo, owner string, id int64) string {
	return TestResultsURL(repo, url.Values{owner: {strconv.FormatInt(id, 10)}})
}

func historyOf(repo, test string) string { return TestResultsURL(repo, url.Values{"test": {test}}) }

func testSignal(result *models.TestResult) signal {
	switch {
	case result.Label == tests.Flaky:
		return caution("Flaky")
	case result.Label == tests.Inherited:
		return caution("Inherited failure")
	case result.Label == tests.Caused:
		return bad("Caused failure")
	case result.Status == runner.Pass:
		return good("Passed")
	case result.Status == runner.Skipped:
		return neutral("Skipped")
	case result.Status == runner.Fail:
		return bad("Failed")
	default:
		return broken("Error")
	}
}

// failuresFirst splits a run's results, which are stored with the failures first.
func failuresFirst(results []*models.TestResult) (failures, others []*models.TestResult) {
	end := slices.IndexFunc(results, func(r *models.TestResult) bool { return !r.Failed })
	if end < 0 {
		end = len(results)
	}
	return results[:end], results[end:]
}

func countsInWords(counts models.TestCounts) string {
	return fmt.Sprintf("%d failed, %d passed, %d skipped", counts.Failed, counts.Passed, counts.Skipped)
}

// selection is what the run's tests check said of its choice of tests.
func (e *Evidence) selection() (report tests.Report) {
	if result := e.Run.Result(tests.Name); result != nil {
		report, _ = check.DetailOf[tests.Report](result.Result) // a check that could not run has none
	}
	return report
}

// withoutTrace is a finding's message, less a test's log that the card of test results shows.
func (e *Evidence) withoutTrace(result check.Result, finding check.Finding) string {
	if result.Name != tests.Name || e.Run.Proposed {
		return finding.Message
	}
	headline, _, _ := strings.Cut(finding.Message, "\n")
	failures, _ := failuresFirst(e.Tests.Results)
	if slices.ContainsFunc(failures, func(r *models.TestResult) bool { return len(r.Log) > 0 && strings.HasPrefix(headline, r.Test+" ") }) {
		return headline
	}
	return finding.Message
}

// percent rounds down, so that 100% means every line.
func percent(lines coverage.Count) string {
	if lines.Total == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", float64(lines.Covered*1000/lines.Total)/10)
}

func linesInWords(lines coverage.Count) string {
	if lines.Total == 0 {
		return "no measured line"
	}
	return fmt.Sprintf("%d of %s", lines.Covered, count(lines.Total, "line"))
}

func rangeInWords(lines coverage.Range) string {
	if lines.From == lines.To {
		return strconv.Itoa(lines.From)
	}
	return fmt.Sprintf("%d–%d", lines.From, lines.To)
}

func (r Review) uploadsVersion() string { return fmt.Sprint(r.Revision.ID, len(r.Uploads)) }

func (r Review) hasCoverage() bool {
	return slices.ContainsFunc(r.Uploads, func(upload *models.Upload) bool { return upload.Format != models.JUnit })
}
