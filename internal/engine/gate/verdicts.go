package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Decision is what a verdict says.
type Decision string

// The decisions.
const (
	Approve Decision = "approve"
	Block   Decision = "block"
	// Lift takes back the reviewer's own block without approving.
	Lift Decision = "lift"
)

// Verdict is a decision, with what is true of its reviewer now.
type Verdict struct {
	Reviewer string
	Revision int64
	Decision Decision
	// Carried tells the proof by which an approval of an earlier revision holds for the newest. It is empty with no proof.
	Carried string
	// MayApprove is false for an author of the change, and for an account that no longer has the reviewer role.
	MayApprove bool
	Maintainer bool
	Agent      bool
	// Solo is set for an author's approval, which only solo mode allows.
	Solo bool
	// SetAside is Overruled, Dismissed or empty.
	SetAside Weight
	// Outlasts says why a block is not replaced by its reviewer's later verdicts. It is empty when it is.
	Outlasts string
	// GivenOn is the number of the other change from which a block comes with its code, or 0.
	GivenOn int
	// UpheldBy makes an agent's approval count as these people's.
	UpheldBy []Upholder
}

// Weight is what a verdict counts for.
type Weight string

// The weights of a verdict.
const (
	// Counts is an approval of the newest revision or carried to it, or a block that stands.
	Counts Weight = "counts"
	// Stale is an approval of an earlier revision.
	Stale Weight = "stale"
	// Superseded was followed by another verdict of the same reviewer.
	Superseded Weight = "superseded"
	// Ineligible is an approval by someone who may not approve this change.
	Ineligible Weight = "ineligible"
)

// Weigh gives the weight of each of the verdicts, in their order.
func Weigh(facts Facts) []Weight {
	weights := make([]Weight, len(facts.Verdicts))
	heard := map[string]bool{}
	for i, verdict := range slices.Backward(facts.Verdicts) {
		switch {
		case heard[verdict.Reviewer] && verdict.Outlasts == "":
			weights[i] = Superseded
		case verdict.SetAside != "":
			weights[i] = verdict.SetAside
		case verdict.Decision != Approve:
			weights[i] = Counts
		case verdict.Revision != facts.Revision && verdict.Carried == "":
			weights[i] = Stale
		case !verdict.MayApprove:
			weights[i] = Ineligible
		default:
			weights[i] = Counts
		}
		heard[verdict.Reviewer] = true
	}
	return weights
}

// having selects the verdicts with this decision and weight.
func having(facts Facts, weights []Weight, decision Decision, weight Weight) []Verdict {
	var selected []Verdict
	for i, verdict := range facts.Verdicts {
		if verdict.Decision == decision && weights[i] == weight {
			selected = append(selected, verdict)
		}
	}
	return selected
}

func names(verdicts []Verdict) string {
	reviewers := make([]string, len(verdicts))
	for i, verdict := range verdicts {
		reviewers[i] = verdict.label()
	}
	return english.WordSeries(reviewers, "and")
}

func approvals(facts Facts, weights []Weight) Requirement {
	counted, needed := having(facts, weights, Approve, Counts), facts.Rules.Approvals
	approvers := people(counted)
	switch {
	case needed == 0:
		return Requirement{Approvals, Met, "The policy asks for no approval."}
	case len(approvers) >= needed:
		return Requirement{Approvals, Met, fmt.Sprintf("This revision is approved by %s.", english.WordSeries(approvers, "and")) + carried(counted) + unknownLogins(facts)}
	}
	sentences := []string{fmt.Sprintf("This revision has %d of %s.", len(approvers), english.Plural(needed, "approval", ""))}
	if waiting := slices.DeleteFunc(byAgents(counted), func(v Verdict) bool { return len(v.UpheldBy) > 0 }); len(waiting) > 0 {
		sentences = append(sentences, fmt.Sprintf("The approval of %s counts here once a reviewer upholds it.", names(waiting)))
	}
	if stale := having(facts, weights, Approve, Stale); len(stale) > 0 {
		sentences = append(sentences, fmt.Sprintf("An earlier one was approved by %s, which is now stale.", names(stale)))
	}
	if barred := having(facts, weights, Approve, Ineligible); len(barred) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s can no longer approve it.", names(barred)))
	}
	return Requirement{Approvals, Unmet, strings.Join(sentences, " ")}
}

func unknownLogins(facts Facts) string {
	if len(facts.UnknownLogins) == 0 {
		return ""
	}
	return fmt.Sprintf(" An approver may also be an author: no account is mapped to the forge's %s.", english.WordSeries(facts.UnknownLogins, "or"))
}

// carried gives a sentence for each approval that was given to an earlier revision.
func carried(approvals []Verdict) string {
	var sentences strings.Builder
	for _, approval := range approvals {
		if approval.Carried != "" {
			fmt.Fprintf(&sentences, " The approval of %s carries over. %s", approval.label(), approval.Carried)
		}
	}
	return sentences.String()
}

func noBlock(facts Facts, weights []Weight) Requirement {
	if blocks := having(facts, weights, Block, Counts); len(blocks) > 0 {
		sentences := []string{fmt.Sprintf("Blocked by %s. A block stands until its reviewer lifts it.", names(blocks))}
		for _, block := range blocks {
			if block.GivenOn != 0 {
				sentences = append(sentences, fmt.Sprintf("That of %s was given on change #%d, whose code came to this change.", block.label(), block.GivenOn))
			}
			if block.Outlasts != "" {
				sentences = append(sentences, fmt.Sprintf("That of %s still stands, because %s.", block.label(), block.Outlasts))
			}
		}
		return Requirement{NoBlock, Unmet, strings.Join(sentences, " ")}
	}
	sentences := []string{"No block stands."}
	for _, weight := range []Weight{Overruled, Dismissed} {
		if blocks := having(facts, weights, Block, weight); len(blocks) > 0 {
			sentences = append(sentences, fmt.Sprintf("That of %s was %s.", names(blocks), weight))
		}
	}
	return Requirement{NoBlock, Met, strings.Join(sentences, " ")}
}
