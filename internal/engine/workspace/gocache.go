package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/engine/git"
)

// goFolder, in a command's home, holds Go's modules and its build cache. Go checks both by content, but for test results.
const goFolder = "go"

// goPrefix starts each goKey.
const goPrefix = "go-"

// goKey names a tree's Go dependencies, or is empty when it has no module.
func goKey(tree *git.Tree) string {
	hash, found := sha256.New(), false
	for _, file := range tree.Files() {
		if name := path.Base(file.Path); name == "go.mod" || name == "go.sum" {
			found = true
			_, _ = fmt.Fprintln(hash, file.Path, file.ID)
		}
	}
	if !found {
		return ""
	}
	return fmt.Sprintf("%s%x", goPrefix, hash.Sum(nil))
}

// warmGo gives an empty home what Go fetched and compiled in an earlier run, or has Close keep this run's.
func (p *Pool) warmGo(ctx context.Context, tree *git.Tree, home string) {
	key, folder := goKey(tree), filepath.Join(home, goFolder)
	if p.Inherit || key == "" {
		return
	}
	exact := p.Cache.restore(ctx, key, folder)
	if (exact || p.Cache.restoreGoBuilds(ctx, folder)) && expireGoTests(home) != nil {
		Remove(folder)
	}
	if exact {
		return
	}
	p.atClose = append(p.atClose, func() {
		if _, err := os.Stat(folder); err == nil {
			p.Cache.save(ctx, key, folder)
		}
	})
}

// restoreGoBuilds takes what was last compiled with other dependencies, most of which still fits.
// The modules stay behind, or each entry would hold those of all before it.
func (c Cache) restoreGoBuilds(ctx context.Context, folder string) bool {
	entries, _ := os.ReadDir(c.Dir) // no folder is a miss
	newest, savedAt := "", time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), goPrefix) && info.ModTime().After(savedAt) {
			newest, savedAt = entry.Name(), info.ModTime()
		}
	}
	return newest != "" && os.Mkdir(folder, 0o700) == nil && c.restore(ctx, filepath.Join(newest, "cache"), filepath.Join(folder, "cache"))
}

// expireGoTests does what `go clean -testcache` does. Go does not see what a test's own subprocesses read,
// so a kept result could pass a change that breaks the test.
func expireGoTests(home string) error {
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	cache := filepath.Join(goFolder, "cache")
	if err := root.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	return root.WriteFile(filepath.Join(cache, "testexpire.txt"), fmt.Appendln(nil, time.Now().UnixNano()), 0o600)
}
