package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
	"assay/internal/engine/process"
)

// Cache keeps installed dependencies between runs, by lock file.
type Cache struct {
	// Dir is empty for no cache.
	Dir string
	// Fill lets this run add to the cache. Unreviewed code should only read from it.
	Fill bool
}

const (
	modulesDir = "node_modules"
	stampFile  = ".assay-setup"
)

var (
	plainInstall = pattern.Lazy(`^(npm (ci|install)|pnpm install|yarn( install)?)( --[\w=-]+)*$`)
	// These make an install depend on the repository's own code, or reach beyond one node_modules.
	readsSource = pattern.Lazy(`"((pre|post)?install|prepare|workspaces)"\s*:|"(file|link|workspace):`)
	lockFiles   = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"}
	settings    = []string{"package.json", ".npmrc", ".yarnrc", ".yarnrc.yml"}
)

// setUp runs a project's setup, unless its result is already in place or in the cache.
func (p *Pool) setUp(ctx context.Context, shell *process.Shell, tree *git.Tree, project policy.Project) error {
	if project.Setup == "" {
		return nil
	}
	command := process.Command{Line: project.Setup, Dir: project.Root, StopOnError: true}
	key := p.setupKey(tree, project)
	if key == "" {
		return shell.MustSucceed(ctx, command)
	}
	root, err := shell.OpenRoot(project.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	modules, stampPath := filepath.Join(shell.Dir, project.Root, modulesDir), filepath.Join(modulesDir, stampFile)
	stamp, _ := root.ReadFile(stampPath) // no stamp is a miss
	// An earlier setup may have left a link here, which a copy would follow.
	_, absent := root.Lstat(modulesDir)
	if string(stamp) == key || tree.WorkDir == "" && absent != nil && p.Cache.restore(ctx, key, modules) {
		if p.Log != nil {
			_, _ = fmt.Fprintf(p.Log, "setup: `%s` is cached for this lock file\n", project.Setup)
		}
		return nil
	}
	if err := shell.MustSucceed(ctx, command); err != nil {
		return err
	}
	if root.WriteFile(stampPath, []byte(key), 0o600) == nil {
		p.Cache.save(ctx, key, modules)
	}
	return nil
}

// setupKey names a setup's result, or is empty when the lock file does not decide it.
// Anything but a plain install may read the source, and a stale result could pass code that was never built.
func (p *Pool) setupKey(tree *git.Tree, project policy.Project) string {
	manifest, err := tree.Read(path.Join(project.Root, "package.json"))
	_, linked := tree.Lookup(path.Join(project.Root, modulesDir))
	committed := linked || len(tree.Under(path.Join(project.Root, modulesDir))) > 0
	_, pnpmWorkspace := tree.Lookup(path.Join(project.Root, "pnpm-workspace.yaml"))
	if err != nil || committed || pnpmWorkspace || readsSource.Match(manifest) || !plainInstall.MatchString(strings.TrimSpace(project.Setup)) {
		return ""
	}
	hash, locked := sha256.New(), false
	_, _ = fmt.Fprintln(hash, project.Setup, p.Policy.Env)
	for _, name := range slices.Concat(lockFiles, settings) {
		if file, found := tree.Lookup(path.Join(project.Root, name)); found {
			locked = locked || slices.Contains(lockFiles, name)
			_, _ = fmt.Fprintln(hash, name, file.ID)
		}
	}
	if !locked {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (c Cache) restore(ctx context.Context, key, folder string) bool {
	if c.Dir == "" {
		return false
	}
	if copyFolder(ctx, filepath.Join(c.Dir, key), folder) != nil {
		Remove(folder)
		return false
	}
	return true
}

// save is best effort: a cache that cannot be written only costs time.
func (c Cache) save(ctx context.Context, key, folder string) {
	if c.Dir == "" || !c.Fill || os.MkdirAll(c.Dir, 0o700) != nil {
		return
	}
	partial, err := os.MkdirTemp(c.Dir, "partial-")
	if err != nil {
		return
	}
	defer Remove(partial)
	if copied := filepath.Join(partial, filepath.Base(folder)); copyFolder(ctx, folder, copied) == nil {
		_ = os.Rename(copied, filepath.Join(c.Dir, key))
	}
}

func copyFolder(ctx context.Context, from, to string) error {
	return exec.CommandContext(ctx, "cp", "-a", "--", from, to).Run()
}
