package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// sharedSettings are those of a checkout that say who its user is, and how its remotes are reached.
const sharedSettings = `^(user\.|credential\.|url\.|http\.|core\.sshcommand$)`

// Aside makes a bare repository at dir that borrows this checkout's objects and knows source as origin.
// It shares no ref, stash, hook or other setting, so nothing that git does in it reaches the checkout.
func (r *Repo) Aside(ctx context.Context, dir, source string) (*Repo, error) {
	aside, err := OpenBare(ctx, dir)
	if err != nil {
		return nil, err
	}
	// What a partial clone lacks would never be fetched by a repository that borrows from it.
	if promised, _ := filepath.Glob(filepath.Join(r.places.objects, "pack", "*.promisor")); len(promised) == 0 {
		if err := aside.borrow(ctx, r, ""); err != nil {
			return nil, err
		}
	}
	shared, err := r.line(ctx, "config", "--local", "--includes", "-z", "--get-regexp", sharedSettings)
	if err != nil && !answeredNo(err) {
		return nil, err
	}
	settings := []string{"gc.auto\n0", "remote.origin.url\n" + source, "remote.origin.pushurl\n" + os.DevNull}
	for _, setting := range append(settings, strings.FieldsFunc(shared, func(c rune) bool { return c == 0 })...) {
		key, value, valued := strings.Cut(setting, "\n")
		if !valued {
			value = "true"
		}
		if _, err := aside.output(ctx, nil, "config", "--add", "--", key, value); err != nil {
			return nil, err
		}
	}
	return aside, nil
}

// FetchBranch points a full ref name at a branch of source, and gives its commit.
func (r *Repo) FetchBranch(ctx context.Context, source, branch, ref string) (string, error) {
	if _, err := r.output(ctx, nil, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--update-shallow", "--no-auto-gc",
		"--no-recurse-submodules", "--end-of-options", source, "+refs/heads/"+branch+":"+ref); err != nil {
		return "", err
	}
	return r.Resolve(ctx, ref)
}

// ResetWorktree makes dir this repository's only worktree, with branch at commit and no other file.
// The folder itself stays, for whoever stands in it.
func (r *Repo) ResetWorktree(ctx context.Context, dir, branch, commit string, remove func(path string)) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		remove(filepath.Join(dir, entry.Name()))
	}
	remove(filepath.Join(r.dir, "worktrees"))
	remove(filepath.Join(r.dir, "refs", "heads", branch+".lock"))
	_, err = r.output(ctx, nil, "worktree", "add", "--quiet", "-B", branch, "--", dir, commit)
	return err
}

// Capture stores the files in dir as a tree: those that the commit base has, and all others that are not ignored.
// It reads no index and no HEAD of that folder, so what was staged, committed or switched to there does not count.
func (r *Repo) Capture(ctx context.Context, dir, base string) (tree string, err error) {
	err = r.staging(ctx, dir, base, func(staged *Repo) (err error) {
		tree, err = staged.line(ctx, "write-tree")
		return err
	})
	return tree, err
}

// RestoreFiles makes the files that Capture would take equal to those of a commit.
func (r *Repo) RestoreFiles(ctx context.Context, dir, base, commit string) error {
	return r.staging(ctx, dir, base, func(staged *Repo) error {
		_, err := staged.output(ctx, nil, "read-tree", "--reset", "-u", commit)
		return err
	})
}

func (r *Repo) staging(ctx context.Context, dir, base string, use func(staged *Repo) error) error {
	scratch, err := os.MkdirTemp(r.dir, "index-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	staged := r.with("GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	staged.dir, staged.options = dir, []string{"-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false"}
	for _, args := range [][]string{{"read-tree", base}, {"add", "--all"}} {
		if _, err := staged.output(ctx, nil, args...); err != nil {
			return err
		}
	}
	return use(staged)
}

// User is who git would name as the author of a commit, if its settings or the environment say so.
func (r *Repo) User(ctx context.Context) (person Person, known bool) {
	strict := r.with()
	strict.options = []string{"-c", "user.useConfigOnly=true"}
	ident, err := strict.line(ctx, "var", "GIT_AUTHOR_IDENT")
	name, rest, _ := strings.Cut(ident, " <")
	email, _, closed := strings.Cut(rest, ">")
	return Person{name, email}, err == nil && closed
}

// Patch is the unified diff between two commit ids.
func (r *Repo) Patch(ctx context.Context, base, head string) ([]byte, error) {
	return r.output(ctx, nil, "diff-tree", "-r", "-p", "-M", "--no-ext-diff", "--no-textconv", "--no-color", base, head)
}

// CreateRef makes a ref, and fails if there is one of that name.
func (r *Repo) CreateRef(ctx context.Context, ref, id string) error {
	_, err := r.output(ctx, nil, "update-ref", "--end-of-options", ref, id, "")
	return err
}

// Origin gives the address of the remote origin, or else of the checkout itself, and a branch there: the one named, or else its default.
func (r *Repo) Origin(ctx context.Context, branch string) (source, chosen string, err error) {
	if source, err = r.line(ctx, "remote", "get-url", "origin"); err != nil {
		source = r.places.common
	} else if relative := filepath.Join(r.dir, source); strings.HasPrefix(source, ".") {
		source = relative
	}
	if branch != "" {
		return source, branch, nil
	}
	if ref, err := r.line(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return source, strings.TrimPrefix(ref, "refs/remotes/origin/"), nil
	}
	// A checkout's HEAD is only where its user happens to be.
	if source != r.places.common {
		branch, _ = r.RemoteHead(ctx, source)
	}
	if branch == "" {
		return "", "", errors.New("the default branch is not known here; name the target with --target")
	}
	return source, branch, nil
}
