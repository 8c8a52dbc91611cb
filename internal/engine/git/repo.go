// Package git reads and writes repositories through the git program.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is a repository on disk: a user's checkout or a bare mirror.
type Repo struct {
	dir string
	env []string
	// options stand before the verb of each command.
	options []string
	// places is set for a checkout.
	places places
}

// places are the absolute paths of a repository's own files.
type places struct{ common, index, objects string }

// Open finds the checkout that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := (&Repo{dir: dir}).line(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir",
		"--git-path", "index", "--git-path", "objects")
	if err != nil {
		return nil, fmt.Errorf("%s is not inside a git checkout; run this in one (%w)", dir, err)
	}
	paths := strings.Split(out, "\n")
	if len(paths) != 4 {
		return nil, fmt.Errorf("the path of the checkout around %q holds a line break; rename the folder", dir)
	}
	return &Repo{dir: paths[0], places: places{common: paths[1], index: paths[2], objects: paths[3]}}, nil
}

// CommonDir is the git directory that a checkout shares with its other worktrees.
func (r *Repo) CommonDir() string { return r.places.common }

// OpenBare opens the bare repository at dir, and creates it when there is none.
func OpenBare(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	repo := &Repo{dir: dir, env: []string{"GIT_DIR=" + dir}}
	if _, err := os.Stat(filepath.Join(dir, "objects")); err == nil {
		return repo, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Both formats are named, since a user's settings or a later git may default to others.
	_, err = repo.with("GIT_DEFAULT_REF_FORMAT=files").output(ctx, nil, "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
	return repo, err
}

// Dir is the top of the checkout, or the bare repository's folder.
func (r *Repo) Dir() string { return r.dir }

// Error is a git command that exited with a failure.
type Error struct {
	Verb     string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s: %s", e.Verb, e.Stderr) }

// answeredNo reports whether err is exit code 1, by which git says "no" or "none".
func answeredNo(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.ExitCode == 1
}

// with returns the same repository with more environment variables.
func (r *Repo) with(env ...string) *Repo {
	return &Repo{dir: r.dir, env: slices.Concat(r.env, env), options: r.options, places: r.places}
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(fixedSettings, r.options, args)...)
	cmd.Dir = r.dir
	cmd.WaitDelay = time.Second
	cmd.Env = slices.Concat(Environ(), []string{
		"LC_ALL=C",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
		"GIT_NO_REPLACE_OBJECTS=1", // a replace ref could show other code than the id names
		"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh",
	}, r.env)
	return cmd
}

func (r *Repo) output(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("git %s: %w", args[0], context.Cause(ctx))
	case errors.As(err, &exit):
		return stdout.Bytes(), &Error{Verb: args[0], ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	default:
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}
