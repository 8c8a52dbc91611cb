package review

import (
	"strings"
	"unicode"

	"assay/internal/engine/reviewtext"
	"assay/models"
)

// Effect is what storing a report does about one of its findings.
type Effect string

// The effects of a report.
const (
	Raises   Effect = "raises"
	Confirms Effect = "confirms"
	Reopens  Effect = "reopens"
	Leaves   Effect = "leaves"
)

// PlannedFinding is a report's finding, set against those that the change has.
type PlannedFinding struct {
	reviewtext.Finding
	Effect Effect `json:"effect" doc:"raises, confirms, reopens or leaves"`
	Known  string `json:"known,omitempty" doc:"The label of the change's finding that it speaks of"`

	number int
}

func (p PlannedFinding) action() models.FindingAction {
	return map[Effect]models.FindingAction{Confirms: models.ConfirmFixed, Reopens: models.ReopenFinding}[p.Effect]
}

func (p PlannedFinding) input() FindingInput {
	return FindingInput{Severity: p.Severity, Blocking: &p.Blocking, Title: p.Title, Body: p.Body, Path: p.Path, Line: p.Line, EndLine: p.EndLine}
}

// planFindings leaves a waived finding as it is, so that a reviewer cannot post it again in every round.
func planFindings(on *models.Change, actor *models.Account, reported []reviewtext.Finding, known []*models.Finding) []PlannedFinding {
	byLabel, byTitle := map[string]*models.Finding{}, map[string][]*models.Finding{}
	for _, finding := range known {
		title := strings.ToLower(finding.Title)
		byLabel[finding.Label()], byTitle[title] = finding, append(byTitle[title], finding)
	}
	plan, taken := make([]PlannedFinding, len(reported)), map[*models.Finding]bool{}
	for i, finding := range reported {
		finding.Title, finding.Body = storableTitle(finding.Title), models.Storable(finding.Body)
		same := sameFinding(finding, byLabel[finding.ID], byTitle[strings.ToLower(finding.Title)])
		plan[i] = PlannedFinding{Finding: finding, Effect: Leaves}
		if same == nil || taken[same] {
			if finding.Status == reviewtext.Open {
				plan[i].Effect = Raises
			}
			continue
		}
		taken[same], plan[i].Known, plan[i].number = true, same.Label(), same.Number
		switch {
		case finding.Status == reviewtext.Fixed && MayAct(on, same, actor, models.ConfirmFixed) == nil:
			plan[i].Effect = Confirms
		case finding.Status == reviewtext.Fixed, same.Status == models.FindingWaived:
		case finding.Blocking && !same.Blocking:
			plan[i].Effect = Raises
		case MayAct(on, same, actor, models.ReopenFinding) == nil:
			plan[i].Effect = Reopens
		}
	}
	return plan
}

// sameFinding does not go by a label alone when the titles disagree, since a reviewer may number findings afresh.
func sameFinding(reported reviewtext.Finding, labelled *models.Finding, titled []*models.Finding) (same *models.Finding) {
	if labelled != nil && (reported.Title == reported.ID || mostlyShared(reported.Title, labelled.Title)) {
		return labelled
	}
	for _, finding := range titled {
		if reported.Path == "" && len(titled) == 1 || reported.Path == finding.Path {
			same = finding
		}
	}
	return same
}

// mostlyShared reports whether over half of the words of each title are in the other.
func mostlyShared(a, b string) bool {
	words := func(title string) map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			set[word] = true
		}
		return set
	}
	first, second, shared := words(a), words(b), 0
	for word := range first {
		if second[word] {
			shared++
		}
	}
	return 2*shared > max(len(first), len(second))
}

// storableTitle shortens a title to one line. The report itself keeps the rest.
func storableTitle(title string) string {
	title = strings.Join(strings.FieldsFunc(title, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	return strings.TrimSpace(models.Truncate(title, models.MaxLine))
}
