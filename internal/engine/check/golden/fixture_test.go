package golden_test

import (
	"context"
	"maps"
	"os"
	"sync"
	"testing"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/replay"
	"assay/internal/engine/replay/record"
	"assay/internal/engine/workspace"
)

const (
	staticPolicy = "golden: {app: {static: site}}"
	scenarioPath = golden.Dir + "main.yml"
	recordPath   = golden.Dir + "main/record.json"
	imagePath    = golden.Dir + "main/end.png"
	pagePath     = "site/index.html"
)

// browser is shared by the tests, as a server's is by its runs.
var (
	browser = replay.NewBrowser()
	second  = browser.Fresh()
)

func TestMain(m *testing.M) {
	code := m.Run()
	browser.Close()
	second.Close()
	os.Exit(code)
}

// files is a repository's content, by path.
type files map[string]string

func shop() files {
	return files{policy.Path: staticPolicy, scenarioPath: "steps: [goto: /]", pagePath: "<!doctype html><h1>Shop</h1>"}
}

func (f files) with(others files) files {
	both := maps.Clone(f)
	maps.Copy(both, others)
	return both
}

func (f files) without(paths ...string) files {
	rest := maps.Clone(f)
	for _, path := range paths {
		delete(rest, path)
	}
	return rest
}

func (f files) input(t *testing.T) *check.Input {
	t.Helper()
	return inputFor(t, git.MemoryTree(f))
}

func inputFor(t *testing.T, head *git.Tree) *check.Input {
	t.Helper()
	rules, err := policy.Load(head)
	if err != nil {
		t.Fatal(err)
	}
	in := &check.Input{Head: head, Policy: rules, Workspaces: &workspace.Pool{Policy: rules}, Artifacts: &artifacts{}}
	t.Cleanup(in.Workspaces.Close)
	return in
}

func (f files) record(t *testing.T) []golden.Recording {
	t.Helper()
	recordings, err := golden.RecordIn(t.Context(), browser, second, f.input(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	return recordings
}

// withBaselines is the repository after `assay golden write`.
func (f files) withBaselines(t *testing.T) files {
	t.Helper()
	for _, recording := range f.record(t) {
		if recording.Refused() {
			t.Fatalf("%s is %s: %s", recording.Name, recording.Status, recording.Reason)
		}
		f = f.without(recording.Remove...)
		for path, content := range recording.Write {
			f[path] = string(content)
		}
	}
	return f
}

func runCheck(t *testing.T, in *check.Input) (check.Result, golden.Report) {
	t.Helper()
	result, err := golden.New(browser).Run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.DetailOf[golden.Report](result)
	if err != nil {
		t.Fatal(err)
	}
	return result, report
}

type artifacts struct{ byHash sync.Map }

func (a *artifacts) Put(_ context.Context, content []byte) (string, error) {
	hash := record.Sum(content)
	a.byHash.Store(hash, string(content))
	return hash, nil
}

func artifact(in *check.Input, hash string) string {
	stored, _ := in.Artifacts.(*artifacts).byHash.Load(hash)
	content, _ := stored.(string)
	return content
}
