package views

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/models"
)

// Evidence is a run with what it has gathered so far.
type Evidence struct {
	Run *models.Run
	URL string
	// Log is the end of the run's log.
	Log string
	// Golden is empty until that check has answered.
	Golden golden.Report
	// Tests are the first results of the tests check.
	Tests models.TestPage
	// Code is where findings link to. It is nil for a run that is not of a change.
	Code *CodeState
}

// maxPageLog is how much of a log's end a page shows. The rest is a link away.
const maxPageLog = 32 << 10

// NewEvidence reads a run whose repo and results are loaded.
func NewEvidence(run *models.Run, log string, code CodeState) (*Evidence, error) {
	evidence := &Evidence{
		Run: run,
		URL: RunURL(models.RunRef{Repo: run.Repo.Name, ID: run.ID}),
		Log: models.Storable(log[max(len(log)-maxPageLog, 0):]),
	}
	if run.ChangeID != 0 {
		code.Change = models.ChangeRef{Repo: run.Repo.Name, Number: run.Change.Number}
		evidence.Code = &code
	}
	var err error
	if result := run.Result("golden"); result != nil {
		evidence.Golden, err = check.DetailOf[golden.Report](result.Result)
	}
	return evidence, err
}

func (e *Evidence) underWay() bool { return e != nil && e.Run.State != models.RunDone }

// version changes whenever what the run's differences show does.
func (e *Evidence) version() string {
	if e == nil {
		return "no run"
	}
	return fmt.Sprint(e.Run.ID, e.underWay(), e.Run.Result("golden") != nil)
}

// viewer shows the run's golden report, which is empty when there is no run.
func (e *Evidence) viewer(layout Layout, made *decisions) viewer {
	if e == nil {
		return viewer{}
	}
	return viewer{
		report:    e.Golden,
		fileURL:   func(hash, _ string) string { return artifactURL(e.URL, hash) },
		text:      func(d golden.Difference) templ.Component { return loading(textDiffURL(e.URL, d, layout), "load") },
		expired:   e.Run.Expiry != nil,
		decisions: made,
	}
}

// unsettled are the scenarios that do not match their baselines.
func (e *Evidence) unsettled() []golden.Scenario {
	return slices.DeleteFunc(slices.Clone(e.Golden.Scenarios), func(s golden.Scenario) bool { return s.Status == golden.Same })
}

// regenerable are the scenarios whose replay could become the baseline.
func (e *Evidence) regenerable() []golden.Scenario {
	return slices.DeleteFunc(e.unsettled(), func(s golden.Scenario) bool { return s.RecordHash == "" })
}

// foldID keeps a fold's name the same from one poll to the next.
func (e *Evidence) foldID(name string) string { return fmt.Sprintf("run-%d-%x", e.Run.ID, name) }

// scenarioOf names the scenario that a finding is about, if that has a card among the differences.
func (e *Evidence) scenarioOf(result check.Result, finding check.Finding) string {
	if result.Name != "golden" || e.Run.Proposed {
		return ""
	}
	for _, scenario := range e.Golden.Scenarios {
		if scenario.Path == finding.Path && needsAttention(scenario) {
			return scenario.Name
		}
	}
	return ""
}

func blockingFirst(run *models.Run) []check.Result {
	results := make([]check.Result, len(run.Results))
	for i, result := range run.Results {
		results[i] = result.Result
	}
	return slices.Concat(partition(results, check.Result.Blocks))
}

// errorsFirst keeps what fails a check from being folded away behind its notes.
func errorsFirst(findings []check.Finding) []check.Finding {
	errors, others := partition(findings, func(finding check.Finding) bool { return finding.Severity == check.SeverityError })
	return append(errors, others...)
}

// placeOf is where a finding points. Code that was deleted has a place only in the base.
func placeOf(finding check.Finding) Place {
	return Place{Path: finding.Path, Line: finding.Line, Old: finding.Rule == "deleted"}
}

func channelName(channel golden.Channel) string {
	switch channel {
	case golden.Accessibility:
		return "Accessibility tree"
	case golden.State:
		return "App state"
	case golden.Trace:
		return "Action trace"
	case golden.PageErrors:
		return "Page errors"
	default:
		return sentence(string(channel))
	}
}

func location(path string, line int) string {
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}

func patchLineClass(line string) string {
	switch {
	case strings.HasPrefix(line, "+"):
		return "added"
	case strings.HasPrefix(line, "-"):
		return "removed"
	default:
		return "muted"
	}
}

func elapsed(duration time.Duration) string {
	if duration < time.Minute {
		return fmt.Sprintf("%.1f s", duration.Seconds())
	}
	return fmt.Sprintf("%d min %d s", duration/time.Minute, duration%time.Minute/time.Second)
}
