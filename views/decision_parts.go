package views

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/codediff"
	"assay/models"
)

// DecisionsURL is the list of a repo's decisions.
func DecisionsURL(repo string) string { return RepoURL(repo) + "/decisions" }

// DecisionURL is the page of a decision.
func DecisionURL(repo string, id int64) string { return fmt.Sprintf("%s/%d", DecisionsURL(repo), id) }

func decisionSignal(status models.DecisionStatus) signal {
	switch status {
	case models.DecisionReflected:
		return good("Reflected")
	case models.DecisionDrifted:
		return bad("Drifted")
	case models.DecisionPending:
		return waiting("Pending")
	case models.DecisionGap:
		return caution("Gap")
	case models.DecisionProposal:
		return signal{"Proposal", "info", "busy"}
	case models.DecisionUngrounded:
		return neutral("Ungrounded")
	default:
		return neutral("Superseded")
	}
}

func bindingSignal(b *models.Binding) signal {
	switch {
	case b.State == models.BindingTombstoned:
		return neutral("Not relevant")
	case b.Disappeared:
		return caution("Disappeared")
	case b.Verdict == models.Compliant:
		return good("Compliant")
	case b.Verdict == models.Drifted:
		return bad("Drifted")
	default:
		return waiting("Not judged")
	}
}

func headline(text string) string {
	first, _ := models.Headline(text)
	return first
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

// DecisionListing is the input of the list of decisions.
type DecisionListing struct {
	Decisions []*models.Decision
	// Counts covers the whole repo, and is nil for a search.
	Counts              map[models.DecisionStatus]int
	Query, Status       string
	Sync                *models.SyncMetrics
	NewestURL, OlderURL string
}

func (l DecisionListing) url(repo string, status models.DecisionStatus) string {
	return withQuery(DecisionsURL(repo), nil, "q", l.Query, "status", string(status))
}

// DecisionDetail is the input of a decision's page.
type DecisionDetail struct {
	*models.Decision
	// Code has each live binding and each candidate of an open rebind, by id.
	Code   map[int64]*models.Comparison
	Events []*models.DecisionEvent
}

// DecisionForm names the form for an action on a decision's page. The binding may be 0.
func DecisionForm(action string, binding int64) string { return fmt.Sprintf("%s-%d", action, binding) }

// showsRefusal reports whether the refused form is one that is still on the page, and has room for the reason.
func (d DecisionDetail) showsRefusal(page Page) bool {
	if d.SupersededBy != 0 {
		return false
	}
	for id := range d.Code {
		if page.Form.Name == DecisionForm("judge", id) {
			return true
		}
	}
	return page.Form.Name == DecisionForm("bind", 0)
}

// takesBinding is false while a binding dangles, since the way forward is then a rebind.
func (d DecisionDetail) takesBinding() bool {
	return !slices.ContainsFunc(d.Bindings, func(b *models.Binding) bool { return b.State == models.BindingLive && b.Disappeared })
}

// comparedLines numbers the lines of both sides as their files do. When there is only one text to read, single is set and no line is marked.
func comparedLines(c *models.Comparison) (diff codediff.Diff, single bool) {
	before, after := c.Before, c.After
	if single = before.Missing || after.Missing || before.Code == after.Code; single {
		if after.Missing {
			after = before
		}
		before = models.BoundCode{}
	}
	diff = boundDiff(c.Binding.Path, before, after)
	if single {
		for _, hunk := range diff.Hunks {
			for i := range hunk.Lines {
				hunk.Lines[i].Kind = codediff.Kept
			}
		}
	}
	return diff, single
}

// boundDiff shows every line of both sides, numbered as in their files.
func boundDiff(path string, before, after models.BoundCode) codediff.Diff {
	terminated := func(code string) string {
		if code == "" || strings.HasSuffix(code, "\n") {
			return code
		}
		return code + "\n"
	}
	diff := codediff.Texts(path, terminated(before.Code), terminated(after.Code), codediff.Whole)
	for _, hunk := range diff.Hunks {
		for i := range hunk.Lines {
			line := &hunk.Lines[i]
			if line.Old > 0 {
				line.Old += max(before.Line-1, 0)
			}
			if line.New > 0 {
				line.New += max(after.Line-1, 0)
			}
		}
	}
	return diff
}

func importSignal(outcome models.ImportOutcome) signal {
	switch outcome {
	case models.ImportAdded:
		return good("Added")
	case models.ImportKnown:
		return neutral("Already here")
	case models.ImportSkipped:
		return neutral("Skipped")
	default:
		return bad("Not read")
	}
}
