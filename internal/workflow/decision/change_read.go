package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/anchor"
	"assay/internal/engine/check"
	"assay/internal/engine/index"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/internal/workflow/review"
	"assay/models"
)

// MaxPaths is how many files one call of BoundIn may name.
const MaxPaths = 1000

// BoundIn lists the bindings in force in some files, for a scan of code that the server does not have.
func (s *Service) BoundIn(ctx context.Context, actor *models.Account, name string, paths []string) ([]check.Binding, error) {
	found, err := repo.Find(ctx, s.DB.Read, actor, name, models.Viewer)
	if err != nil {
		return nil, err
	}
	if len(paths) > MaxPaths {
		return nil, models.Errorf(models.Invalid, "Name at most %d paths at a time.", MaxPaths)
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return models.Storable(path) != path }) // no anchor has one
	return change.Bindings(s.DB.Read, found.ID)(ctx, paths)
}

// Drift gives a change's standing once its newest revision has been compared with the code of every decision.
func (s *Service) Drift(ctx context.Context, actor *models.Account, ref models.ChangeRef) (*review.Standing, error) {
	standing, err := s.standing(ctx, actor, ref)
	if err != nil || !slices.ContainsFunc(standing.Touched, func(t *models.TouchedBinding) bool { return !t.Compared }) {
		return standing, err
	}
	if err := s.Changes.CompareBound(ctx, actor, ref); err != nil {
		return nil, unreadable(err)
	}
	return s.standing(ctx, actor, ref)
}

func (s *Service) standing(ctx context.Context, actor *models.Account, ref models.ChangeRef) (standing *review.Standing, err error) {
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		found, err := change.Find(ctx, db, actor, ref, models.Viewer)
		if err == nil {
			standing, err = review.StandingOf(ctx, db, found)
		}
		return err
	})
	return standing, err
}

// TouchedRef names a binding that a change touches.
type TouchedRef struct {
	Change  models.ChangeRef
	Binding int64
}

func touchedIn(standing *review.Standing, binding int64) (*models.TouchedBinding, error) {
	for _, touched := range standing.Touched {
		if touched.Binding.ID == binding {
			return touched, nil
		}
	}
	return nil, models.Errorf(models.NotFound, "The newest revision of change #%d touches no binding %d. List the decisions that it touches again.", standing.Change.Number, binding)
}

// CompareOnChange gives a judge the decision with its code in the merge base and in the newest revision.
// For code that is gone, place names where to look for it; the default is its proved new place.
func (s *Service) CompareOnChange(ctx context.Context, actor *models.Account, ref TouchedRef, place string) (*models.DriftComparison, error) {
	standing, err := s.Drift(ctx, actor, ref.Change)
	if err != nil {
		return nil, err
	}
	touched, err := touchedIn(standing, ref.Binding)
	if err != nil {
		return nil, err
	}
	if place, err = newPlace(touched, place); err != nil {
		return nil, err
	}
	code, err := s.Changes.Code(ctx, actor, ref.Change, standing.Change.RevisionID)
	if err != nil {
		return nil, unreadable(err)
	}
	defer code.Close()
	b, head := touched.Binding, s.Index.Open(ctx, code.Head)
	comparison := &models.DriftComparison{
		Revision: code.Revision.ID, Decision: b.DecisionID, Binding: b.ID, Text: b.Decision.Text,
		Token: models.DriftToken{ContentHash: touched.Touch.ContentHash, Anchor: cmp.Or(place, touched.Touch.MovedTo)},
	}
	if comparison.Before, _, err = sideIn(s.Index.Open(ctx, code.Base), b.Anchor); err != nil {
		return nil, err
	}
	var hash string
	if comparison.After, hash, err = sideIn(head, cmp.Or(comparison.Token.Anchor, b.Anchor)); err != nil || comparison.Token.Anchor == "" {
		return comparison, err
	}
	if comparison.Token.AnchorHash = hash; hash == "" || comparison.After.Unreadable {
		return nil, notInChange(head, comparison.Token.Anchor)
	}
	return comparison, nil
}

// newPlace cleans a typed anchor, which may be blank.
func newPlace(touched *models.TouchedBinding, written string) (string, error) {
	if strings.TrimSpace(written) == "" {
		return "", nil
	}
	name, err := anchor.Parse(written)
	if err != nil {
		return "", models.Errorf(models.Invalid, "%s", err)
	}
	if !touched.Gone() {
		return "", models.Errorf(models.Stale, "%s is still there in the newest revision, so it has no new place. Judge it where it is.", touched.Binding.Anchor)
	}
	return name, nil
}

func notInChange(head *index.Index, name string) error {
	hint := "Write it as path/to/file.py::Class.method."
	if near := anchor.Suggest(head, name); len(near) > 0 {
		hint = "Did you mean " + strings.Join(near, " or ") + "?"
	}
	return models.Errorf(models.Invalid, "%s is not in the newest revision. %s", name, hint)
}

func sideIn(x *index.Index, name string) (side models.BoundCode, hash string, err error) {
	code, found := anchor.Follow(x, name)
	side = models.BoundCode{Anchor: name, Commit: x.Tree.Commit, Line: code.Line, EndLine: code.EndLine, Missing: !found, Unreadable: code.Unreadable}
	if !found {
		return side, "", unreadable(x.Err())
	}
	text, err := anchor.Text(x, code)
	side.Code = models.Storable(text)
	return side, code.Hash, unreadable(err)
}
