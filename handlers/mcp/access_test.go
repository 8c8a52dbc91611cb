package mcp_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "assay/internal/app/apptest"
	"assay/internal/workflow/account"
	"assay/models"
)

// access is the least role that a tool needs, and arguments that it accepts.
type access struct {
	role      models.Role
	arguments string
}

func toolTable() map[string]access {
	const first, binding = `{"number": 1}`, `{"id": 1, "binding": 1}`
	const token = `{"content_hash": "", "commit": "", "path": "", "binding_version": 1, "tombstone_id": 0}`
	return map[string]access{
		"list_repos": {models.Viewer, `{}`},
		"sync_repo":  {models.Author, `{}`},

		"list_issues":          {models.Viewer, `{}`},
		"get_issue":            {models.Viewer, first},
		"create_issue":         {models.Author, `{"title": "a"}`},
		"edit_issue":           {models.Author, `{"number": 1, "version": 1, "title": "b"}`},
		"create_issue_comment": {models.Author, `{"number": 1, "body": "a"}`},
		"close_issue":          {models.Author, first},
		"reopen_issue":         {models.Author, first},

		"list_changes":     {models.Viewer, `{}`},
		"get_change":       {models.Viewer, first},
		"open_change":      {models.Author, `{"branch": "work"}`},
		"merge_change":     {models.Author, `{"number": 1, "revision": 1}`},
		"get_change_diff":  {models.Viewer, first},
		"get_change_file":  {models.Viewer, `{"number": 1, "path": "a.txt"}`},
		"get_run":          {models.Viewer, `{"run": 1}`},
		"get_run_log":      {models.Viewer, `{"run": 1}`},
		"get_check_detail": {models.Viewer, `{"run": 1, "check": "tests"}`},

		"list_verdicts":  {models.Viewer, first},
		"submit_verdict": {models.Reviewer, `{"number": 1, "revision": 1, "decision": "block"}`},
		"list_findings":  {models.Viewer, first},
		"add_finding":    {models.Reviewer, `{"number": 1, "revision": 1, "severity": "P2", "title": "a"}`},
		"act_on_finding": {models.Author, `{"number": 1, "finding": 1, "action": "comment", "body": "a"}`},

		"search_decisions":    {models.Viewer, `{"q": "a"}`},
		"preflight_decisions": {models.Viewer, `{"subject": "cart.py"}`},
		"get_decision":        {models.Viewer, `{"id": 1}`},
		"add_decision":        {models.Author, `{"text": "a"}`},
		"ratify_decision":     {models.Reviewer, `{"id": 1}`},
		"bind_decision":       {models.Author, `{"id": 1, "anchor": "cart.py"}`},
		"compare_binding":     {models.Viewer, binding},
		"judge_binding":       {models.Reviewer, `{"id": 1, "binding": 1, "verdict": "compliant", "token": ` + token + `}`},
		"rebind_decision":     {models.Author, binding},
		"abandon_rebind":      {models.Author, `{"id": 1, "rebind": 1}`},
		"list_drift":          {models.Viewer, first},
		"compare_drift":       {models.Viewer, `{"number": 1, "binding": 1}`},
		"judge_drift":         {models.Reviewer, `{"number": 1, "binding": 1, "verdict": "drifted", "token": {"content_hash": "a"}}`},

		"get_repo_summary":    {models.Viewer, `{}`},
		"find_relevant_files": {models.Viewer, `{"task": "total"}`},
		"search_symbols":      {models.Viewer, `{"q": "total"}`},
		"get_impact":          {models.Viewer, `{"anchor": "cart.py"}`},

		"search_attempts":     {models.Viewer, `{"q": "total"}`},
		"list_attempts":       {models.Viewer, `{}`},
		"get_attempt":         {models.Viewer, `{"id": 1}`},
		"get_journal_stats":   {models.Viewer, `{}`},
		"list_change_lessons": {models.Viewer, first},
		"record_attempt":      {models.Author, `{"key": "a", "task": "a", "outcome": "success"}`},
	}
}

// TestEveryToolAsksForItsRole fails for a tool that the table or the manual does not list.
func TestEveryToolAsksForItsRole(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.Open("work", map[string]string{"a.txt": "a"})
	table, manual := toolTable(), string(Must(os.ReadFile("../../docs/reference/mcp.md"))(t))
	events := func() int64 { return Must(c.DB.Read.NewSelect().Model((*models.Event)(nil)).Count(t.Context()))(t) }
	for _, tool := range Must(c.open[models.Viewer].ListTools(t.Context(), nil))(t).Tools {
		row, listed := table[tool.Name]
		if !listed || !strings.Contains(manual, "`"+tool.Name+"`") {
			t.Errorf("%s is not in the table, or not in the manual", tool.Name)
			continue
		}
		delete(table, tool.Name)
		if reads := tool.Annotations != nil && tool.Annotations.ReadOnlyHint; reads != (row.role == models.Viewer) {
			t.Errorf("%s needs the role %s, and its read-only hint is %t", tool.Name, row.role, reads)
		}
		before, least := events(), slices.Index(models.Roles(), row.role)
		if status := c.statusFor("", tool.Name, row.arguments); status != http.StatusUnauthorized {
			t.Errorf("%s with no token gives %d", tool.Name, status)
		}
		for _, lesser := range models.Roles()[:least] {
			c.refused(lesser, tool.Name, row.arguments, string(row.role), "an account that may")
		}
		if events() != before {
			t.Errorf("a refused %s changed something", tool.Name)
		}
		for _, role := range models.Roles()[least:] {
			text, _ := c.send(role, tool.Name, row.arguments)
			if slices.ContainsFunc([]string{"an account that may", "are not valid", "could not do"}, func(words string) bool { return strings.Contains(text, words) }) {
				t.Errorf("%s as %s: %s", tool.Name, role, text)
			}
		}
	}
	if len(table) > 0 {
		t.Errorf("not offered: %v", table)
	}
}

func TestAnAccountThatIsRetiredLosesItsOpenConnection(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	if status := c.statusFor(c.tokens[models.Author], "list_repos", `{}`); status != http.StatusOK {
		t.Fatalf("a good token gives %d", status)
	}
	Must(c.Accounts.Update(t.Context(), c.Admin, account.UpdateInput{Name: "author", Role: "author", Retired: true}))(t)
	if _, err := c.open[models.Author].CallTool(t.Context(), &sdk.CallToolParams{Name: "list_repos"}); err == nil {
		t.Error("a retired account can still call")
	}
}
