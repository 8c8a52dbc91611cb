package review

import (
	"context"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"assay/internal/engine/gate"
	"assay/internal/workflow/change"
	"assay/models"
)

// inheritedBlocks gives each change a copy of the blocks that stand on its code in the repo's other changes, but for those that passed the gate.
// A copy is weighed as the change's own verdict, so it can be lifted or dismissed there too.
func inheritedBlocks(ctx context.Context, db bun.IDB, changes []*models.Change) (blocks []*models.Verdict, err error) {
	own, blocked, err := sameCode(ctx, db, changes)
	if err != nil || len(blocked) == 0 {
		return nil, err
	}
	var others []*models.Change
	if err := change.Select(db, &others).Where("change.id IN (?)", bun.List(slices.Collect(maps.Keys(blocked)))).Scan(ctx); err != nil {
		return nil, err
	}
	standings, err := standingsWith(ctx, db, others, nil)
	for _, of := range changes {
		for _, other := range standings {
			passed := other.Change.State == models.ChangeMerged && other.Gate.Satisfied
			if other.Change.ID != of.ID && other.Change.RepoID == of.RepoID && !passed {
				blocks = append(blocks, other.blocksFor(of, own[of.ID], blocked[other.Change.ID])...)
			}
		}
	}
	return blocks, err
}

// sameCode loads the revisions of some changes, and those of once blocked changes whose code any of them may have. Both are by change.
func sameCode(ctx context.Context, db bun.IDB, changes []*models.Change) (own, blocked map[int64][]*models.Revision, err error) {
	if len(changes) == 0 {
		return nil, nil, nil
	}
	var ids []int64
	for _, of := range changes {
		ids = append(ids, of.ID)
	}
	var revisions, alike []*models.Revision
	if err := db.NewSelect().Model(&revisions).Column("id", "change_id", "number", "head", "patch", "commits", "created_at").
		Where("change_id IN (?)", bun.List(ids)).Order("id").Scan(ctx); err != nil {
		return nil, nil, err
	}
	// holders gives the changes that have a commit or a patch.
	holders := map[string][]int64{}
	for _, revision := range revisions {
		for _, code := range append([]string{revision.Head, revision.Patch}, revision.Commits...) {
			holders[code] = append(holders[code], revision.ChangeID)
		}
	}
	delete(holders, "")
	codes := bun.List(slices.Collect(maps.Keys(holders)))
	err = db.NewSelect().Model(&alike).Column("id", "change_id", "head", "patch", "edited").Where("head IN (?0) OR patch IN (?0)", codes).
		Where("EXISTS (SELECT 1 FROM verdicts WHERE verdicts.change_id = revision.change_id AND decision = ?)", gate.Block).Scan(ctx)
	alike = slices.DeleteFunc(alike, func(r *models.Revision) bool {
		return !slices.ContainsFunc(slices.Concat(holders[r.Head], holders[r.Patch]), func(id int64) bool { return id != r.ChangeID })
	})
	return groupByChange(revisions), groupByChange(alike), err
}

// blocksFor copies the standing blocks that are on code which a revision of another change has.
func (s *Standing) blocksFor(heir *models.Change, heirs, blocked []*models.Revision) (blocks []*models.Verdict) {
	for _, block := range s.Verdicts {
		if block.Decision != gate.Block || block.Weight != gate.Counts || !heir.EndedAt.IsZero() && block.CreatedAt.After(heir.EndedAt) {
			continue
		}
		if revision := s.heirOf(block.AccountID, heirs, blocked, heir.Revision.Edited); revision != nil {
			copied := *block
			copied.ChangeID, copied.RevisionID, copied.Revision, copied.GivenOn, copied.Rulings = heir.ID, revision.ID, revision, s.Change.Number, nil
			blocks = append(blocks, &copied)
		}
	}
	return blocks
}

// heirOf finds the revision from which a reviewer's block stands on another change, whose newest revision edits some paths.
// That is the first to hold blocked code or, so that nothing settled on other code counts, the last to go back to just that code.
func (s *Standing) heirOf(reviewer int64, heirs, blocked []*models.Revision, edited []string) (found *models.Revision) {
	blocks := slices.DeleteFunc(slices.Clone(s.Verdicts), func(v *models.Verdict) bool { return v.AccountID != reviewer || v.Decision != gate.Block })
	wasSame := false
	for i, revision := range heirs {
		// Code that the heir had dropped before the block came is not its concern.
		if i+1 < len(heirs) && heirs[i+1].CreatedAt.Before(blocks[0].CreatedAt) {
			continue
		}
		held := slices.DeleteFunc(slices.Clone(blocked), func(r *models.Revision) bool {
			// Nor is code that it had first, unless that very code was blocked.
			judged := slices.ContainsFunc(blocks, func(v *models.Verdict) bool { return v.RevisionID == r.ID })
			return r.ID < blocks[0].RevisionID || r.ID > revision.ID && !judged || !overlap(r.Edited, edited) ||
				!isSameCode(revision, r) && !slices.Contains(revision.Commits, r.Head)
		})
		same := slices.ContainsFunc(held, func(r *models.Revision) bool { return isSameCode(revision, r) })
		if len(held) > 0 && found == nil || same && !wasSame {
			found = revision
		}
		wasSame = same
	}
	return found
}

func isSameCode(a, b *models.Revision) bool {
	return a.Head == b.Head || a.Patch != "" && a.Patch == b.Patch
}

// overlap takes paths that are not known for any.
func overlap(some, others []string) bool {
	return some == nil || others == nil || slices.ContainsFunc(some, func(path string) bool { return slices.Contains(others, path) })
}

func groupByChange(revisions []*models.Revision) map[int64][]*models.Revision {
	grouped := map[int64][]*models.Revision{}
	for _, revision := range revisions {
		grouped[revision.ChangeID] = append(grouped[revision.ChangeID], revision)
	}
	return grouped
}
