package git

import (
	"context"
	"errors"
	"strings"
)

// useSHA256 changes the object format of a repository that holds nothing yet.
func (r *Repo) useSHA256(ctx context.Context) error {
	if _, err := r.output(ctx, nil, "config", "core.repositoryFormatVersion", "1"); err != nil {
		return err
	}
	_, err := r.output(ctx, nil, "config", "extensions.objectFormat", "sha256")
	return err
}

// awaitsSHA256 reports whether a fetch failed only because its source has SHA-256 ids, and this repository is still empty.
func (r *Repo) awaitsSHA256(ctx context.Context, fetched error) bool {
	failure, answered := errors.AsType[*Error](fetched)
	if !answered || !strings.Contains(failure.Stderr, "client sha1; server sha256") {
		return false
	}
	ref, err := r.line(ctx, "for-each-ref", "--count=1")
	return err == nil && ref == ""
}
