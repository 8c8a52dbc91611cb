package decision

import (
	"context"
	"fmt"
	"path"

	"assay/internal/engine/adr"
	"assay/internal/storage/database"
	"assay/models"
)

// arrival is a record on its way in. Its outcome is empty until it is stored or left out.
type arrival struct {
	*models.ImportedRecord
	record    adr.Record
	successor *arrival
	stored    *models.Decision
}

// linkSuccessors follows record numbers within a folder. A number that two records share names neither.
func linkSuccessors(arrivals []*arrival) {
	numbered := map[[2]string][]*arrival{}
	for _, a := range arrivals {
		key := [2]string{path.Dir(a.File), a.record.Number}
		numbered[key] = append(numbered[key], a)
	}
	sibling := func(of *arrival, number string) *arrival {
		if found := numbered[[2]string{path.Dir(of.File), number}]; number != "" && len(found) == 1 && found[0] != of {
			return found[0]
		}
		return nil
	}
	for _, a := range arrivals {
		if successor := sibling(a, a.record.SupersededBy); successor != nil {
			a.successor = successor
		}
		if old := sibling(a, a.record.Supersedes); old != nil && (a.record.Status == adr.Accepted || a.record.Status == adr.Superseded) {
			old.successor = a
		}
	}
}

// heir is the record in force at the end of a chain of successors, or nil.
func (a *arrival) heir() *arrival {
	last := a
	for range MaxImport {
		if last.successor == nil {
			if last == a || last.record.Status != adr.Accepted || last.Outcome == models.ImportFailed {
				return nil
			}
			return last
		}
		last = last.successor
	}
	return nil
}

func (a *arrival) store(ctx context.Context, tx *database.Tx, actor *models.Account, repoID int64) (err error) {
	if a.Outcome != "" {
		return nil
	}
	if a.record.Status == adr.Rejected || a.record.Status == adr.Superseded && (a.heir() == nil || !actor.Can(models.Reviewer)) {
		a.Outcome, a.Note = models.ImportSkipped, "it is "+string(a.record.Status)
		var known []int64
		err := tx.NewSelect().Table("decisions").Column("id").
			Where("repo_id = ? AND text_key = ? AND superseded_by IS NULL", repoID, models.DecisionKey(a.Text)).Scan(ctx, &known)
		if len(known) > 0 {
			a.Note += fmt.Sprintf(", but still stands here as decision %d; have a reviewer supersede that", known[0])
		}
		return err
	}
	if a.stored, err = Insert(ctx, tx, actor, repoID, AddInput{Text: a.Text, Source: a.File}); err != nil {
		return err
	}
	if a.Outcome = models.ImportAdded; a.stored.Duplicate {
		a.Outcome = models.ImportKnown
	}
	return nil
}

func (a *arrival) ratify(ctx context.Context, tx *database.Tx, actor *models.Account, repoID int64) error {
	if a.stored == nil || a.record.Status != adr.Accepted || a.stored.Status != models.DecisionProposal {
		return nil
	}
	return a.carryOver(ctx, tx, actor, repoID, func(e *edit) error { return e.ratify(ctx) })
}

func (a *arrival) supersede(ctx context.Context, tx *database.Tx, actor *models.Account, repoID int64) error {
	heir := a.heir()
	if a.stored == nil || a.stored.SupersededBy != 0 || heir == nil {
		return nil
	}
	return a.carryOver(ctx, tx, actor, repoID, func(e *edit) error { return e.supersede(ctx, heir.stored.ID) })
}

// carryOver turns a refusal into a note. Both of its edits refuse before they write.
func (a *arrival) carryOver(ctx context.Context, tx *database.Tx, actor *models.Account, repoID int64, work func(*edit) error) error {
	if !actor.Can(models.Reviewer) {
		a.Note = "only a reviewer can give it the status that its file states"
		return nil
	}
	changed, err := within(ctx, tx, actor, repoID, a.stored.ID, work)
	if models.KindOf(err) != "" {
		a.Note = err.Error()
		return nil
	}
	a.stored = changed
	return err
}
