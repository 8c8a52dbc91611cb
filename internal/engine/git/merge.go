package git

import (
	"context"
	"strings"
)

// MergeTree merges two commits without a checkout. When there are conflicts it names their paths and gives no tree.
func (r *Repo) MergeTree(ctx context.Context, a, b string) (tree string, conflicts []string, err error) {
	if tree, conflicts, err = r.mergeWithMarkers(ctx, a, b); len(conflicts) > 0 {
		return "", conflicts, nil
	}
	return tree, nil, err
}

func (r *Repo) mergeWithMarkers(ctx context.Context, a, b string) (tree string, conflicts []string, err error) {
	out, err := r.withoutMachineAttributes().
		output(ctx, nil, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", "--end-of-options", a, b)
	fields := strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
	switch {
	case err == nil:
		return fields[0], nil, nil
	case !answeredNo(err) || len(fields) == 0: // git also exits with 1 for a commit that it lacks
		return "", nil, err
	case len(fields) == 1: // some conflicts between renamed folders belong to no file
		return fields[0], []string{"."}, nil
	}
	return fields[0], fields[1:], nil
}
