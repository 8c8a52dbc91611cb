// Package runner runs a repository's tests with its own test runners, and reads what they report.
package runner

import (
	"fmt"
	"strings"

	"assay/internal/engine/pattern"
)

// Status is how one test ended.
type Status string

// The statuses of a test. Error is a test that could not be loaded, compiled or finished.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Error   Status = "error"
	Skipped Status = "skipped"
)

// Failed reports whether the status is a failure or an error.
func (s Status) Failed() bool { return s == Fail || s == Error }

// Result is one test as its runner reported it.
type Result struct {
	// ID is path, path::name or path::Class::name. A case of a test adds [case] or /case.
	ID      string  `json:"id"`
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log"`
	// Incomplete marks an error that may hide other tests: a file that did not load, a crash, a test that never reported.
	Incomplete bool `json:"incomplete,omitempty"`
}

func incomplete(id, log string) Result {
	return Result{ID: id, Status: Error, Log: log, Incomplete: true}
}

// Within reports whether id is the test outer, or a test or case inside it.
func Within(id, outer string) bool {
	rest, found := strings.CutPrefix(id, outer)
	return found && (rest == "" || strings.HasPrefix(rest, "::") || strings.Contains(outer, "::") && (rest[0] == '[' || rest[0] == '/'))
}

// Enclosing lists id and then each id that it is within, the file last.
func Enclosing(id string) []string {
	ids := []string{id}
	for end := len(id) - 1; end > 0; end-- {
		if strings.IndexByte(":[/", id[end]) >= 0 && Within(id, id[:end]) {
			ids = append(ids, id[:end])
		}
	}
	return ids
}

// FileOf is the path in a test's id.
func FileOf(id string) string {
	file, _, _ := strings.Cut(id, "::")
	return file
}

// The most that is kept of one test's output.
const (
	maxFailureLog = 16 << 10
	maxOtherLog   = 1 << 10
)

// unprintable matches colour codes and the control characters that XML and databases refuse.
var unprintable = pattern.Lazy(`(\x1b|&#27;|&#x1[bB];)(\[[0-9;]*[A-Za-z])?|[\x00-\x08\x0b\x0c\x0e-\x1f]`)

// tidy masks secrets, bounds each log and numbers tests that share a name, so that one cannot stand for another.
func tidy(results []Result, mask *strings.Replacer) []Result {
	clean := func(text string) string { return mask.Replace(unprintable.ReplaceAllString(mask.Replace(text), "")) }
	seen := map[string]int{}
	for i := range results {
		result := &results[i]
		result.ID = clean(result.ID)
		if seen[result.ID]++; seen[result.ID] > 1 {
			result.ID += fmt.Sprintf("[%d]", seen[result.ID])
		}
		limit := maxOtherLog
		if result.Status.Failed() {
			limit = maxFailureLog
		}
		result.Log = strings.ToValidUTF8(strings.TrimSpace(bounded(clean(result.Log), limit)), "")
	}
	return results
}

// bounded keeps the start and the end of a long log.
func bounded(log string, limit int) string {
	if len(log) <= limit {
		return log
	}
	return log[:limit/4] + "\n[… cut …]\n" + log[len(log)-limit*3/4:]
}

// Failures lists the ids of the results that failed.
func Failures(results []Result) (ids []string) {
	for _, result := range results {
		if result.Status.Failed() {
			ids = append(ids, result.ID)
		}
	}
	return ids
}
