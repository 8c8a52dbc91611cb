package attempt

import (
	"cmp"
	"slices"
)

// shortlistSize is how many entries of each kind of match are weighed in full.
const shortlistSize = 2 * maxLimit

type candidate struct {
	id    int64
	score float64
}

// bestFirst puts the later recorded of two equals first.
func bestFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
}

// shortlist keeps the best of the candidates that it is offered, without sorting them all.
type shortlist struct {
	kept []candidate
	// bar is the worst of a full list.
	bar candidate
}

func (s *shortlist) offer(c candidate) {
	if c.score < s.bar.score || bestFirst(c, s.bar) > 0 {
		return
	}
	if s.kept = append(s.kept, c); len(s.kept) == 2*shortlistSize {
		s.bar = s.sorted()[shortlistSize-1]
	}
}

func (s *shortlist) sorted() []candidate {
	slices.SortFunc(s.kept, bestFirst)
	s.kept = s.kept[:min(len(s.kept), shortlistSize)]
	return s.kept
}
