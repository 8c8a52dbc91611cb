// Package code owns the questions about a repo's code at a ref: its symbols, what depends on them, and how often they change.
package code

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"assay/internal/engine/churn"
	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/repomap"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/models"
)

// The limits of a question.
const (
	defaultLimit = 20
	maxLimit     = 200
	maxText      = 1000
)

// Service answers any viewer.
type Service struct {
	Repos   *repo.Service
	Changes *change.Service
	Index   *index.Cache

	maps     memory[*repomap.Map]
	rankings memory[churn.Ranking]
	reaches  memory[repomap.Reach]
}

// At names a repo's code: a branch, tag or commit, or with no Ref its default branch.
type At struct{ Repo, Ref string }

// Seen names the commit that an answer is about.
type Seen struct {
	Commit string `json:"commit"`
}

type version struct {
	Seen
	mirror *git.Repo
}

// Resolve gives the commit that at now names.
func (s *Service) Resolve(ctx context.Context, actor *models.Account, at At) (Seen, error) {
	v, err := s.find(ctx, actor, at)
	return v.Seen, err
}

func (s *Service) find(ctx context.Context, actor *models.Account, at At) (v version, err error) {
	found, err := s.Repos.Get(ctx, actor, at.Repo)
	if err != nil {
		return v, err
	}
	if err := checkLength("ref", at.Ref); err != nil {
		return v, err
	}
	if v.mirror, err = s.Repos.Mirror(ctx, found); err != nil {
		return v, err
	}
	ref := strings.TrimSpace(at.Ref)
	v.Commit, err = v.mirror.Resolve(ctx, cmp.Or(ref, "refs/heads/"+found.DefaultBranch))
	if errors.Is(err, git.ErrUnknownRef) {
		if restored, failure := s.Changes.Restore(ctx, v.mirror, found.ID, ref); restored || failure != nil {
			v.Commit = ref
			return v, failure
		}
	}
	if _, refused := errors.AsType[*git.Error](err); refused || errors.Is(err, git.ErrUnknownRef) {
		err = models.Errorf(models.NotFound, "%s has no branch, tag or commit %q. Check the name, or sync the repo.", found.Name, cmp.Or(ref, found.DefaultBranch))
	}
	return v, err
}

// mapOf builds a tree's map once for all who ask.
func (s *Service) mapOf(ctx context.Context, v version) (*repomap.Map, error) {
	id, err := v.mirror.TreeOf(ctx, v.Commit)
	if err != nil {
		return nil, err
	}
	return s.maps.get(ctx, id, func(ctx context.Context) (*repomap.Map, error) {
		return withIndex(ctx, s, v, repomap.Build)
	})
}

func withIndex[T any](ctx context.Context, s *Service, v version, use func(*index.Index) (T, error)) (answer T, err error) {
	tree, err := v.mirror.Tree(ctx, v.Commit)
	if err != nil {
		return answer, err
	}
	defer tree.Close()
	return use(s.Index.Open(ctx, tree))
}

func checkLength(what, text string) error {
	if len(text) > maxText {
		return models.Errorf(models.Invalid, "The %s is too long: the limit is %d bytes.", what, maxText)
	}
	return nil
}

// limitOf takes zero for the default.
func limitOf(asked int) (int, error) {
	if asked < 0 || asked > maxLimit {
		return 0, models.Errorf(models.Invalid, "The limit must be from 1 to %d.", maxLimit)
	}
	return cmp.Or(asked, defaultLimit), nil
}

// invalid turns an engine's complaint about input into a refusal.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return models.Errorf(models.Invalid, "%s", err)
}
