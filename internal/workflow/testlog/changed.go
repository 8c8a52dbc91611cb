package testlog

import (
	"cmp"
	"context"

	"assay/internal/engine/codediff"
	"assay/internal/engine/coverage"
	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/workflow/change"
	"assay/models"
)

// Coverage gives a revision's coverage: of its changed lines, and of the critical paths in its target's policy.
// The revision id is zero for the newest.
func (s *Service) Coverage(ctx context.Context, actor *models.Account, ref models.ChangeRef, revisionID int64) (*models.RevisionCoverage, error) {
	of, err := change.Find(ctx, s.DB.Read, actor, ref, models.Viewer)
	if err != nil {
		return nil, err
	}
	revision := &models.Revision{ID: cmp.Or(revisionID, of.RevisionID)}
	if err := s.DB.Read.NewSelect().Model(revision).WherePK().Where("change_id = ?", of.ID).Scan(ctx); err != nil {
		return nil, models.OrNotFound(err, "Change #%d has no revision with the id %d.", of.Number, revisionID)
	}
	total, files, err := s.coverageOf(ctx, of.RepoID, revision.Head)
	if err != nil {
		return nil, models.OrNotFound(err, "No coverage has been uploaded for commit %s.", git.Short(revision.Head))
	}
	mirror, err := s.Changes.MirrorWith(ctx, of.Repo, revision.Head)
	if err != nil {
		return nil, err
	}
	shown := &models.RevisionCoverage{CommitCoverage: *total, Files: []models.FileCoverage{}, Unmeasured: []string{}, Critical: []models.PathCoverage{}}
	if rules, err := policy.At(ctx, mirror, of.Rules.Commit); err == nil { // the run says what is wrong with a policy
		for _, pattern := range rules.Coverage.Critical {
			shown.Critical = append(shown.Critical, models.PathCoverage{Path: pattern, Count: files.CountWhere(policy.Globs{pattern}.Match)})
		}
	}
	base, err := mirror.Tree(ctx, revision.MergeBase)
	if err != nil {
		return nil, err
	}
	defer base.Close()
	head, err := mirror.Tree(ctx, revision.Head)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	return shown, addChangedLines(shown, files, base, head)
}

func addChangedLines(shown *models.RevisionCoverage, measured coverage.Files, base, head *git.Tree) error {
	changed, err := codediff.Files(base, head)
	if err != nil {
		return err
	}
	for _, file := range changed {
		lines := measured[file.Path()]
		if file.After == nil || file.Identical() {
			continue
		}
		if lines == nil || file.Size(base, head) > codediff.MaxBytes {
			shown.Unmeasured = append(shown.Unmeasured, file.Path())
			continue
		}
		added, err := codediff.AddedLines(base, head, file)
		if err != nil {
			return err
		}
		if count, uncovered := lines.Among(added); count.Total > 0 {
			shown.Changed.Covered += count.Covered
			shown.Changed.Total += count.Total
			shown.Files = append(shown.Files, models.FileCoverage{PathCoverage: models.PathCoverage{Path: file.Path(), Count: count}, Uncovered: uncovered})
		}
	}
	return nil
}
