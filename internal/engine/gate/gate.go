// Package gate decides, from facts alone, whether a change has what it needs, and says why in a sentence per requirement.
package gate

import (
	"slices"

	"assay/internal/engine/check"
	"assay/internal/engine/policy"
)

// Rules is what the gate needs of the target branch's policy.
type Rules struct {
	// Commit is the target's tip, where the policy was read.
	Commit string `json:"commit"`
	// Hash changes whenever the policy does.
	Hash string `json:"hash"`
	policy.Gate
}

// Facts is everything that the gate looks at.
type Facts struct {
	Rules Rules
	// Problem says why the branch cannot be reviewed as it is now.
	Problem string
	// Revision is the id of the newest revision.
	Revision int64
	// ByAgent is set when an agent is among the authors now, whoever they were at the time of the run.
	ByAgent bool
	// UnknownLogins opened the pull request or pushed to it, and belong to no known account.
	UnknownLogins []string
	// Held is set while that revision, from a fork, may not run.
	Held bool
	// Run is the run that counts for that revision, if there is one.
	Run *Run
	// Proposed is the run under the change's own policy, unless it stands in for Run.
	Proposed *Run
	// Verdicts are those of all revisions, oldest first.
	Verdicts []Verdict
	// HasFindings is set once a reviewer has raised one. BlockingFindings label those that block and are not settled.
	HasFindings      bool
	BlockingFindings []string
	// Touched are the bindings of ratified decisions whose code the revision touches.
	Touched []TouchedBinding
	// Protected are the revision's edits that need a maintainer.
	Protected []File
	// Regenerated are the bytes that maintainers had the server write.
	Regenerated []File
	// Override is the latest that still holds, if any does.
	Override *Override
}

// Run is an audit, as far as it has come.
type Run struct {
	Done bool
	// Complete is false for a run that ended without the result of every check.
	Complete bool
	// PolicyHash is the target's policy that the run used, or that a maintainer let it replace.
	PolicyHash string
	Results    []check.Result
}

// State is where a requirement stands.
type State string

// The states of a requirement. Only Met lets a change through.
const (
	Met     State = "met"
	Unmet   State = "unmet"
	Pending State = "pending"
)

// The names of requirements. A check that gates is one too, under its own name.
const (
	Branch     = "branch"
	Checks     = "checks"
	Approvals  = "approvals"
	NoBlock    = "no-block"
	Maintainer = "maintainer"
)

// Requirement is one named condition.
type Requirement struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Reason string `json:"reason"`
}

// Gate is the answer.
type Gate struct {
	Satisfied    bool          `json:"satisfied"`
	Requirements []Requirement `json:"requirements"`
	// Override is set when a requirement is met only by it.
	Override *Override `json:"override,omitempty"`
}

// Evaluate works out the gate.
func Evaluate(facts Facts) Gate {
	var requirements []Requirement
	if facts.Problem != "" {
		requirements = append(requirements, Requirement{Branch, Unmet, facts.Problem})
	}
	weights := Weigh(facts)
	requirements = append(requirements, checks(facts)...)
	if len(facts.Touched) > 0 && !slices.Contains(facts.Rules.Advisory, Drift) {
		requirements = append(requirements, drift(facts.Touched))
	}
	requirements = append(requirements, approvals(facts, weights))
	if facts.Rules.AgentApprovals > 0 {
		requirements = append(requirements, agentApprovals(facts, weights))
	}
	requirements = append(requirements, noBlock(facts, weights))
	if facts.HasFindings {
		requirements = append(requirements, findings(facts))
	}
	if len(facts.Protected) > 0 {
		protected := maintainer(facts, weights)
		protected.Reason += proposedPolicy(facts.Proposed)
		requirements = append(requirements, protected)
	}
	override := applyOverride(facts, requirements)
	return Gate{
		Override:     override,
		Satisfied:    !slices.ContainsFunc(requirements, func(r Requirement) bool { return r.State != Met }),
		Requirements: requirements,
	}
}
