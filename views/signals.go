package views

import (
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/check/golden"
	"assay/internal/engine/gate"
	"assay/models"
)

// signal is a state as it is shown: a word, an icon and a colour, never the colour alone.
type signal struct{ label, icon, tone string }

func good(label string) signal    { return signal{label, "check", "good"} }
func bad(label string) signal     { return signal{label, "cross", "bad"} }
func broken(label string) signal  { return signal{label, "alert", "bad"} }
func caution(label string) signal { return signal{label, "alert", "warn"} }
func waiting(label string) signal { return signal{label, "clock", "warn"} }
func busy(label string) signal    { return signal{label, "running", "busy"} }
func neutral(label string) signal { return signal{label, "dash", "neutral"} }

var notSetUp = neutral("Not set up")

func runSignal(run *models.Run) signal {
	switch {
	case run == nil:
		return neutral("Not run")
	case run.State == models.RunQueued:
		return signal{"Queued", "clock", "neutral"}
	case run.State == models.RunRunning:
		return busy("Running")
	case run.Status == check.Pass:
		return good("Passed")
	case run.Status == check.Fail:
		return bad("Failed")
	case run.Status == check.Skipped:
		return neutral("Nothing ran")
	case run.Status == models.Cancelled:
		return neutral("Cancelled")
	default:
		return broken("Error")
	}
}

func checkSignal(result check.Result) signal {
	switch {
	case result.Status == check.Error:
		return broken("Error")
	case result.Role == check.NotSetUp:
		return notSetUp
	case result.Role == check.LeftOut:
		return neutral("Not run")
	case result.Status == check.Pass:
		return good("Passed")
	case result.Blocks():
		return bad("Failed")
	case result.Status == check.Skipped:
		return neutral("Skipped")
	default:
		return signal{"Informs only", "info", "neutral"}
	}
}

// findingTone is red only for what stands in the change's way.
func findingTone(result check.Result, finding check.Finding) string {
	switch {
	case finding.Severity == check.SeverityError && result.Blocks():
		return "bad"
	case finding.Severity == check.SeverityWarning:
		return "warn"
	default:
		return "neutral"
	}
}

func requirementSignal(state gate.State) signal {
	switch state {
	case gate.Met:
		return good("Met")
	case gate.Pending:
		return waiting("Pending")
	default:
		return bad("Not met")
	}
}

func gateSignal(g gate.Gate) signal {
	if g.Satisfied {
		return good("Gate satisfied")
	}
	return waiting("Gate not satisfied")
}

func changeSignal(state models.ChangeState) signal {
	switch state {
	case models.ChangeOpen:
		return signal{"Open", "branch", "busy"}
	case models.ChangeMerging:
		return signal{"Merging", "branch", "busy"}
	case models.ChangeMerged:
		return good("Merged")
	default:
		return neutral("Closed")
	}
}

func verdictSignal(verdict *models.Verdict) signal {
	var s signal
	switch verdict.Decision {
	case gate.Approve:
		s = good("Approved")
	case gate.Block:
		s = bad("Blocked")
	case gate.Lift:
		s = neutral("Lifted the block")
	}
	if verdict.Weight != gate.Counts {
		s.label, s.tone = s.label+", "+string(verdict.Weight), "neutral"
	}
	return s
}

// scenarioSignal is for a replay against its baseline.
func scenarioSignal(status golden.Status) signal {
	switch status {
	case golden.Same:
		return good("Same")
	case golden.Differs:
		return bad("Differs")
	case golden.Added:
		return bad("No baseline")
	case golden.Unstable:
		return caution("Unstable")
	case golden.Removed:
		return caution("Removed")
	case golden.Inherited:
		return neutral("Inherited")
	default:
		return broken("Error")
	}
}

// editSignal is for a committed baseline against the merge base's.
func editSignal(status golden.Status) signal {
	switch status {
	case golden.Differs:
		return caution("Rewritten")
	case golden.Added:
		return caution("Added")
	default:
		return scenarioSignal(status)
	}
}

func regenerationSignal(state models.RegenerationState) signal {
	switch state {
	case models.RegenerationQueued:
		return signal{"Queued", "clock", "neutral"}
	case models.RegenerationRunning:
		return busy("Replaying")
	case models.RegenerationPushed:
		return good("Pushed")
	case models.RegenerationOffered:
		return caution("Ready to download")
	default:
		return bad("Refused")
	}
}

// checksSignal is runSignal for a place where the subject is a change, which a passing run does not approve.
func checksSignal(run *models.Run) signal {
	s := runSignal(run)
	s.label = "Checks: " + strings.ToLower(s.label)
	return s
}
