package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/engine/git/gittest"
)

func TestTheCIRecipeAsItIsWritten(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/guides/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	recipe := string(regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(page)[1])

	source := gittest.New(t)
	source.Commit("Start", map[string]string{"cart.py": "a = 1\n", ".assay/budgets.yml": "cart.py: {lines: 2, reason: stays small}\n"})
	source.Git("switch", "--create", "small")
	source.Commit("Grow a little", map[string]string{"cart.py": "a = 1\nb = 2\n"})
	source.Git("switch", "--create", "large")
	source.Commit("Grow a lot", map[string]string{"cart.py": "a = 1\nb = 2\nc = 3\n"})
	source.Git("switch", "main")
	source.Commit("Move on", map[string]string{"tax.py": "rate = 1\n"})

	for _, c := range []struct {
		branch, depth string
		code          int
		says          string
	}{{"small", "1", 0, "ratchet"}, {"large", "1", 1, "cart.py"}, {"large", "99", 1, "cart.py"}} {
		checkout := filepath.Join(t.TempDir(), "job")
		source.Git("clone", "--quiet", "--depth", c.depth, "--branch", c.branch, "file://"+source.Dir, checkout)
		source.Git("-C", checkout, "switch", "--detach")
		job := exec.CommandContext(t.Context(), "sh", "-c", recipe)
		job.Dir, job.Env = checkout, append(os.Environ(), "TARGET=main", "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
		out, err := job.CombinedOutput()
		if job.ProcessState.ExitCode() != c.code || !strings.Contains(string(out), c.says) {
			t.Errorf("%s at depth %s: %v, want exit code %d\n%s", c.branch, c.depth, err, c.code, out)
		}
	}
}
