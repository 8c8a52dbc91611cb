package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// BundleWorkingTree commits the working tree on top of HEAD, and packs what that commit has and base lacks.
// The commit exists only in the bundle: the checkout's index, refs, objects and files stay as they were.
func (r *Repo) BundleWorkingTree(ctx context.Context, base string, author Person, message string) (commit string, bundle []byte, err error) {
	head, err := r.Resolve(ctx, "HEAD")
	if err != nil {
		return "", nil, err
	}
	tree, err := r.WorkingTree(ctx)
	if err != nil {
		return "", nil, err
	}
	defer tree.Close()
	stored, err := tree.repo.line(ctx, "write-tree")
	if err != nil {
		return "", nil, err
	}
	// A bundle is made from a ref, so the commit goes to a repository of its own that borrows the objects.
	scratch, err := OpenBare(ctx, filepath.Join(tree.scratch, "bundle.git"))
	if err != nil {
		return "", nil, err
	}
	if err := scratch.borrow(ctx, r, tree.scratch); err != nil {
		return "", nil, err
	}
	id, err := scratch.with("GIT_AUTHOR_NAME="+author.Name, "GIT_AUTHOR_EMAIL="+author.Email,
		"GIT_COMMITTER_NAME="+author.Name, "GIT_COMMITTER_EMAIL="+author.Email).
		output(ctx, strings.NewReader(message), "commit-tree", "--no-gpg-sign", "-p", head, stored)
	if err != nil {
		return "", nil, err
	}
	const ref = "refs/heads/snapshot"
	commit = strings.TrimSpace(string(id))
	if err := scratch.SetRef(ctx, ref, commit); err != nil {
		return "", nil, err
	}
	bundle, err = scratch.Bundle(ctx, ref, base)
	return commit, bundle, err
}

// borrow lets a bare repository read another's history, and one more folder of objects.
func (r *Repo) borrow(ctx context.Context, from *Repo, more string) error {
	facts, err := from.line(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	format, paths, _ := strings.Cut(facts, "\n")
	if format == "sha256" {
		if err := r.useSHA256(ctx); err != nil {
			return err
		}
	}
	objects, shallow, _ := strings.Cut(paths, "\n")
	if boundary, err := os.ReadFile(shallow); err == nil {
		if err := os.WriteFile(filepath.Join(r.dir, "shallow"), boundary, 0o600); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(filepath.Join(r.dir, "objects", "info", "alternates"), []byte(objects+"\n"+more+"\n"), 0o600)
}

// RequireWhole fails unless the repository has every object of a commit and its history.
func (r *Repo) RequireWhole(ctx context.Context, commit string) error {
	_, err := r.output(ctx, strings.NewReader(commit+"\n"), "rev-list", "--objects", "--quiet", "--stdin", "--not", "--all")
	return err
}
