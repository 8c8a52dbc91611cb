package views

import (
	"fmt"
	"math"
	"net/url"
	"strings"

	"assay/internal/engine/check"
	"assay/models"
)

// JournalURL is the list of a repo's attempts.
func JournalURL(repo string) string { return RepoURL(repo) + "/journal" }

func attemptURL(repo string, id int64) string { return fmt.Sprintf("%s/%d", JournalURL(repo), id) }

func journalWithURL(repo, filter, value string) string {
	return withQuery(JournalURL(repo), nil, filter, value)
}

// AttemptList is the input of the journal's list.
type AttemptList struct {
	Filter   url.Values
	Attempts []*models.Attempt
	// Note says why a search did without embeddings.
	Note string
	// OlderURL and NewestURL are empty where there is no such page.
	OlderURL, NewestURL string
}

// Searching reports whether the list is of similar attempts, and not of the latest.
func (l AttemptList) Searching() bool { return strings.TrimSpace(l.Filter.Get("q")) != "" }

func outcomeNames() (names []string) {
	for _, outcome := range models.AttemptOutcomes() {
		names = append(names, string(outcome))
	}
	return names
}

func attemptSignal(attempt *models.Attempt) signal {
	switch {
	case attempt.Outcome == models.AttemptSuccess:
		return good("Success")
	case attempt.Outcome == models.AttemptRollback:
		return caution("Rollback")
	case attempt.Refused:
		return bad("Failure: refused")
	default:
		return bad("Failure")
	}
}

func attemptCheckSignal(status string) signal {
	switch check.Status(status) {
	case check.Pass:
		return good("Passed")
	case check.Fail:
		return bad("Failed")
	case check.Skipped:
		return neutral("Skipped")
	case "informs":
		return signal{"Informs only", "info", "neutral"}
	default:
		return broken("Error")
	}
}

func retries(n int) string {
	if n == 1 {
		return "1 retry"
	}
	return fmt.Sprintf("%d retries", n)
}

// successRate is in percent, and NaN with no attempt.
func successRate(counts models.AttemptCounts) float64 {
	if counts.Total == 0 {
		return math.NaN()
	}
	return roundedDown(100 * float64(counts.Successes) / float64(counts.Total))
}

// period is a day of the trend, or several.
type period struct {
	label string
	models.AttemptCounts
}

// mostDailyBars is how many days fit a chart on a phone. A longer trend is drawn by the week.
const mostDailyBars = 45

// periods groups the days so that the last period ends today.
func periods(days []models.DayAttempts) (name string, grouped []period) {
	name, length := "day", 1
	if len(days) > mostDailyBars {
		name, length = "week", 7
	}
	for i, counted := range days {
		if i == 0 || (len(days)-i)%length == 0 {
			grouped = append(grouped, period{label: dayInWords(counted.Day)})
		}
		last := &grouped[len(grouped)-1]
		last.Total += counted.Total
		last.Successes += counted.Successes
		last.Failures += counted.Failures
		last.Rollbacks += counted.Rollbacks
	}
	return name, grouped
}

func attemptTrends(days []models.DayAttempts) (outcomes, rate trend) {
	name, grouped := periods(days)
	var labels []string
	var successes, failures, rollbacks, rates []float64
	var all models.AttemptCounts
	for _, p := range grouped {
		labels, rates = append(labels, p.label), append(rates, successRate(p.AttemptCounts))
		successes, failures, rollbacks = append(successes, float64(p.Successes)), append(failures, float64(p.Failures)), append(rollbacks, float64(p.Rollbacks))
		all.Total, all.Successes = all.Total+p.Total, all.Successes+p.Successes
	}
	summary := fmt.Sprintf("%s in the last %s, of which %d succeeded.", count(all.Total, "attempt"), count(len(days), "day"), all.Successes)
	heading := sentence(name) + " from, in UTC"
	if name == "day" {
		heading = "Day, in UTC"
	}
	outcomes = trend{
		id: "outcomes", title: "Attempts per " + name, summary: summary, period: heading, labels: labels,
		series: []series{{"Success", "good", successes}, {"Failure", "bad", failures}, {"Rollback", "warn", rollbacks}},
	}
	rate = trend{
		id: "rate", title: "Success rate per " + name, summary: summary, period: heading, labels: labels,
		series: []series{{"Success rate", "busy", rates}}, unit: "%", top: 100,
	}
	return outcomes, rate
}
