package tests

import (
	"slices"
	"strings"

	"assay/internal/engine/runner"
)

// lost lists the tests that run on the merge base, and of which the head has fewer cases or none.
// They are counted by name, so a test may move to another file, and a case may get another label.
func (r *roll) lost() (ids []string) {
	left := map[string]int{}
	for _, test := range r.head.Results {
		if r.isNew(test.ID) {
			left[nameOf(test.ID)]++
		}
	}
	for _, test := range r.fresh {
		if !r.ran[test.ID] && !r.skipped[test.ID] && !r.ran[test.Path] {
			left[nameOf(test.ID)]++
		}
	}
	for _, id := range r.absent() {
		if left[nameOf(id)]--; left[nameOf(id)] < 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// isNew reports whether the merge base lacks a result of the head. Where it did not run that test, the index tells.
func (r *roll) isNew(id string) bool {
	if r.onBase[id] != "" {
		return false
	}
	return !within(id, r.wasTest) || r.ranOnBase[wholeOf(id)] || !r.wasTest[wholeOf(id)] && r.ranOnBase[runner.FileOf(id)]
}

// absent lists the base's tests that the head does not report under the same id.
func (r *roll) absent() (ids []string) {
	for _, test := range r.base.Results {
		if !test.Incomplete && test.Status != runner.Skipped && r.onHead[test.ID] == "" {
			ids = append(ids, test.ID)
		}
	}
	// Where the base's run says nothing, the index has to.
	incomplete := brokeOff(r.base)
	for _, test := range r.gone {
		if !r.ranOnBase[test.ID] && (incomplete || r.didNotLoad(test.Path)) {
			ids = append(ids, test.ID)
		}
	}
	return ids
}

// didNotLoad reports whether an error of the base names the file, or a folder that holds it.
func (r *roll) didNotLoad(file string) bool {
	return slices.ContainsFunc(r.base.Results, func(test runner.Result) bool {
		return test.Incomplete && (test.ID == "." || runner.FileOf(test.ID) == file || strings.HasPrefix(file, test.ID+"/"))
	})
}

// brokeOff reports whether a run has a problem other than that every test was skipped.
func brokeOff(run runner.Outcome) bool {
	return len(run.Problems) > 0 && (len(run.Results) == 0 || run.Count(runner.Skipped) < len(run.Results))
}
