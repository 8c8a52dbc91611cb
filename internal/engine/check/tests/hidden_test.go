package tests_test

import (
	"maps"
	"testing"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
)

func TestAChangeCannotHideTheTestThatItBreaks(t *testing.T) {
	const (
		hook   = "import pytest\ndef pytest_collection_modifyitems(items):\n    "
		broken = "RATE = 21\n"
	)
	for name, c := range map[string]struct {
		head map[string]string
		want string
	}{
		"deselected":        {map[string]string{"pytest.ini": "[pytest]\naddopts = -k 'not rate'\n"}, "test-hidden"},
		"outside testpaths": {map[string]string{"pytest.ini": "[pytest]\ntestpaths = test_a.py\n"}, "test-hidden"},
		"expected to fail":  {map[string]string{"conftest.py": hook + "items[-1].add_marker(pytest.mark.xfail)\n"}, "test-hidden"},
		"dropped by a hook": {map[string]string{"conftest.py": hook + "items[:] = items[:1]\n"}, "test-broken"},
		"deleted":           {map[string]string{"pytest.ini": "[pytest]\n", "test_rate.py": ""}, "test-removed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := map[string]string{
				"rates.py":     "RATE = 20\n",
				"test_a.py":    "import pytest\n" + passes + "@pytest.mark.skip\ndef test_never(): pass\n",
				"test_rate.py": "import rates\ndef test_rate(): assert rates.RATE == 20\n",
			}
			head := maps.Clone(base)
			head["rates.py"] = broken
			maps.Copy(head, c.head)
			result, _ := run(t, &check.Input{Base: git.MemoryTree(base), Head: git.MemoryTree(head)}, "tests:")
			got := ""
			if len(result.Findings) > 0 {
				got = result.Findings[0].Rule
			}
			if got != c.want || (result.Status == check.Pass) != (c.want == "") {
				t.Errorf("want %q, got %s: %+v", c.want, result.Status, result.Findings)
			}
		})
	}
}
