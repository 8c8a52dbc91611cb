package ratchet

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"assay/internal/engine/check"
)

// judge holds the head's files against the head's budgets, and those against the base's.
type judge struct {
	in                     *check.Input
	budgets, earlier       map[string]budget
	renamedTo, renamedFrom map[string]string
	findings               []check.Finding
	sizes                  []Size
}

func (j *judge) report(severity check.Severity, rule, path string, line int, format string, args ...any) {
	j.findings = append(j.findings, check.Finding{Rule: rule, Severity: severity, Path: path, Line: line, Message: fmt.Sprintf(format, args...)})
}

// linesBefore is the length of a file in the base, or zero for one that is new.
func (j *judge) linesBefore(path string) (int, error) {
	if j.in.Base == nil {
		return 0, nil
	}
	lines, _, err := countLines(j.in.Base, path)
	return lines, err
}

// listed judges one of the head's entries.
func (j *judge) listed(path string) error {
	entry, former := j.budgets[path], cmp.Or(j.renamedFrom[path], path)
	allowed := entry.Lines.count
	earlier, wasListed := j.earlier[former]
	if wasListed && allowed > earlier.Lines.count {
		j.raised(path, earlier, entry)
	}
	lines, exists, err := countLines(j.in.Head, path)
	if err != nil {
		return err
	}
	if exists {
		j.sizes = append(j.sizes, Size{Path: path, Lines: lines, Budget: allowed})
	}
	before, err := j.linesBefore(former)
	switch {
	case err != nil:
		return err
	case !exists:
		j.report(check.SeverityWarning, "file-gone", BudgetsPath, entry.Lines.line, "There is no file %s. Correct or remove its entry.", path)
	case lines > allowed && lines > before:
		j.report(check.SeverityError, "over-budget", path, allowed+1,
			"%s has %d lines, past its budget of %d. Move code out of it, or raise the budget in .assay/budgets.yml, with a reason.", path, lines, allowed)
	case lines > allowed && wasListed && before > earlier.Lines.count:
		j.report(check.SeverityNote, "inherited", path, allowed+1, "%s has %d lines against a budget of %d, and was already over it.", path, lines, allowed)
	case lines > allowed:
		j.report(check.SeverityWarning, "budget-too-low", BudgetsPath, entry.Lines.line, "The new budget of %s, %d, is below its %d lines.", path, allowed, lines)
	case lines < allowed && (j.in.Base == nil || lines != before):
		j.report(check.SeverityNote, "can-tighten", BudgetsPath, entry.Lines.line,
			"%s has %d lines, so its budget of %d can come down. `assay ratchet write` lowers it.", path, lines, allowed)
	}
	return nil
}

func (j *judge) raised(path string, earlier, entry budget) {
	raise := fmt.Sprintf("The budget of %s rises from %d to %d", path, earlier.Lines.count, entry.Lines.count)
	switch reason := wordsOf(entry.Reason); {
	case j.in.Policy.Ratchet.ForbidRaises:
		j.report(check.SeverityError, "raise-forbidden", BudgetsPath, entry.Lines.line, "%s, and the policy forbids raises. Move code out of the file.", raise)
	case reason == "" || reason == wordsOf(earlier.Reason):
		j.report(check.SeverityError, "raise-without-reason", BudgetsPath, entry.Lines.line, "%s with no new reason. Give one under `reason`.", raise)
	default:
		j.report(check.SeverityWarning, "budget-raised", BudgetsPath, entry.Lines.line, "%s: %s", raise, entry.Reason)
	}
}

// wordsOf drops case, spacing and punctuation, none of which makes a reason new.
func wordsOf(reason string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(reason), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// dropped judges one of the base's entries, whose file may have been renamed.
func (j *judge) dropped(former string) error {
	path := cmp.Or(j.renamedTo[former], former)
	if _, listed := j.budgets[path]; listed {
		return nil
	}
	lines, exists, err := countLines(j.in.Head, path)
	switch allowed := j.earlier[former].Lines.count; {
	case err != nil || !exists:
		return err
	case path == former:
		j.report(check.SeverityError, "budget-dropped", BudgetsPath, 0, "The entry of %s is gone, and the file is not. Put it back.", path)
	case lines > allowed:
		j.report(check.SeverityError, "budget-dropped", path, 0, "%s is now %s, with %d lines and no budget. Rename its entry too.", former, path, lines)
	default:
		j.report(check.SeverityWarning, "budget-left-behind", path, 0, "%s is now %s, which has no budget. Rename its entry too.", former, path)
	}
	return nil
}
