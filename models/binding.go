package models

import "time"

// BindingState is whether a binding counts.
type BindingState string

// The states of a Binding. Only a live one counts for the status.
const (
	BindingLive       BindingState = "live"
	BindingTombstoned BindingState = "tombstoned"
	BindingRetired    BindingState = "retired"
	// BindingCandidate is the new place of an open Rebind, and BindingDropped that of one which came to nothing.
	BindingCandidate BindingState = "candidate"
	BindingDropped   BindingState = "dropped"
)

// Binding ties one decision to one anchor, and describes its code as of the repo's CatchUp.
type Binding struct {
	ID         int64        `bun:",pk,autoincrement" json:"id"`
	RepoID     int64        `json:"-"`
	DecisionID int64        `json:"decision"`
	Decision   *Decision    `bun:"rel:belongs-to" json:"-"`
	Anchor     string       `json:"anchor"`
	Path       string       `json:"path"`
	State      BindingState `json:"state"`
	// Version grows with each new baseline or state.
	Version int64 `json:"version"`
	// TombstoneID is the latest not_relevant judgement. It outlasts a restore.
	TombstoneID int64 `json:"-"`

	BaselineCommit   string `json:"baseline_commit"`
	BaselineHash     string `json:"baseline_hash"`
	BaselineCosmetic string `json:"-"`

	// Hash is empty once the code has disappeared. The lines are then those that it had at LastSeen.
	Hash        string `json:"content_hash"`
	Cosmetic    string `json:"-"`
	Line        int    `json:"line"`
	EndLine     int    `json:"end_line"`
	Disappeared bool   `json:"disappeared"`
	LastSeen    string `json:"last_seen,omitempty"`
	NewPlace    string `json:"new_place,omitempty"`
	// Verdict is that of the judgement which holds for Hash, if there is one.
	Verdict Compliance `json:"verdict"`
	// Unchecked is set on a binding made at a merge, until a catch-up has looked it up.
	Unchecked bool      `json:"-"`
	CreatedAt time.Time `json:"created_at"`

	Token        JudgementToken `bun:"-" json:"token"`
	CosmeticHint bool           `bun:"-" json:"cosmetic_hint"`
	// Rebind is the open attempt, if there is one.
	Rebind *Rebind `bun:"-" json:"rebind,omitempty"`
	Advice `bun:"-"`
}

// TokenAt is the token of the binding, which describes this commit.
func (b *Binding) TokenAt(commit string) JudgementToken {
	return JudgementToken{ContentHash: b.Hash, Commit: commit, Path: b.Path, BindingVersion: b.Version, TombstoneID: b.TombstoneID}
}

// Compliance is the verdict of a Judgement.
type Compliance string

// The verdicts of a Judgement.
const (
	Compliant   Compliance = "compliant"
	Drifted     Compliance = "drifted"
	NotRelevant Compliance = "not_relevant"
)

// JudgementToken names what a judge saw.
type JudgementToken struct {
	ContentHash    string `json:"content_hash"`
	Commit         string `json:"commit"`
	Path           string `json:"path"`
	BindingVersion int64  `json:"binding_version"`
	TombstoneID    int64  `json:"tombstone_id"`
}

// Judgement says whether a binding's code honours its decision. A stale one is only history.
type Judgement struct {
	ID          int64          `bun:",pk,autoincrement" json:"id"`
	BindingID   int64          `json:"binding"`
	AccountID   int64          `bun:",nullzero" json:"-"`
	Verdict     Compliance     `json:"verdict"`
	Explanation string         `json:"explanation"`
	Token       JudgementToken `bun:"embed:token_" json:"token"`
	Stale       bool           `json:"stale"`
	CreatedAt   time.Time      `json:"created_at"`
}

// RebindState is how far an attempt at a rebind has come.
type RebindState string

// The states of a Rebind. All but the first are final.
const (
	RebindOpen       RebindState = "open"
	RebindCompleted  RebindState = "completed"
	RebindAbandoned  RebindState = "abandoned"
	RebindSuperseded RebindState = "superseded"
	RebindExpired    RebindState = "expired"
)

// Rebind is one attempt to move a binding. A compliant judgement of its Candidate completes it.
type Rebind struct {
	ID          int64       `bun:",pk,autoincrement" json:"id"`
	DecisionID  int64       `json:"-"`
	BindingID   int64       `json:"binding"`
	CandidateID int64       `json:"-"`
	Candidate   *Binding    `bun:"-" json:"candidate"`
	AccountID   int64       `bun:",nullzero" json:"-"`
	State       RebindState `json:"state"`
	ExpiresAt   time.Time   `json:"expires_at"`
	CreatedAt   time.Time   `json:"created_at"`
}

// Comparison is what a judge reads: the decision, and a binding's code at its baseline and now.
type Comparison struct {
	Text    string    `json:"text"`
	Binding *Binding  `json:"binding"`
	Before  BoundCode `json:"before"`
	After   BoundCode `json:"after"`
	// Token is sent back with the judgement.
	Token JudgementToken `json:"token"`
	Advice
	Sync *SyncMetrics `json:"sync_metrics"`
}

// BoundCode is one side of a Comparison. It is Missing when the code, or its whole commit, is gone.
type BoundCode struct {
	Anchor  string `json:"anchor"`
	Commit  string `json:"commit"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Code    string `json:"code"`
	Missing bool   `json:"missing"`
	// Unreadable is set when the file does not parse. Code is then all of it.
	Unreadable bool `json:"unreadable,omitempty"`
}
