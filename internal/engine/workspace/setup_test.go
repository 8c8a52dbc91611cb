package workspace_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/workspace"
)

// A real npm with no dependencies makes no node_modules, so the policy's PATH finds this one.
// It stamps each install with the file that names the run.
const installer = "#!/bin/sh\nmkdir -p node_modules && cp run node_modules/installed-by\n"

func TestSetupIsReusedOnlyWhenTheLockFileDecidesIt(t *testing.T) {
	t.Parallel()
	path := installerPath(t)
	type files = map[string]string
	for name, test := range map[string]struct {
		setup        string
		both, second files
		readOnly     bool
		want         string
	}{
		"only the source changed":   {setup: "npm ci", second: files{"app.js": "new"}, want: "first"},
		"the lock file changed":     {setup: "npm ci", second: files{"package-lock.json": "new"}, want: "second"},
		"npm's settings changed":    {setup: "npm ci", second: files{".npmrc": "omit=dev"}, want: "second"},
		"the setup also builds":     {setup: "npm ci && true", want: "second"},
		"an install script runs":    {setup: "npm ci", both: files{"package.json": `{"scripts": {"postinstall": "make"}}`}, want: "second"},
		"a dependency is local":     {setup: "npm ci", both: files{"package.json": `{"dependencies": {"a": "file:a"}}`}, want: "second"},
		"the workspace is pnpm's":   {setup: "npm ci", both: files{"pnpm-workspace.yaml": "packages: [a]"}, want: "second"},
		"the first run may not add": {setup: "npm ci", readOnly: true, want: "second"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cache := workspace.Cache{Dir: t.TempDir(), Fill: !test.readOnly}
			install := func(run string, layers ...files) string {
				tree := files{"package.json": "{}", "package-lock.json": "{}", "run": run}
				for _, layer := range layers {
					maps.Copy(tree, layer)
				}
				pool := &workspace.Pool{Cache: cache, Policy: policy.Policy{Setup: test.setup, Env: files{"PATH": path}}}
				return output(t, pool, git.MemoryTree(tree), "cat node_modules/installed-by")
			}
			install("first", test.both)
			if got := install("second", test.both, test.second); got != test.want {
				t.Errorf("the second run has the install of the %s, want the %s", got, test.want)
			}
		})
	}
}

func installerPath(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "npm"), []byte(installer), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir + string(os.PathListSeparator) + os.Getenv("PATH")
}

func TestGoKeepsItsCacheOnlyFromRunsThatMayFillIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run := func(name, module string, fill bool) string {
		pool := &workspace.Pool{Cache: workspace.Cache{Dir: dir, Fill: fill}}
		defer pool.Close()
		tree := git.MemoryTree(map[string]string{"go.mod": module})
		return output(t, pool, tree, `mkdir -p "$GOCACHE" && printf `+name+` >>"$GOCACHE/runs" && cat "$GOCACHE/runs"`)
	}
	for _, step := range []struct {
		name, module string
		fill         bool
		want         string
	}{
		{"a", "module shop", false, "a"},
		{"b", "module shop", true, "b"},
		{"c", "module shop", false, "bc"},
		{"d", "module shop", false, "bd"},
		{"e", "module other", false, "be"},
	} {
		if got := run(step.name, step.module, step.fill); got != step.want {
			t.Errorf("run %s found the cache of %q, want %q", step.name, got, step.want)
		}
	}
}
