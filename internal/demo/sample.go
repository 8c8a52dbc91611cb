// Package demo makes the sample repo, a shop's back office with four branches, and opens its changes on a server.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/replay"
)

// The underscore keeps the sample's own Go code out of this module.
//
//go:embed all:_sample
var sample embed.FS

// Target is the branch that holds the shop.
const Target = "main"

// The sample's commits are by the account that is named after the author role.
const (
	authorName  = "author"
	authorEmail = "author@example.com"
)

// Branches are the sample's changes. Each is the patch of that name, which starts with its commit message.
func Branches() []string {
	return []string{
		"split-stock",     // a pure move
		"split-billing",   // a "move" that hides an edit
		"restyle-buttons", // an intended restyle that needs new baselines
		"simplify-refund", // a regression that no screenshot shows
	}
}

// Repo is the sample repo on disk.
type Repo struct {
	// Source is the bare repository, which takes pushes.
	Source string
	// Clone is a checkout to play in.
	Clone string
}

func repoIn(dir string) Repo {
	return Repo{Source: filepath.Join(dir, "shop.git"), Clone: filepath.Join(dir, "shop")}
}

// MakeRepo builds the sample repo anew in dir, with baselines that the browser records now.
// With no browser, the log says why and the repo has none.
func MakeRepo(ctx context.Context, dir string, browser *replay.Browser, log io.Writer) (Repo, error) {
	repo := repoIn(dir)
	if err := errors.Join(os.RemoveAll(repo.Source), os.RemoveAll(repo.Clone)); err != nil {
		return repo, err
	}
	if err := repo.commitShop(ctx); err != nil {
		return repo, err
	}
	if err := repo.commitBaselines(ctx, browser, log); err != nil {
		return repo, err
	}
	for _, branch := range Branches() {
		if err := repo.commitBranch(ctx, branch); err != nil {
			return repo, err
		}
	}
	return repo, repo.git(ctx,
		[]string{"switch", Target},
		[]string{"init", "--bare", "--initial-branch=" + Target, repo.Source},
		[]string{"remote", "add", "origin", repo.Source},
		[]string{"push", "--all", "--set-upstream", "origin"},
	)
}

func (r Repo) commitShop(ctx context.Context) error {
	shop, err := fs.Sub(sample, "_sample/"+Target)
	if err != nil {
		return err
	}
	if err := os.CopyFS(r.Clone, shop); err != nil {
		return err
	}
	// A folder that holds a go.mod cannot be embedded.
	module := filepath.Join(r.Clone, "stock", "go.mod")
	if err := os.Rename(module+".txt", module); err != nil {
		return err
	}
	return r.git(ctx,
		[]string{"init", "--initial-branch=" + Target},
		[]string{"config", "user.name", authorName},
		[]string{"config", "user.email", authorEmail},
		[]string{"add", "--all"},
		[]string{"commit", "--message", "Open the shop's back office"},
	)
}

func (r Repo) commitBranch(ctx context.Context, branch string) error {
	patch, err := sample.ReadFile("_sample/" + branch + ".patch")
	if err != nil {
		return err
	}
	file := filepath.Join(r.Clone, ".git", "sample.patch")
	if err := os.WriteFile(file, patch, 0o600); err != nil {
		return err
	}
	message, _, _ := strings.Cut(string(patch), "\ndiff --git ")
	return r.git(ctx,
		[]string{"switch", "--create", branch, Target},
		[]string{"apply", "--index", file},
		[]string{"commit", "--message", message},
	)
}

func (r Repo) pushAll(ctx context.Context, branch, message string) error {
	return r.git(ctx, []string{"add", "--all"}, []string{"commit", "--message", message}, []string{"push", "origin", "HEAD:refs/heads/" + branch})
}

// cloneInto clones the sample's source into a new folder under scratch.
func (r Repo) cloneInto(ctx context.Context, scratch string) (Repo, error) {
	r.Clone = filepath.Join(scratch, RepoName)
	if err := os.Mkdir(r.Clone, 0o700); err != nil {
		return r, err
	}
	return r, r.git(ctx, []string{"clone", "--config", "user.name=" + authorName, "--config", "user.email=" + authorEmail, r.Source, "."})
}

// git runs commands in the clone, in order. The user's own settings, hooks and identity have no say.
func (r Repo) git(ctx context.Context, commands ...[]string) error {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, args := range commands {
		cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-c", "core.excludesFile=" + os.DevNull}, args)...)
		cmd.Dir, cmd.Env = r.Clone, env
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("make the sample repo: git %s: %w\n%s", args[0], err, out)
		}
	}
	return nil
}
