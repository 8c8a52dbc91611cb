package policy

import (
	"errors"
	"fmt"
	"strings"

	"assay/internal/engine/pattern"
)

// Reviewer is an agent that the server asks for a verdict. It has a command or a model.
type Reviewer struct {
	// Command reads the evidence on standard input, and prints a review.
	Command string `yaml:"command"`
	// Model is asked at the endpoint in the server's settings.
	Model string `yaml:"model"`
	// Instructions is a file of the target branch.
	Instructions string `yaml:"instructions"`
}

var accountName = pattern.Lazy(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

func validateReviewers(reviewers map[string]Reviewer) error {
	var problems []error
	seen := map[string]bool{}
	for name, reviewer := range reviewers {
		if !accountName.MatchString(name) {
			problems = append(problems, fmt.Errorf("reviewers: %q cannot name an account; use the name of an agent account", name))
		}
		if seen[strings.ToLower(name)] {
			problems = append(problems, fmt.Errorf("reviewers: %q is listed twice, in different letter case", strings.ToLower(name)))
		}
		seen[strings.ToLower(name)] = true
		reviewer.Command, reviewer.Model = strings.TrimSpace(reviewer.Command), strings.TrimSpace(reviewer.Model)
		if (reviewer.Command == "") == (reviewer.Model == "") {
			problems = append(problems, fmt.Errorf("reviewers.%s needs either a command or a model", name))
		}
		if reviewer.Instructions != "" {
			var err error
			reviewer.Instructions, err = LocalPath("reviewers."+name+".instructions", reviewer.Instructions)
			problems = append(problems, err)
		}
		reviewers[name] = reviewer
	}
	return errors.Join(problems...)
}
