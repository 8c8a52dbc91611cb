package models

import (
	"time"

	"assay/internal/engine/gate"
	"assay/internal/engine/git"
)

// ChangeRef names a change as a URL does.
type ChangeRef struct {
	Repo   string
	Number int
}

// ChangeState is where a change stands.
type ChangeState string

// The states of a change.
const (
	ChangeOpen   ChangeState = "open"
	ChangeMerged ChangeState = "merged"
	ChangeClosed ChangeState = "closed"
	// ChangeMerging is a change that has passed its gate and is being pushed. It takes no verdict, revision or close.
	ChangeMerging ChangeState = "merging"
)

// Change is a branch proposed for a target branch.
type Change struct {
	ID       int64 `bun:",pk,autoincrement"`
	RepoID   int64
	Repo     *Repo `bun:"rel:belongs-to"`
	Number   int
	Title    string
	Branch   string
	Target   string
	State    ChangeState
	MoveOnly bool
	OpenerID int64
	Opener   *Account `bun:"rel:belongs-to"`
	// RevisionID is the newest revision.
	RevisionID int64     `bun:",nullzero"`
	Revision   *Revision `bun:"rel:belongs-to"`
	// Rules come from the target's tip, as of the latest sync.
	Rules gate.Rules
	// Authors wrote a commit of any revision.
	Authors []git.Person
	// Problem says why the branch, as it is now, cannot be reviewed.
	Problem   string
	CreatedAt time.Time
	EndedAt   time.Time `bun:",nullzero"`
	// MergedCommit is the commit of the target that landed it.
	MergedCommit string
	// Pull is set while the change follows a pull request.
	Pull *PullLink `bun:"type:json,nullzero"`
	// ForkRef is the ref of the source that holds the head, when the Branch is in a fork.
	ForkRef string

	// Owners are the people who own an agent and who wrote the change, themselves or through one.
	Owners []int64 `bun:"-"`
	// PullLogins opened its pull request or pushed content to it. PullAccounts are the accounts that they map to.
	PullLogins   []string `bun:"-"`
	PullAccounts []int64  `bun:"-"`
	// UnknownLogins are the PullLogins that are neither mapped to an account nor the name of one.
	UnknownLogins []string `bun:"-"`
	// ByAgent is whether an agent, working or retired, opened it or wrote a commit of any revision.
	ByAgent bool `bun:"-"`
	// Solo is whether the installation is in solo mode. Like Owners, it is worked out when the change is loaded.
	Solo bool `bun:"-"`
}

// Ref names the change. Its Repo must be loaded.
func (c *Change) Ref() ChangeRef { return ChangeRef{Repo: c.Repo.Name, Number: c.Number} }

// RequireOpen refuses a change that has ended.
func (c *Change) RequireOpen() error {
	if c.State != ChangeOpen {
		return Errorf(Conflict, "Change #%d is %s.", c.Number, c.State)
	}
	return nil
}

// RequireCurrent refuses a judgement of any revision but the newest of an open change. The Revision must be loaded.
func (c *Change) RequireCurrent(revisionID int64) error {
	if revisionID != c.RevisionID {
		return Errorf(Stale, "That is not the newest revision of change #%d, which is now revision %d (id %d) at %s. Look at it, then try again.",
			c.Number, c.Revision.Number, c.Revision.ID, git.Short(c.Revision.Head))
	}
	return c.RequireOpen()
}

// Revision is one immutable state of a change.
type Revision struct {
	ID        int64  `bun:",pk,autoincrement" json:"id"`
	ChangeID  int64  `json:"-"`
	Number    int    `json:"number"`
	Head      string `json:"head"`
	Tree      string `json:"tree"`
	MergeBase string `json:"merge_base"`
	Target    string `json:"target"`
	// Snapshot marks uncommitted work, whose Head the source does not have.
	Snapshot bool `json:"snapshot"`
	// Held marks a revision from a fork that no maintainer has let run.
	Held bool `json:"held"`
	// BranchHead is where the branch stood at the source when a snapshot was sent, or "" if it was not there.
	BranchHead string `json:"-"`
	// Proofs name the earlier revisions whose approvals carry to this one.
	Proofs []*Proof `json:"proofs,omitempty"`
	// CarryFloor is the lowest revision number that an approval may carry from. A retarget raises it.
	CarryFloor int `json:"-"`
	// Bundle is the blob that holds its commits.
	Bundle string `json:"-"`
	// Protected are the edits, against the merge base, that need a maintainer.
	Protected []gate.File `json:"protected"`
	// Edited are the paths of all its edits, since the target's policy may come to protect any. It is nil when they are not known.
	Edited []string `json:"-"`
	// Commits are the ids of its newest commits, and Patch is a digest of the lines that it adds and removes.
	// They tell the same code in another change, for the sake of blocks alone.
	Commits   []string  `json:"-"`
	Patch     string    `json:"-"`
	CreatedAt time.Time `json:"created_at"`
}
