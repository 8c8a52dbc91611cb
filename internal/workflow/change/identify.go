package change

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/git"
	"assay/models"
)

// Past these limits, older commits are left out and files count by their ids.
const (
	maxCommitsKept = 250
	maxFilesRead   = 200
	maxSizeRead    = 1 << 20
)

// identify gives a revision its Commits and its Patch. The digest ignores where lines stand, so it outlasts a rebase.
// That makes it fit to carry a block, and never an approval.
func identify(revision *models.Revision, commits []git.Commit, base, head *git.Tree) error {
	for _, commit := range commits[max(len(commits)-maxCommitsKept, 0):] {
		revision.Commits = append(revision.Commits, commit.ID)
	}
	changes := git.Changes(base, head)
	if len(changes) == 0 {
		return nil
	}
	var digest []byte
	for _, change := range changes {
		counts := map[string]int{}
		if len(changes) <= maxFilesRead && isSmall(base, change.Before) && isSmall(head, change.After) {
			if err := countLines(counts, base, change.Before, -1); err != nil {
				return err
			}
			if err := countLines(counts, head, change.After, 1); err != nil {
				return err
			}
		}
		maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
		digest = fmt.Appendf(digest, "%q\n", change.Path)
		for _, line := range slices.Sorted(maps.Keys(counts)) {
			digest = fmt.Appendf(digest, "%d %s\n", counts[line], line)
		}
		if len(counts) == 0 && change.After != nil {
			digest = fmt.Appendf(digest, "%s %s\n", change.After.Mode, change.After.ID)
		}
		sum := sha256.Sum256(digest)
		digest = sum[:]
	}
	revision.Patch = hex.EncodeToString(digest)
	return nil
}

func isSmall(tree *git.Tree, file *git.File) bool {
	return file == nil || tree.Size(*file) <= maxSizeRead
}

func countLines(counts map[string]int, tree *git.Tree, file *git.File, sign int) error {
	if file == nil {
		return nil
	}
	content, err := tree.Content(*file)
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			counts[line] += sign
		}
	}
	return err
}
