package codediff

import (
	"bytes"
	"cmp"
	"slices"

	"assay/internal/engine/git"
)

const (
	// Past these limits an edited and renamed file is listed as one deletion and one addition.
	maxRenameFileBytes  = 1 << 20
	maxRenameTotalBytes = 16 << 20
	// A line that stands in more deleted files than this says nothing about where a file came from.
	maxLineOwners = 16
	// minSimilarity is the share of bytes that a renamed file must keep, as in git.
	minSimilarity = 0.5
)

// pairing matches added files with the deleted ones that they came from.
type pairing struct {
	origin map[*git.File]*git.File
	taken  map[*git.File]bool
}

func (p pairing) pair(from, to *git.File) {
	if !p.taken[from] && !p.taken[to] {
		p.origin[to], p.taken[from], p.taken[to] = from, true, true
	}
}

func (p pairing) pairIdentical(head *git.Tree, deleted, added []*git.File) {
	byContent := map[string][]*git.File{}
	for _, file := range deleted {
		byContent[file.ID] = append(byContent[file.ID], file)
	}
	for _, file := range added {
		if twins := byContent[file.ID]; len(twins) > 0 && head.Size(*file) > 0 {
			p.pair(twins[0], file)
			byContent[file.ID] = twins[1:]
		}
	}
}

// lineCounts is a file as a bag of lines.
type lineCounts struct {
	file   *git.File
	size   int
	counts map[string]int
}

func (p pairing) readUnpaired(tree *git.Tree, files []*git.File) ([]lineCounts, error) {
	var bags []lineCounts
	budget := int64(maxRenameTotalBytes)
	for _, file := range files {
		if p.taken[file] || !file.IsRegular() || tree.Size(*file) > min(budget, maxRenameFileBytes) {
			continue
		}
		content, err := tree.Content(*file)
		if err != nil {
			return nil, err
		}
		budget -= int64(len(content))
		counts := map[string]int{}
		for line := range bytes.Lines(content) {
			line = bytes.TrimRight(line, "\r\n") // new line endings do not make another file
			counts[string(line)]++
		}
		bags = append(bags, lineCounts{file, len(content), counts})
	}
	return bags, nil
}

func (p pairing) pairSimilar(base, head *git.Tree, deleted, added []*git.File) error {
	if len(added) == 0 {
		return nil
	}
	sources, err := p.readUnpaired(base, deleted)
	if err != nil || len(sources) == 0 {
		return err
	}
	targets, err := p.readUnpaired(head, added)
	if err != nil {
		return err
	}
	matches := similarPairs(sources, targets)
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.to.Path, b.to.Path), cmp.Compare(a.from.Path, b.from.Path))
	})
	for _, match := range matches {
		p.pair(match.from, match.to)
	}
	return nil
}

type match struct {
	from, to   *git.File
	similarity float64
}

// similarPairs goes through an index of lines, so that its cost follows the bytes and not the pairs of files.
func similarPairs(sources, targets []lineCounts) []match {
	owners := map[string][]int{}
	for i, source := range sources {
		for line := range source.counts {
			owners[line] = append(owners[line], i)
		}
	}
	var matches []match
	for _, target := range targets {
		sharedBytes := map[int]int{}
		for line, count := range target.counts {
			if len(owners[line]) > maxLineOwners {
				continue
			}
			for _, i := range owners[line] {
				sharedBytes[i] += len(line) * min(count, sources[i].counts[line])
			}
		}
		for i, shared := range sharedBytes {
			similarity := float64(shared) / float64(max(sources[i].size, target.size))
			if similarity >= minSimilarity {
				matches = append(matches, match{sources[i].file, target.file, similarity})
			}
		}
	}
	return matches
}
