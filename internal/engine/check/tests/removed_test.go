package tests_test

import (
	"maps"
	"strings"
	"testing"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
)

type files = map[string]string

// verdict gives the status, then the severity, rule and test of each finding. An empty file of the head is deleted.
func verdict(t *testing.T, base, edits files, rules, message string) string {
	head := maps.Clone(base)
	maps.Copy(head, edits)
	maps.DeleteFunc(head, func(_, content string) bool { return content == "" })
	result, _ := run(t, &check.Input{Base: git.MemoryTree(base), Head: git.MemoryTree(head), Commits: []git.Commit{{Message: message}}}, rules)
	got := []string{string(result.Status)}
	for _, finding := range result.Findings {
		got = append(got, string(finding.Severity)+" "+finding.Rule+" "+strings.Fields(finding.Message)[0])
	}
	return strings.Join(got, "; ")
}

func TestAChangeAnswersForTheTestsThatItStops(t *testing.T) {
	const (
		fee, tax, broken = "def fee(): return 1\n", "def tax(n): return n // 5\n", "def tax(n): return 0\n"
		top              = "import pytest, shop\ndef test_fee(): assert shop.fee() == 1\n"
		skip, testTax    = "@pytest.mark.skip\n", "def test_tax(): assert shop.tax(10) == 2\n"
		id               = " test_shop.py::test_tax"
	)
	for name, c := range map[string]struct{ code, tests, rules, message, want string }{
		"broken and skipped":    {fee + broken, top + skip + testTax, "", "", "error; error test-skipped" + id + "; error tests-not-run every"},
		"skipped beside a pass": {"def fee(): return 2 - 1\n" + broken, top + skip + testTax, "", "", "fail; error test-skipped" + id},
		"a listed flake":        {"def fee(): return 2 - 1\n" + tax, top + skip + testTax, " {flaky: [test_shop.py]}", "", "pass; warning test-skipped" + id},
		"broken and removed":    {fee + broken, top, "", "", "fail; error test-removed" + id},
		"removed for a reason":  {fee + broken, top, "", "End the tax\n\nRemoves-Tests: no tax is due\n", "pass; warning test-removed" + id},
		"removed with its code": {fee, top, "", "", "pass; warning test-removed" + id},
		"removed, not broken":   {fee + "def tax(n): return n * 2 // 10\n", top, "", "", "pass; warning test-removed" + id},
		"beside a renamed one":  {fee + broken, strings.Replace(top, "test_fee", "test_a_fee", 1), "", "", "fail; warning test-removed test_shop.py::test_fee; error test-removed" + id},
		"replaced":              {fee + broken, top + "def test_no_tax(): assert shop.tax(10) == 0\n", "", "", "pass; warning test-removed" + id},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := files{"shop.py": fee + tax, "test_shop.py": top + testTax}
			if got := verdict(t, base, files{"shop.py": c.code, "test_shop.py": c.tests}, "tests:"+c.rules, c.message); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestStoppedTestsOfOtherKinds(t *testing.T) {
	const (
		rows   = "import pytest, shop\n@pytest.mark.parametrize('n', [%s])\ndef test_tax(n): assert shop.tax(n) == n // 5\n"
		old    = "import pytest, shop\n@pytest.mark.skip\ndef test_old(): assert shop.tax(1)\n"
		script = "const test = require('node:test'), assert = require('node:assert'), tax = require('./tax.js')\ntest('zero', () => assert.equal(tax(0), 0))\n"
		ten    = "('ten', () => assert.equal(tax(10), 2))\n"
	)
	withRows := func(list string) string { return strings.Replace(rows, "%s", list, 1) }
	python := files{"shop.py": "def tax(n): return n // 5\n", "test_shop.py": withRows("0, 10"), "test_old.py": old}
	node := files{"package.json": "{}", "tax.js": "module.exports = n => n / 5\n", "tax.test.js": script + "test" + ten}
	const (
		flat    = "def tax(n): return 0\n"
		dropped = "fail; error test-removed test_shop.py::test_tax[10]"
		fixture = "import pytest, shop\ndef test_zero(): assert shop.tax(0) == 0\n@pytest.fixture\ndef share(): return 1 / shop.tax(5)\n"
	)
	with := func(more files) files {
		all := files{"shop.py": python["shop.py"]}
		maps.Copy(all, more)
		return all
	}
	const zero = "module.exports = n => 0\n"
	for name, c := range map[string]struct {
		base, edits files
		want        string
	}{
		"a case is dropped": {python, files{"shop.py": "def tax(n): return 0\n", "test_shop.py": withRows("0")}, "fail; error test-removed test_shop.py::test_tax[10]"},
		"a case is dropped from data": {
			with(files{"test_shop.py": "import json\n" + withRows("*json.load(open('rows.json'))"), "rows.json": "[0, 10]"}), files{"shop.py": flat, "rows.json": "[0]"}, dropped,
		},
		"a case is dropped from a helper": {
			with(files{"test_shop.py": "import rows\n" + withRows("*rows.ALL"), "rows.py": "ALL = [0, 10]\n"}), files{"shop.py": flat, "rows.py": "ALL = [0]\n"}, dropped,
		},
		"a case is filtered out": {
			with(files{"test_shop.py": withRows("0, 10")}), files{"shop.py": flat, "conftest.py": "def pytest_collection_modifyitems(items): items.pop()\n"}, dropped,
		},
		"its fixture breaks, and some notes go": {
			with(files{"test_shop.py": fixture + "def test_share(share): assert share == 1\n", "NOTES": "x"}), files{"shop.py": flat, "test_shop.py": fixture, "NOTES": ""},
			"fail; error test-removed test_shop.py::test_share",
		},
		"moved, beside an old skip": {
			python, files{"shop.py": "def tax(n): return 2 * n // 10\n", "test_shop.py": "", "test_moved.py": withRows("0, 15")}, "pass",
		},
		"node skips":   {node, files{"tax.js": zero, "tax.test.js": script + "test.skip" + ten}, "fail; error test-skipped tax.test.js::ten"},
		"node removes": {node, files{"tax.js": zero, "tax.test.js": script}, "fail; error test-removed tax.test.js::ten"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := verdict(t, c.base, c.edits, "tests:", ""); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
