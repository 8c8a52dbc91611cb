package attempt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/models"
)

// fromTemplate reflects on the facts alone. It claims nothing that the entry does not hold.
func fromTemplate(entry *models.Attempt) models.Reflection {
	reflection := models.Reflection{Source: models.ByTemplate, WentWell: wentWell(entry), CouldImprove: couldImprove(entry)}
	reflection.NextTime, reflection.Lesson = advice(entry)
	return reflection
}

func wentWell(entry *models.Attempt) string {
	var said, passed []string
	if entry.Outcome == models.AttemptSuccess {
		said = append(said, fmt.Sprintf("It succeeded on try %d.", entry.Retries+1))
	}
	for _, check := range entry.Checks {
		if check.Status == "pass" && check.Name != "" {
			passed = append(passed, check.Name)
		}
	}
	if len(passed) > 0 {
		said = append(said, "It passed "+named(passed)+".")
	}
	if entry.Tests.Passed > 0 {
		said = append(said, counted(entry.Tests.Passed, "test", "tests")+" passed.")
	}
	return cmp.Or(strings.Join(said, " "), "Nothing is recorded as having passed.")
}

func couldImprove(entry *models.Attempt) string {
	var said []string
	if entry.Outcome != models.AttemptSuccess {
		said = append(said, sentence(cmp.Or(cause(entry), "It ended as a "+string(entry.Outcome)+", and no cause is recorded")))
	} else if why := cause(entry); why != "" {
		said = append(said, why)
	}
	for _, check := range entry.Checks {
		if check.Status == "informs" {
			said = append(said, because("The "+quote(check.Name)+" check failed, though it does not gate", ": ", quote(check.Summary)))
			break
		}
	}
	if entry.Retries > 0 {
		said = append(said, "It took "+counted(entry.Retries, "retry", "retries")+".")
	}
	if first := firstSetback(entry); first != "" && !strings.EqualFold(first, cause(entry)) {
		said = append(said, "At first, "+first)
	}
	if entry.Tests.Skipped > 0 {
		said = append(said, counted(entry.Tests.Skipped, "test was", "tests were")+" skipped.")
	}
	if entry.Outcome == models.AttemptSuccess && entry.Tests.Passed == 0 {
		said = append(said, "No passing test is recorded for it.")
	}
	return cmp.Or(strings.Join(said, " "), "Nothing went wrong.")
}

func advice(entry *models.Attempt) (nextTime, lesson string) {
	work, why := "The task “"+quote(entry.Task)+"”", cause(entry)
	if len(entry.Files) > 0 {
		work = "An edit to " + named(entry.Files)
	}
	switch failed := failedCheck(entry); {
	case entry.Outcome == models.AttemptSuccess && (failed.Name != "" || entry.Tests.Failed+len(entry.Tests.Failures) > 0):
		return "Fix what still failed before building on this attempt.", explained(work+" is recorded as a success, but not everything passed", why)
	case entry.Outcome == models.AttemptSuccess && entry.Retries > 0:
		return "Start from this attempt's diff, and rule out the first try's failure early.",
			because(work+" passed after "+counted(entry.Retries, "retry", "retries"), ". At first, ", firstSetback(entry))
	case entry.Outcome == models.AttemptSuccess:
		return "Start from this attempt's diff for a task like it.", because(work+" passed at once", ". The approach: ", quote(entry.Approach))
	case entry.Refused:
		return "Keep within the guards: split the task, or leave what is protected to a maintainer.", explained(work+" was refused by a guard", strings.TrimPrefix(why, "The guards"+afterCheckName))
	case len(entry.Tests.Failures) > 0:
		return "Run " + named(entry.Tests.Failures) + " before and after the edit.", explained(work+" did not pass", why)
	case failed.Name != "":
		return "Run the " + quote(failed.Name) + " check early, and fix what it reports first.", explained(work+" did not pass", why)
	case entry.Outcome == models.AttemptRollback:
		return "Find out why it was given up before trying the same again.", explained(work+" was given up", why)
	case why == "":
		return "Try a smaller step, and note why it fails.", work + " failed."
	default:
		return "Deal with the cause before trying the same again.", explained(work+" failed", why)
	}
}

// cause is the most exact word on what went wrong, or "".
func cause(entry *models.Attempt) string {
	var facts []string
	check := failedCheck(entry)
	if check.Name != "" {
		ending := " check failed"
		if check.Status == "error" {
			ending = " check could not run"
		}
		facts = append(facts, because("The "+quote(check.Name)+ending, ": ", quote(check.Summary)))
	}
	if failures := named(entry.Tests.Failures); failures != "" {
		facts = append(facts, "Failing: "+failures+".")
	} else if entry.Tests.Failed > 0 && check.Name == "" {
		facts = append(facts, counted(entry.Tests.Failed, "test", "tests")+" failed.")
	}
	analysis := retold(entry, "The ", entry.FailureAnalysis)
	if check.Summary != "" && strings.Contains(quote(entry.FailureAnalysis), quote(check.Summary)) {
		return analysis
	}
	if analysis != "" {
		facts = append(facts, analysis)
	}
	return strings.Join(facts, " ")
}

func failedCheck(entry *models.Attempt) models.AttemptCheck {
	for _, check := range entry.Checks {
		if check.Status == "fail" || check.Status == "error" {
			return check
		}
	}
	return models.AttemptCheck{}
}

func firstSetback(entry *models.Attempt) string {
	if len(entry.Tries) == 0 {
		return ""
	}
	return retold(entry, "the ", entry.Tries[0])
}

const afterCheckName = " check did not pass: "

// retold puts a failure into sentences. A check's has the line "name: summary", and then what the check found.
func retold(entry *models.Attempt, article, failure string) string {
	head, found, _ := strings.Cut(strings.TrimSpace(failure), "\n")
	name, summary, _ := strings.Cut(head, ": ")
	summary, found = quote(summary), quote(found)
	switch {
	case head == "":
		return ""
	case summary == "" || !slices.ContainsFunc(entry.Checks, func(check models.AttemptCheck) bool { return check.Name == name }):
		return sentence(quote(failure))
	case found == "" || strings.HasPrefix(found, summary):
		return sentence(article + quote(name) + afterCheckName + cmp.Or(found, summary))
	}
	return sentence(article+quote(name)+afterCheckName+summary) + " It reported “" + found + "”."
}
