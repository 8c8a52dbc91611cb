package e2e

import (
	"path/filepath"
	"testing"
)

func TestAttemptCannotPassByLosingATest(t *testing.T) {
	t.Parallel()
	const cases = "import pytest\nfrom tax import tax\n\n\n@pytest.mark.parametrize('n', [0, 10])\ndef test_tax(n):\n    assert tax(n) == n // 5\n"
	r := newRig(t, noApprovals, map[string]string{
		"tax.py": "def tax(total):\n    return 0\n", "test_tax.py": cases,
		"test_fee.py": "from fees import fee\n\n\ndef test_fee():\n    assert fee() == 1\n",
	})
	for script, lost := range map[string]string{
		breakRefund + `; sed -i 4,5d test_refunds.py`:            "test_refunds.py::test_half",
		`sed -i 's/0, 10/0/' test_tax.py; ` + roundUp:            "test_tax.py::test_tax[10]",
		`mv test_tax.py tax_checks.py; rm test_fee.py`:           "test_tax.py::test_tax[0]",
		`rm test_fee.py # whose import fails on the target, too`: "test_fee.py::test_fee",
	} {
		requireWords(t, r.run(1, script, "--retries", "0", "--merge").Message, lost+" is a test of the target")
	}
	r.requireNothingPushed()
	r.run(0, "mv test_refunds.py test_moved.py")
	r.run(0, "rm test_fee.py", "--allow-removed-tests", "--allow-inherited") // a change that only removes tests runs all the others
}

func TestAttemptRunsTestsThatThePolicyDoesNotName(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{".assay/assay.yml": noApprovals + "checks: {lint: 'true'}\n"})
	requireWords(t, r.run(1, breakRefund, "--retries", "0", "--merge").Message, "test_half fails")
	r.requireNothingPushed()
}

func TestAttemptIgnoresVariablesThatLeadGitToTheCheckout(t *testing.T) {
	t.Parallel()
	const useGit = "echo 2 > notes.txt; git add notes.txt; git config some.key value"
	r := newRig(t, "checks: {stage: '"+useGit+"'}\n", nil)
	own := filepath.Join(r.user.Dir, ".git")
	cmd := r.command(r.user.Dir, runArgs(useGit, "--retries", "0")...)
	cmd.Env = append(cmd.Env, "GIT_DIR="+own, "GIT_COMMON_DIR="+own, "GIT_WORK_TREE="+r.user.Dir,
		"GIT_INDEX_FILE="+own+"/index", "GIT_OBJECT_DIRECTORY="+own+"/objects", "GIT_CONFIG="+own+"/config")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestAttemptRefusesLinksAndRepositoriesThatHideFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t, "guards: {protected: ['ci/*/run.sh', '**/keys/*.pem']}\n", nil)
	for script, cause := range map[string]string{
		"mkdir ci; ln -s ../x ci/a": "ci/a is protected",
		"ln -s x Keys":              "Keys is protected",
		"ln -s x other; git init -q sub; git -C sub commit -qm Empty --allow-empty": "sub is a git repository of its own",
	} {
		requireWords(t, r.run(1, script, "--retries", "0").Message, cause)
	}
}
