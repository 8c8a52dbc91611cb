package decision

import (
	"context"
	"errors"
	"strings"

	"assay/internal/engine/anchor"
	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/models"
)

// commits reads a mirror's code, and opens each commit once. It must be closed.
type commits struct {
	mirror *git.Repo
	cache  *index.Cache
	opened map[string]*index.Index
}

// at gives nil for a commit that the mirror lacks, as after a rewritten history.
func (c *commits) at(ctx context.Context, commit string) (*index.Index, error) {
	if x, known := c.opened[commit]; known || commit == "" {
		return x, nil
	}
	if c.opened == nil {
		c.opened = map[string]*index.Index{}
	}
	tree, err := c.mirror.Tree(ctx, commit)
	if err == nil {
		c.opened[commit] = c.cache.Open(ctx, tree)
	} else if _, why := c.mirror.Resolve(ctx, commit); errors.Is(why, git.ErrUnknownRef) {
		c.opened[commit], err = nil, nil
	}
	return c.opened[commit], unreadable(err)
}

// resolve gives the zero Code for an anchor that the commit lacks.
func (c *commits) resolve(ctx context.Context, commit, name string) (anchor.Code, error) {
	x, err := c.at(ctx, commit)
	if x == nil {
		return anchor.Code{}, err
	}
	code, found := anchor.Follow(x, name)
	if !found {
		code = anchor.Code{}
	}
	return code, unreadable(x.Err())
}

// release closes one commit.
func (c *commits) release(commit string) {
	if x := c.opened[commit]; x != nil {
		x.Tree.Close()
	}
	delete(c.opened, commit)
}

func (c *commits) close() {
	for commit := range c.opened {
		c.release(commit)
	}
}

// locate finds what a user typed at the tip, or says what to type instead.
func (t *target) locate(ctx context.Context, written string) (anchor.Code, error) {
	if err := models.CheckLine("anchor", strings.TrimSpace(written)); err != nil {
		return anchor.Code{}, err
	}
	name, err := anchor.Parse(written)
	if err != nil {
		return anchor.Code{}, models.Errorf(models.Invalid, "%s", err)
	}
	code, err := t.resolve(ctx, t.tip, name)
	if code.Unreadable {
		return anchor.Code{}, models.Errorf(models.Invalid, "%s cannot be found, because %s does not parse. Mend it, or bind the whole file.", name, code.Path)
	} else if err != nil || code.Hash != "" {
		return code, err
	}
	hint := "Write it as path/to/file.py::Class.method, or wait until the code has been merged."
	if x := t.opened[t.tip]; x != nil {
		if near := anchor.Suggest(x, name); len(near) > 0 {
			hint = "Did you mean " + strings.Join(near, " or ") + "?"
		}
	}
	return code, models.Errorf(models.Invalid, "%s is not on %s. %s", name, t.repo.DefaultBranch, hint)
}

func unreadable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return models.Errorf(models.Unavailable, "Could not read the repo's code. Check its source, sync it, and try again. %s", models.Storable(err.Error()))
}
