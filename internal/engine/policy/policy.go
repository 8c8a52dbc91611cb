// Package policy reads .assay/assay.yml, the rules by which a repository's changes are judged.
package policy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"assay/internal/engine/git"
)

// Where a repository keeps its Assay files.
const (
	Dir  = ".assay/"
	Path = Dir + "assay.yml"
)

// Policy is the content of .assay/assay.yml, with defaults filled in.
type Policy struct {
	// Setup runs before any other command.
	Setup string            `yaml:"setup"`
	Env   map[string]string `yaml:"env"`
	// Network lets every command in the server's sandbox use the network, as setup always may.
	Network bool `yaml:"network"`
	// Timeout limits each command.
	Timeout  Duration  `yaml:"timeout"`
	Projects []Project `yaml:"projects"`
	Moves    Moves     `yaml:"moves"`
	Tests    *Tests    `yaml:"tests"`
	Golden   *Golden   `yaml:"golden"`
	Surface  Surface   `yaml:"surface"`
	Ratchet  Ratchet   `yaml:"ratchet"`
	// Checks are the repository's own commands, by name.
	Checks map[string]Command `yaml:"checks"`
	Gate   Gate               `yaml:"gate"`
	// Guards limit the changes of agents. They are nil when not set up.
	Guards *Guards `yaml:"guards"`
	// When says on which occasions the server runs each check.
	When When `yaml:"when"`
	// Schedule is when the server runs the default branch unasked.
	Schedule Schedule `yaml:"schedule"`
	Coverage Coverage `yaml:"coverage"`
	// Reviewers are asked by the server, each as the agent account of its name.
	Reviewers map[string]Reviewer `yaml:"reviewers"`

	// Hash names the file's content. It is empty when there is no file.
	Hash string `yaml:"-"`
}

// Project is one part of a monorepo. Its paths and commands start from Root.
type Project struct {
	Root   string  `yaml:"root"`
	Setup  string  `yaml:"setup"`
	Tests  *Tests  `yaml:"tests"`
	Golden *Golden `yaml:"golden"`
}

// Moves configures the moves check.
type Moves struct {
	// Ignore lists globs of files that may change beside a move.
	Ignore Globs `yaml:"ignore"`
}

// Gate says what a change needs besides its checks.
type Gate struct {
	Approvals int `yaml:"approvals"`
	// AgentApprovals is how many agents have to approve as well.
	AgentApprovals int `yaml:"agent_approvals"`
	// Protected lists globs of files that, like those under .assay/, need a maintainer's approval.
	Protected Globs `yaml:"protected"`
	// Advisory names the checks whose failure does not block.
	Advisory []string `yaml:"advisory"`
}

// Default is the policy of a repository that has none.
func Default() Policy {
	return Policy{
		Timeout: Duration(10 * time.Minute),
		Moves:   Moves{Ignore: Globs{"**/*.md", "**/*.markdown", "**/*.rst", Dir + "**"}},
		Gate:    Gate{Approvals: 1},
	}
}

// Load reads the policy of a tree, or gives the default when it has none.
// The Hash is set even when the file is not valid.
func Load(tree *git.Tree) (Policy, error) {
	content, err := tree.Read(Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), misnamed(tree)
	}
	if err != nil {
		return Default(), err
	}
	return Parse(content)
}

// At reads the policy of a commit, as Load does.
func At(ctx context.Context, repo *git.Repo, commit string) (Policy, error) {
	tree, err := repo.Tree(ctx, commit)
	if err != nil {
		return Default(), err
	}
	defer tree.Close()
	return Load(tree)
}

// Parse reads a policy file. The Hash is set even when the file is not valid.
func Parse(content []byte) (Policy, error) {
	policy := Default()
	err := DecodeEdited(Path, content, &policy, fillBareKeys)
	if err == nil {
		err = policy.validate()
	}
	policy.Hash = fmt.Sprintf("%x", sha256.Sum256(content))
	return policy, err
}

// AllProjects lists the top of the repository, as the project with the root ".", and then the others.
func (p Policy) AllProjects() []Project {
	return append([]Project{{Root: ".", Setup: p.Setup, Tests: p.Tests, Golden: p.Golden}}, p.Projects...)
}
