package gate

import (
	"fmt"
	"strings"
)

// proposedPolicy tells a maintainer what later changes will meet, when the change's own policy has not been seen to pass.
// It decides nothing, since a change is not judged by its own rules.
func proposedPolicy(run *Run) string {
	switch {
	case run == nil:
		return ""
	case !run.Done:
		return " The run under its own policy has not finished."
	case !run.Complete:
		return " The run under its own policy was cancelled."
	}
	var blocking []string
	for _, result := range run.Results {
		if result.Blocks() {
			blocking = append(blocking, result.Name)
		}
	}
	if len(blocking) == 0 {
		return ""
	}
	return fmt.Sprintf(" Under its own policy, %s did not pass: merging it may block later changes.", strings.Join(blocking, ", "))
}
