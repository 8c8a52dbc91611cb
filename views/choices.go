package views

import (
	"assay/internal/engine/check/golden"
	"assay/models"
)

// decisions are what reviewers made of a run's differences.
type decisions struct {
	page Page
	// url takes a decision on run. It is empty when this reader can make none.
	url    string
	run    int64
	byHash map[string]*models.DifferenceDecision
}

func (r Review) decisions(page Page) *decisions {
	made := &decisions{page: page, byHash: r.Decisions}
	if r.Evidence != nil && !r.Evidence.underWay() && r.judgeable() && page.Account.Can(models.Reviewer) {
		made.url, made.run = r.url()+"/decisions", r.Evidence.Run.ID
	}
	return made
}

func (d *decisions) choice(hash string) models.Choice {
	if decision := d.byHash[hash]; decision != nil {
		return decision.Decision
	}
	return models.Clear
}

// tally counts decisions. Equal differences count once.
type tally struct{ accepted, rejected, total int }

func (d *decisions) tally(differences []golden.Difference) tally {
	var counts tally
	seen := map[string]bool{}
	for _, difference := range differences {
		if seen[difference.Hash] {
			continue
		}
		seen[difference.Hash] = true
		counts.total++
		switch d.choice(difference.Hash) {
		case models.Accept:
			counts.accepted++
		case models.Reject:
			counts.rejected++
		default:
		}
	}
	return counts
}

func (t tally) allAccepted() bool { return t.total > 0 && t.accepted == t.total }

func firstsOf(groups []*group) []golden.Difference {
	differences := make([]golden.Difference, len(groups))
	for i, g := range groups {
		differences[i] = g.first().Difference
	}
	return differences
}
