package issuetext

import (
	"assay/internal/engine/pattern"
)

var (
	revertedID = pattern.Lazy(`(?m)^This reverts commit ([0-9a-f]{7,64})\b`)
	// revertedSubject is where git repeats the subject of a reverted commit, which may hold quotes of its own.
	revertedSubject = pattern.Lazy(`\b(?:Revert|Reapply) ".*"|\bThis reverts commit [0-9a-f]{7,64} \(.*\)`)
)

// Reverts lists the ids, perhaps shortened, of the commits that a message says it reverts.
func Reverts(message string) (ids []string) {
	for _, match := range revertedID.FindAllStringSubmatch(message[:min(len(message), maxMessage)], -1) {
		ids = append(ids, match[1])
	}
	return ids
}
