package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Drift names the requirement that a change has while it touches code which a ratified decision is bound to.
const Drift = "drift"

// DriftState is where one touched binding stands in a change.
type DriftState string

// The states of a touched binding.
const (
	// Uncompared is a binding in an edited file whose code has not been looked at yet.
	Uncompared DriftState = "uncompared"
	// Rebinding is code in an edited file, to which a merged change is about to move a binding.
	Rebinding DriftState = "rebinding"
	Waiting   DriftState = "waiting"
	// Unconfirmed has only an agent's judgement in its favour.
	Unconfirmed DriftState = "unconfirmed"
	Drifted     DriftState = "drifted"
	Cleared     DriftState = "cleared"
)

// TouchedBinding is a binding whose code the newest revision touches, or may.
type TouchedBinding struct {
	Label string
	State DriftState
	// Solo is set when it is cleared by an author, which only solo mode allows.
	Solo bool
}

func drift(touched []TouchedBinding) Requirement {
	const maxNamed = 3
	labels := map[DriftState][]string{}
	for _, binding := range touched {
		labels[binding.State] = append(labels[binding.State], binding.Label)
	}
	var sentences []string
	for _, lack := range []struct {
		state   DriftState
		opening string
	}{{Drifted, "Judged drifted"}, {Waiting, "Waiting for a reviewer's judgement"}, {Unconfirmed, "Waiting for a person to confirm an agent's judgement"}} {
		named := labels[lack.state]
		if len(named) > maxNamed {
			named = append(named[:maxNamed:maxNamed], fmt.Sprintf("%d more", len(named)-maxNamed))
		}
		if len(named) > 0 {
			sentences = append(sentences, fmt.Sprintf("%s: %s.", lack.opening, english.WordSeries(named, "and")))
		}
	}
	switch {
	case len(labels[Rebinding]) > 0:
		return Requirement{Drift, Pending, fmt.Sprintf("A change that was just merged is about to bind %s to a decision.", labels[Rebinding][0])}
	case len(labels[Uncompared]) > 0:
		return Requirement{Drift, Pending, "This revision has not been compared with the code of every decision yet."}
	case len(sentences) > 0:
		return Requirement{Drift, Unmet, strings.Join(sentences, " ")}
	}
	note := ""
	if slices.ContainsFunc(touched, func(binding TouchedBinding) bool { return binding.Solo }) {
		note = soloNote
	}
	return Requirement{Drift, Met, fmt.Sprintf("Every decision whose code this revision touches is judged%s.", note)}
}
