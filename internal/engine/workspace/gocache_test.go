package workspace_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/engine/git"
	"assay/internal/engine/workspace"
)

func TestGoTestResultsOfAnEarlierRunAreExpired(t *testing.T) {
	t.Parallel()
	cache, tree := workspace.Cache{Dir: t.TempDir(), Fill: true}, git.MemoryTree(map[string]string{"go.mod": "module shop"})
	first := &workspace.Pool{Cache: cache}
	output(t, first, tree, `mkdir -p "$GOCACHE" && echo 1 >"$GOCACHE/testexpire.txt"`)
	first.Close()
	filled := time.Now().UnixNano()

	second := &workspace.Pool{Cache: cache}
	defer second.Close()
	written := output(t, second, tree, `cat "$GOCACHE/testexpire.txt"`)
	if expiry, err := strconv.ParseInt(strings.TrimSpace(written), 10, 64); err != nil || expiry < filled {
		t.Errorf("results count from %q, and the cache was filled at %d", written, filled)
	}
}

func TestOtherDependenciesStillGetWhatGoCompiled(t *testing.T) {
	t.Parallel()
	cache := workspace.Cache{Dir: t.TempDir(), Fill: true}
	first := &workspace.Pool{Cache: cache}
	output(t, first, git.MemoryTree(map[string]string{"go.mod": "module shop"}), `mkdir -p "$GOCACHE/compiled" "$HOME/go/pkg"`)
	first.Close()

	bumped := git.MemoryTree(map[string]string{"go.mod": "module shop", "go.sum": "other"})
	if got := output(t, &workspace.Pool{Cache: cache}, bumped, `cd "$HOME/go" && echo * cache/*`); got != "cache cache/compiled cache/testexpire.txt" {
		t.Errorf("Go's folder holds %q", got)
	}
}
