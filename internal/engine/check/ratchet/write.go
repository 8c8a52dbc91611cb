package ratchet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/engine/repomap"
	"assay/internal/engine/syntax/languages"
)

// Edit is a budget that Write added or lowered.
type Edit struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
	// Was is zero for a new entry.
	Was int `json:"was,omitempty"`
}

// Write gives the budgets file with each budget lowered to its file's length, and so many of the largest unlisted
// source files added. It never raises one, and keeps comments and reasons. It adds no tests, which ought to grow.
func Write(tree *git.Tree, add int) (content []byte, edits []Edit, err error) {
	budgets, err := readBudgets(tree)
	if err != nil {
		return nil, nil, err
	}
	if content, err = tree.Read(BudgetsPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if content, err = policy.Text(content); err != nil {
		return nil, nil, err
	}
	text, edits, err := tighten(tree, string(content), budgets)
	if err != nil {
		return nil, nil, err
	}
	added, err := largest(tree, budgets, add)
	if err != nil {
		return nil, nil, err
	}
	text = appendEntries(text, added)
	edits = append(edits, added...)

	written, err := parseBudgets([]byte(text), tree)
	if err != nil || slices.ContainsFunc(edits, func(edit Edit) bool { return written[edit.Path].Lines.count != edit.Lines }) {
		return nil, nil, fmt.Errorf("%s is laid out in a way that cannot be edited in place; write one entry to a line", BudgetsPath)
	}
	return []byte(text), edits, nil
}

func tighten(tree *git.Tree, text string, budgets map[string]budget) (string, []Edit, error) {
	edits, lines := []Edit{}, strings.SplitAfter(text, "\n")
	for _, path := range sortedPaths(budgets) {
		allowed := budgets[path].Lines
		length, exists, err := countLines(tree, path)
		if err != nil {
			return "", nil, err
		}
		if !exists || length >= allowed.count {
			continue
		}
		line := []rune(lines[allowed.line-1])
		column := min(allowed.column-1, len(line))
		lines[allowed.line-1] = string(line[:column]) + strings.Replace(string(line[column:]), allowed.written, strconv.Itoa(length), 1)
		edits = append(edits, Edit{Path: path, Lines: length, Was: allowed.count})
	}
	return strings.Join(lines, ""), edits, nil
}

func largest(tree *git.Tree, listed map[string]budget, count int) ([]Edit, error) {
	var files []Edit
	for _, file := range tree.Files() {
		if _, known := listed[file.Path]; known || count == 0 || !file.IsRegular() || languages.For(file.Path) == nil || repomap.IsTestPath(file.Path) {
			continue
		}
		if generated, err := languages.Generated(tree, file.Path); err != nil {
			return nil, err
		} else if generated {
			continue
		}
		lines, _, err := countLines(tree, file.Path)
		if err != nil {
			return nil, err
		}
		files = append(files, Edit{Path: file.Path, Lines: lines})
	}
	slices.SortStableFunc(files, func(a, b Edit) int { return b.Lines - a.Lines })
	files = files[:min(count, len(files))]
	slices.SortFunc(files, func(a, b Edit) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

func appendEntries(text string, entries []Edit) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var added strings.Builder
	if len(entries) > 0 && text != "" && !strings.HasSuffix(text, "\n") {
		added.WriteString(newline)
	}
	for _, entry := range entries {
		fmt.Fprintf(&added, "%s:%s  lines: %d%s", policy.Quote(entry.Path), newline, entry.Lines, newline)
	}
	return text + added.String()
}
