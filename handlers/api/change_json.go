package api

import (
	"time"

	"assay/internal/engine/gate"
	"assay/internal/workflow/review"
	"assay/models"
)

// Change is a change as it stands.
type Change struct {
	Repo          string             `json:"repo"`
	Number        int                `json:"number"`
	Title         string             `json:"title"`
	State         models.ChangeState `json:"state"`
	Branch        string             `json:"branch"`
	Target        string             `json:"target"`
	Opener        string             `json:"opener"`
	OpenerIsAgent bool               `json:"opener_is_agent"`
	MoveOnly      bool               `json:"move_only"`
	Revision      int64              `json:"revision" doc:"The id of the newest revision, which a verdict names"`
	Head          string             `json:"head"`
	MergeBase     string             `json:"merge_base"`
	MergedCommit  string             `json:"merged_commit,omitempty" doc:"The commit of the target that landed it"`
	Pull          *models.PullLink   `json:"pull,omitempty" doc:"The pull request that it follows"`
	Held          bool               `json:"held" doc:"Whether the newest revision, from a fork, waits for a maintainer to let it run"`
	Run           *RunSummary        `json:"run" doc:"The run that the gate looks at"`
	ProposedRun   *RunSummary        `json:"proposed_run,omitempty" doc:"The run under the change's own policy"`
	Gate          gate.Gate          `json:"gate"`
	Verdicts      []Verdict          `json:"verdicts"`
	Rulings       []*models.Ruling   `json:"rulings"`
	CreatedAt     time.Time          `json:"created_at"`
}

func newChange(standing *review.Standing) Change {
	change := standing.Change
	return Change{
		Repo: change.Repo.Name, Number: change.Number, Title: change.Title, State: change.State,
		Branch: change.Branch, Target: change.Target, Opener: change.Opener.Name, MoveOnly: change.MoveOnly,
		Revision: change.RevisionID, Head: change.Revision.Head, MergeBase: change.Revision.MergeBase, MergedCommit: change.MergedCommit,
		Pull: change.Pull, Held: change.Revision.Held,
		Run: newRunSummary(standing.Run), ProposedRun: newRunSummary(standing.Proposed),
		OpenerIsAgent: change.Opener.IsAgent(), Rulings: append([]*models.Ruling{}, standing.Rulings...),
		Gate: standing.Gate, Verdicts: each(standing.Verdicts, newVerdict), CreatedAt: change.CreatedAt,
	}
}

// ChangeDetail is a change with its history.
type ChangeDetail struct {
	Change
	Revisions     []*models.Revision  `json:"revisions"`
	Regenerations []RegenerationReply `json:"regenerations"`
	Events        []*models.Event     `json:"events"`
}

// Verdict is a reviewer's decision.
type Verdict struct {
	ID        int64         `json:"id"`
	Reviewer  string        `json:"reviewer"`
	Agent     bool          `json:"agent" doc:"Whether the reviewer is an agent"`
	Solo      bool          `json:"solo" doc:"An author's own approval, which counts only in solo mode"`
	Revision  int64         `json:"revision"`
	Head      string        `json:"head"`
	Decision  gate.Decision `json:"decision"`
	Body      string        `json:"body"`
	Scope     string        `json:"scope"`
	Ran       string        `json:"ran"`
	NotRun    string        `json:"not_run"`
	Weight    gate.Weight   `json:"weight" doc:"counts, stale, superseded, ineligible, overruled or dismissed"`
	GivenOn   int           `json:"given_on,omitempty" doc:"The number of the other change on which a block of the same code was given"`
	Carried   *models.Proof `json:"carried,omitempty" doc:"Why an approval of an earlier revision holds for the newest"`
	CreatedAt time.Time     `json:"created_at"`
}

func newVerdict(verdict *models.Verdict) Verdict {
	return Verdict{
		ID: verdict.ID, Reviewer: verdict.Account.Name, Revision: verdict.RevisionID, Head: verdict.Revision.Head,
		Decision: verdict.Decision, Body: verdict.Body, Weight: verdict.Weight, Carried: verdict.Carried, CreatedAt: verdict.CreatedAt,
		Agent: verdict.Account.IsAgent(), Solo: verdict.Solo, GivenOn: verdict.GivenOn,
		Scope: verdict.Scope, Ran: verdict.Ran, NotRun: verdict.NotRun,
	}
}

// Inbox is the open changes by whose turn it is.
type Inbox struct {
	Waiting   []InboxItem `json:"waiting"`
	Others    []InboxItem `json:"others"`
	Truncated bool        `json:"truncated"`
}

// InboxItem is a change and what it waits for.
type InboxItem struct {
	Change
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
}

func newInboxItem(item review.InboxItem) InboxItem {
	return InboxItem{Change: newChange(item.Standing), Reason: item.Reason, Since: item.Since}
}

// each converts a list, and never gives nil.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
