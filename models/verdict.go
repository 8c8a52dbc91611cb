package models

import (
	"time"

	"assay/internal/engine/gate"
)

// Verdict is a reviewer's decision on one revision.
type Verdict struct {
	ID         int64 `bun:",pk,autoincrement"`
	ChangeID   int64
	RevisionID int64
	Revision   *Revision `bun:"rel:belongs-to"`
	AccountID  int64
	Account    *Account `bun:"rel:belongs-to"`
	Decision   gate.Decision
	Body       string
	// Scope, Ran and NotRun say what was reviewed, what was run and what was not.
	Scope, Ran, NotRun string
	CreatedAt          time.Time

	// Weight is what the verdict counts for now. The gate works it out; it is never stored.
	Weight gate.Weight `bun:"-"`
	// Solo marks an approval by an author of the change, which counts only in solo mode.
	Solo bool `bun:"-"`
	// GivenOn is the number of the other change on which a block of the same code was given. The ids above are then this change's.
	GivenOn int `bun:"-"`
	// Rulings are those made on it, oldest first.
	Rulings []*Ruling `bun:"-"`
	// Carried is set for an approval that holds for the newest revision by this proof.
	Carried *Proof `bun:"-"`
}
