package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/git/gittest"
	"assay/internal/fixture"
)

func TestAnOldAssayFolderStillJudgesItsRepo(t *testing.T) {
	t.Parallel()
	for _, version := range fixture.Versions() {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			files, err := version.Checkout()
			must(t, err)
			must(t, os.CopyFS(repo.Dir, files))
			repo.Commit("Start", nil)
			assay := func(answer any, args ...string) string {
				cmd := exec.CommandContext(t.Context(), program, append(args, "--json")...)
				cmd.Dir, cmd.Stderr = repo.Dir, t.Output()
				out, _ := cmd.Output() // the answer holds the status
				must(t, json.Unmarshal(out, answer))
				return string(out)
			}

			// On another machine only the pixels may differ, and a replay of the commit stands in for them.
			var replayed struct {
				Scenarios []struct{ Name, Status string }
			}
			out := assay(&replayed, "golden", "run")
			if len(replayed.Scenarios) < 2 || strings.Count(out, `"status": "same"`) != len(replayed.Scenarios) {
				t.Errorf("want every scenario the same as its baseline: %s", out)
			}
			var run struct{ Status string }
			if out := assay(&run, "check", "surface", "ratchet", "tests", "mode", "spelling", "--base", "main"); run.Status != "pass" {
				t.Errorf("want a pass: %s", out)
			}

			for name, edit := range map[string]*strings.Replacer{
				"shop/cart.py":    strings.NewReplacer("def discount", "\n\ndef rebate"),
				"site/index.html": strings.NewReplacer("8900", "8800"),
			} {
				text, err := os.ReadFile(filepath.Join(repo.Dir, name))
				must(t, err)
				repo.Write(map[string]string{name: edit.Replace(string(text))})
			}
			out = assay(&run, "check", "surface", "ratchet", "golden", "--base", "main")
			for _, want := range []string{"name-removed", "over-budget", "8800"} {
				if run.Status != "fail" || !strings.Contains(out, want) {
					t.Errorf("want a failure with %s: %s", want, out)
				}
			}
		})
	}
}
