package drift_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/check"
	"assay/internal/engine/check/drift"
	"assay/internal/engine/git"
)

type files = map[string]string

const (
	unreadable = "Decision 7 is bound here. The code cannot be read, because its file does not parse. Mend the file, or judge all of it."

	refund = "def refund(n):\n    return min(n, 5)\n"
	tax    = "def tax(n):\n    return n // 5\n"
)

func TestWhatTheCheckLists(t *testing.T) {
	t.Parallel()
	bindings := func(context.Context, []string) ([]check.Binding, error) {
		return []check.Binding{{ID: 1, Decision: 7, Anchor: "pay.py::refund"}, {ID: 2, Decision: 8, Anchor: "pay.py::later"}}, nil
	}
	for name, c := range map[string]struct {
		head files
		want []string
	}{
		"shifted":               {files{"pay.py": "\n" + tax + refund}, nil},
		"edited":                {files{"pay.py": strings.Replace(refund, "min", "max", 1)}, []string{"Decision 7 is bound here. The code is edited."}},
		"layout":                {files{"pay.py": strings.Replace(refund, ", ", ",", 1)}, []string{"Decision 7 is bound here. The code is edited, seemingly in layout only."}},
		"moved":                 {files{"pay.py": tax, "new.py": refund}, []string{"Decision 7 is bound here. The code moves to new.py::refund."}},
		"deleted":               {files{}, []string{"Decision 7 is bound here. The code is gone, with no proved new place."}},
		"unparsed":              {files{"pay.py": refund + "\x00"}, []string{unreadable}},
		"a typo":                {files{"pay.py": strings.Replace(refund, "def", "df", 1) + tax}, []string{unreadable}},
		"deleted beside a typo": {files{"pay.py": "df " + tax}, []string{"Decision 7 is bound here. The code is gone, with no proved new place."}},
		"redefined":             {files{"pay.py": refund + tax + "refund = tax\n"}, []string{"Decision 7 is bound here. The code is edited."}},
		"arrives":               {files{"pay.py": refund + "later = 1\n"}, []string{"Decision 8 is bound here. The code is added."}},
	} {
		result, err := drift.Check.Run(t.Context(), &check.Input{Base: git.MemoryTree(files{"pay.py": refund + tax}), Head: git.MemoryTree(c.head), Bindings: bindings})
		var got []string
		for _, finding := range result.Findings {
			got = append(got, finding.Message)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWithoutBindingsNothingPasses(t *testing.T) {
	t.Parallel()
	in := &check.Input{Base: git.MemoryTree(nil), Head: git.MemoryTree(files{"pay.py": refund})}
	if result, err := drift.Check.Run(t.Context(), in); err != nil || result.Status != check.Skipped || !strings.Contains(result.Summary, "no bindings") {
		t.Errorf("got %+v, %v", result, err)
	}
	in.Bindings = func(context.Context, []string) ([]check.Binding, error) { return nil, errors.New("down") }
	if result, err := drift.Check.Run(t.Context(), in); err == nil {
		t.Errorf("got %+v", result)
	}
}
