package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ErrBranchMoved is a push that found the branch at another commit than expected.
var ErrBranchMoved = errors.New("the branch has moved")

// Fetch makes this repository's branches and tags equal to those of source, a path or URL.
func (r *Repo) Fetch(ctx context.Context, source string) error {
	_, err := r.output(ctx, nil, "fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--update-shallow",
		"--no-recurse-submodules", "--end-of-options", source, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
	if r.awaitsSHA256(ctx, err) && r.useSHA256(ctx) == nil {
		return r.Fetch(ctx, source)
	}
	return err
}

// RemoteHead names the branch that HEAD points to at source, or "" when it points to none.
func (r *Repo) RemoteHead(ctx context.Context, source string) (string, error) {
	out, err := r.line(ctx, "ls-remote", "--symref", "--end-of-options", source, "HEAD")
	ref, found := strings.CutPrefix(out, "ref: refs/heads/")
	if err != nil || !found {
		return "", err
	}
	branch, _, _ := strings.Cut(ref, "\t")
	return branch, nil
}

// Push moves a branch at source from one commit to another, and only if it is still at the first.
func (r *Repo) Push(ctx context.Context, source, branch, from, to string) error {
	ref := "refs/heads/" + branch
	args := []string{"push", "--porcelain", "--no-verify", "--force-with-lease=" + ref + ":" + from}
	if filepath.IsAbs(source) || strings.HasPrefix(source, "file://") {
		// Whatever that repository allows, a branch that is checked out there stays as it is.
		args = append(args, "--receive-pack=git -c receive.denyCurrentBranch=refuse receive-pack")
	}
	out, err := r.line(ctx, append(args, "--end-of-options", source, to+":"+ref)...)
	if err == nil {
		return nil
	}
	for line := range strings.Lines(out) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && fields[0] == "!" {
			if strings.Contains(fields[2], "(stale info)") {
				return ErrBranchMoved
			}
			return fmt.Errorf("the source refused the push: %s", strings.TrimPrefix(fields[2], "[remote rejected] "))
		}
	}
	return err
}

// Bundle packs the commits that ref has and the commit base lacks. With no base it packs the whole history.
func (r *Repo) Bundle(ctx context.Context, ref, base string) ([]byte, error) {
	args := []string{"bundle", "create", "--quiet", "-", ref}
	if base != "" {
		args = append(args, "^"+base)
	}
	return r.output(ctx, nil, args...)
}

// Unbundle stores the objects of a bundle. It sets no ref.
func (r *Repo) Unbundle(ctx context.Context, bundle io.Reader) error {
	// git 2.39 reads a bundle only from a file.
	file, err := os.CreateTemp("", "assay-bundle-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = io.Copy(file, bundle)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = r.output(ctx, nil, "bundle", "unbundle", file.Name())
	return err
}
