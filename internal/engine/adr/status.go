package adr

import (
	"cmp"
	"fmt"
	"strings"

	"assay/internal/engine/pattern"
)

// Status is where a record stands.
type Status string

// The statuses. A record that states none is Proposed.
const (
	Proposed Status = "proposed"
	Accepted Status = "accepted"
	// Superseded also stands for a record that is deprecated with nothing in its place.
	Superseded Status = "superseded"
	Rejected   Status = "rejected"
)

var (
	struckOut    = pattern.Lazy(`~~.*?~~`)
	firstWords   = pattern.Lazy(`^[^\pL]*(?:(?:in|under|pending) )?(\pL+)`)
	supersededBy = pattern.Lazy(`(?:super[sc]eded|replaced) by\b\D*0*(\d+)?`)
	supersedes   = pattern.Lazy(`(?m)(?:^|[.,;(] *)[^\pL\n]*(?:super[sc]edes|replaces)\b[^\d\n]*0*(\d+)`)
	firstNumber  = pattern.Lazy(`0*(\d+)`)
)

func statusOf(word string) Status {
	switch word {
	case "accepted", "approved", "adopted", "active", "decided", "implemented", "final", "done", "agreed", "amended":
		return Accepted
	case "proposed", "proposal", "draft", "pending", "review", "discussion", "open", "progress", "deferred", "wip":
		return Proposed
	case "superseded", "superceded", "replaced", "deprecated", "obsolete", "retired":
		return Superseded
	case "rejected", "declined", "withdrawn", "abandoned":
		return Rejected
	default:
		return ""
	}
}

func (r *Record) readStatus(s *section, front map[string]string) error {
	written := cmp.Or(s.part("status"), front["status"])
	stated := strings.ToLower(struckOut.ReplaceAllString(written, ""))
	// Teams add a line as the status moves on, so the last one counts.
	for line := range strings.Lines(stated) {
		if match := firstWords.FindStringSubmatch(line); match != nil {
			r.Status = cmp.Or(statusOf(match[1]), r.Status)
		}
	}
	if match := supersededBy.FindStringSubmatch(stated); match != nil && !strings.Contains(stated, "part") {
		r.Status, r.SupersededBy = Superseded, match[1]
	}
	if match := firstNumber.FindStringSubmatch(cmp.Or(s.part("superseded by"), front["superseded by"])); match != nil {
		r.Status, r.SupersededBy = Superseded, match[1]
	}
	if match := supersedes.FindStringSubmatch(stated); match != nil {
		r.Supersedes = match[1]
	} else if match := firstNumber.FindStringSubmatch(cmp.Or(s.part("supersedes"), front["supersedes"])); match != nil {
		r.Supersedes = match[1]
	}
	if r.Status == "" && written != "" {
		return fmt.Errorf("its status, %.60q, is not proposed, accepted, rejected, deprecated or superseded", written)
	}
	r.Status = cmp.Or(r.Status, Proposed)
	return nil
}
