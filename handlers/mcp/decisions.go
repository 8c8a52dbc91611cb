package mcp

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/workflow/decision"
	"assay/models"
)

// DecisionID names a decision.
type DecisionID struct {
	ID int64 `json:"id" doc:"The decision's id"`
}

func (d DecisionID) in(c call) decision.Ref { return decision.Ref{Repo: c.repo, ID: d.ID} }

type decisionQuery struct {
	Query  string `json:"q,omitempty" doc:"Words that the text or source must all hold"`
	Status string `json:"status,omitempty"`
	Before int64  `json:"before,omitempty" doc:"The next of the page before"`
	Limit  int    `json:"limit,omitempty" doc:"By default 20, at most 200"`
}

func (s *server) decisionTools() {
	type preflight struct {
		Subject string `json:"subject" doc:"A folder, file, anchor or topic"`
		Window
	}
	reading(s, "search_decisions", "Search decisions, newest first. Without q it lists them all.", s.searchDecisions)
	reading(s, "preflight_decisions", "List the decisions to know before an edit: first those bound to the code, then those on related topics.",
		func(ctx context.Context, c call, in preflight) (any, error) {
			briefing, err := s.Decisions.Preflight(ctx, c.actor, c.repo, in.Subject)
			if err != nil {
				return nil, err
			}
			lines := each(slices.Concat(briefing.Bound, briefing.Related), decisionLine)
			for i, line := range lines {
				line["bound"] = i < len(briefing.Bound)
			}
			return paged(object{"truncated": briefing.Truncated, "sync_metrics": briefing.Sync}, "decisions", lines, in.Window)
		})
	reading(s, "get_decision", "Get a decision with its bindings, their tokens, and what to do next.",
		func(ctx context.Context, c call, in DecisionID) (any, error) {
			return decisionReply(s.Decisions.Get(ctx, c.actor, in.in(c)))
		})
	writing(s, "add_decision", "Propose a decision. A text that the repo already has gives that decision.",
		func(ctx context.Context, c call, in decision.AddInput) (any, error) {
			in.Repo = c.repo
			return decisionReply(s.Decisions.Add(ctx, c.actor, in))
		})
	writing(s, "ratify_decision", "Ratify a proposal, so that its code is held to it.",
		func(ctx context.Context, c call, in DecisionID) (any, error) {
			return decisionReply(s.Decisions.Ratify(ctx, c.actor, in.in(c)))
		})
}

func (s *server) searchDecisions(ctx context.Context, c call, in decisionQuery) (any, error) {
	list := decision.ListInput{Repo: c.repo, Status: in.Status, Before: in.Before, Limit: cmp.Or(in.Limit, defaultLimit)}
	page, err := s.Decisions.Browse(ctx, c.actor, decision.SearchInput{ListInput: list, Query: in.Query})
	if err != nil {
		return nil, err
	}
	return object{"decisions": each(page.Decisions, decisionLine), "next": unlessZero(page.Next), "sync_metrics": page.Sync}, nil
}

// decisionLine is a decision in a list.
func decisionLine(d *models.Decision) object {
	return object{
		"id": d.ID, "text": excerpt(d.Text), "status": d.Status, "next_action": d.Action,
		"anchors": each(d.Bindings, func(b *models.Binding) string { return b.Anchor }),
	}
}

func decisionReply(d *models.Decision, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	reply := object{
		"id": d.ID, "text": d.Text, "source": d.Source, "status": d.Status, "superseded_by": unlessZero(d.SupersededBy),
		"bindings": each(d.Bindings, bindingReply), "overlaps": d.Overlaps, "sync_metrics": d.Sync,
		"next_action": d.Action, "verification_instruction": d.Instruction,
	}
	if d.Duplicate {
		reply["duplicate"] = true
	}
	return reply, nil
}

func bindingReply(b *models.Binding) object {
	reply := object{
		"id": b.ID, "anchor": b.Anchor, "state": b.State, "verdict": b.Verdict, "disappeared": b.Disappeared, "new_place": b.NewPlace,
		"token": b.Token, "cosmetic_hint": b.CosmeticHint, "next_action": b.Action,
	}
	if b.Rebind != nil {
		reply["rebind"] = object{"id": b.Rebind.ID, "expires_at": b.Rebind.ExpiresAt, "candidate": bindingReply(b.Rebind.Candidate)}
	}
	return reply
}
