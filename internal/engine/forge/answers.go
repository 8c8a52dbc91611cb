package forge

import (
	"errors"

	"assay/internal/engine/git"
)

var errStrangeAnswer = errors.New("the forge's answer lacks what its API promises: check the forge's kind and address")

func (u User) checked() (User, error) {
	if u.ID == 0 || u.Login == "" {
		return User{}, errStrangeAnswer
	}
	return u, nil
}

func (r Repository) checked() (Repository, error) {
	if r.Project == "" || r.CloneURL == "" {
		return Repository{}, errStrangeAnswer
	}
	return r, nil
}

// checked lets Head be empty, as it is while a forge prepares a pull request or after it has lost the branch.
func (p Pull) checked() (Pull, error) {
	for _, commit := range []string{p.Head, p.MergeCommit} {
		if commit != "" && !git.IsID(commit) {
			return Pull{}, errStrangeAnswer
		}
	}
	if p.Number <= 0 || p.BaseBranch == "" {
		return Pull{}, errStrangeAnswer
	}
	return p, nil
}

// distinctPulls drops the repeats that appear when a pull request is opened between two pages.
func distinctPulls[T any](found []T, convert func(T) Pull) ([]Pull, error) {
	pulls, seen := []Pull{}, map[int64]bool{}
	for _, item := range found {
		// Gitea lists null for a pull request that it cannot load.
		pull := convert(item)
		if pull.Number == 0 || seen[pull.Number] {
			continue
		}
		if _, err := pull.checked(); err != nil {
			return nil, err
		}
		seen[pull.Number] = true
		pulls = append(pulls, pull)
	}
	return pulls, nil
}
