// Package check defines what a check is, what it is given and what it answers. Its subpackages are the checks.
package check

import (
	"context"
	"fmt"
	"io"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/policy"
	"assay/internal/engine/workspace"
)

// Check is one kind of evidence.
type Check struct {
	Name string
	Help string
	// Role says how the check applies to an input, before the policy's advisory list is heard.
	Role func(*Input) Role
	// AgentsOnly leaves the check out of a change that no agent wrote, unless it is named.
	AgentsOnly bool
	// Run returns a failure as a result. An error means that the work could not be done.
	Run func(context.Context, *Input) (Result, error)
}

// Role is the part that a check plays in a run.
type Role string

// The roles of a check.
const (
	Gates    Role = "gates"
	Informs  Role = "informs"
	NotSetUp Role = "not_set_up"
	// LeftOut is the role of a check that is set up, and was not for this run.
	LeftOut Role = "left_out"
)

// NoAgent is the summary of a check that is left out because it is AgentsOnly.
const NoAgent = "it judges only the changes of agents"

// GatesIf is the role of a check that gates once it is configured.
func GatesIf(configured bool) Role {
	if configured {
		return Gates
	}
	return NotSetUp
}

// Input is everything that a check may look at.
type Input struct {
	// Base is the merge base. It is nil when there is nothing to compare with.
	Base *git.Tree
	Head *git.Tree
	// Repo holds both trees. It is nil for trees in memory.
	Repo *git.Repo
	// Commits are those that the head has and the base lacks, oldest first.
	Commits []git.Commit
	Policy  policy.Policy
	// MoveOnly is set for a change that was marked as a pure move.
	MoveOnly bool
	// ByAgent is set when an agent is among the change's authors.
	ByAgent bool
	// Unattended is set where nobody may look before a merge. Every selected test then runs on the base too.
	Unattended bool
	// Thorough asks for work that explains a failure, such as a repeat that tells a flake.
	Thorough bool
	// Against is a tree whose replay takes the place of committed baselines. It is usually nil.
	Against *git.Tree
	// Recorded reports whether an earlier run produced the record with this hash. It may be nil.
	Recorded func(ctx context.Context, recordHash string) (bool, error)
	// RecentFailures are the ids of tests to run first.
	RecentFailures []string
	// Previous is the tree before the head, on a run of a target branch. It may be nil.
	Previous *git.Tree
	// Bindings is nil where there is no server to ask.
	Bindings Bindings
	// Index keeps parsed files between trees and runs. It may be nil.
	Index *index.Cache
	// Workspaces runs commands in a checkout of a tree.
	Workspaces *workspace.Pool
	// Artifacts keeps files that a result refers to. It may be nil.
	Artifacts Artifacts
	// Log takes progress for people. It must be safe for concurrent use, and may be nil.
	Log io.Writer
}

// Artifacts stores evidence under the hash of its content.
type Artifacts interface {
	// Put returns the SHA-256 of content, in hexadecimal. It is safe for concurrent use.
	Put(ctx context.Context, content []byte) (string, error)
}

// CompareWith fills in the base and the commits from there to head.
func (in *Input) CompareWith(ctx context.Context, mergeBase, head string) (err error) {
	if in.Base, err = in.Repo.Tree(ctx, mergeBase); err != nil {
		return err
	}
	in.Commits, err = in.Repo.Commits(ctx, mergeBase, head)
	return err
}

// Close releases the trees and workspaces that are set.
func (in *Input) Close() {
	if in.Workspaces != nil {
		in.Workspaces.Close()
	}
	for _, tree := range []*git.Tree{in.Base, in.Head, in.Against, in.Previous} {
		if tree != nil {
			tree.Close()
		}
	}
}

// Logf adds a line to the log.
func (in *Input) Logf(format string, args ...any) {
	if in.Log != nil {
		_, _ = fmt.Fprintf(in.Log, format+"\n", args...)
	}
}

// Keep stores an artifact and returns its hash, or "" when the caller keeps none.
func (in *Input) Keep(ctx context.Context, content []byte) (string, error) {
	if in.Artifacts == nil {
		return "", nil
	}
	return in.Artifacts.Put(ctx, content)
}
