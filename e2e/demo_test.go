package e2e

import (
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestTheDemoGetsItsResultsAndEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	server := startServer(t, "demo")
	window := newSession(server)
	pages := newInspector(window)
	pages.inspectEmptyPages(startServer(t, "serve")) // while the demo's changes are audited

	viewer := server.client("viewer")
	for i, want := range []struct {
		branch, status string
		unmet          []string
	}{
		{"split-stock", "pass", []string{"approvals"}},
		{"split-billing", "fail", []string{"approvals", "moves"}},
		{"restyle-buttons", "fail", []string{"approvals", "golden"}},
		{"simplify-refund", "fail", []string{"approvals", "drift", "golden"}},
	} {
		got := viewer.audited("shop", i+1)
		if got.Branch != want.branch || got.Run.Status != want.status || !slices.Equal(slices.Sorted(maps.Keys(got.unmet())), want.unmet) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}

	window.visit(server.link)
	window.press("Sign in")
	differences := window.region("Baseline differences")
	screenshots := differences.css("image-viewer")

	window.visit("/repos/shop/changes/1")
	window.region("Gate").css("li:has-text('moves')").shows("Passed")
	window.visit("/repos/shop/changes/2")
	window.region("Checks").role("group", "moves").shows("can_refund")
	window.visit("/repos/shop/changes/3")
	screenshots.appears()
	window.visit("/repos/shop/changes/4")
	differences.css("td.code.added").shows("-8900")
	screenshots.number(0)

	window.visit("/repos/shop/changes/2")
	window.region("Lessons from earlier attempts").shows("Log why a refund is refused")
	window.visit("/repos/shop/journal")
	attempts := window.region("Attempts")
	attempts.css("li:has-text('Log why')").shows("Failure: refused")
	attempts.css("li:has-text('Ship orders')").shows("Success")
	attempts.css("li:has-text('Never refund'):has-text('1 retry')").shows("Success")

	window.visit("/history/reviews")
	window.region("Blocks by reviewer").shows("reviewer")
	window.visit("/history/flakes")
	window.region("Flaky tests").shows("saves_a_file")
	window.visit("/history/exceptions")
	window.region("Overrides and their reasons").shows("The second reviewer is away")

	for _, role := range []string{"viewer", "author", "reviewer", "maintainer", "admin"} {
		window.press("Sign out")
		window.press("Sign in as " + role)
		window.css("header .account").shows(role)
	}
	pages.inspectFullPages(server)
	pages.requireEveryPageSeen()
}

func TestTheDemoStartsWithNoBrowserAndAgainOnItsData(t *testing.T) {
	t.Parallel()
	server := startServer(t, "demo", "ASSAY_CHROMIUM=no-such-browser")
	reviewer := server.client("reviewer")
	first := reviewer.audited("shop", 1)
	if first.Run.Status != "error" || !strings.Contains(first.unmet()["golden"], "no-such-browser") {
		t.Errorf("got %+v, want golden to say that the browser is missing", first)
	}
	reviewer.post("/repos/shop/changes/1/verdicts", object{"revision": first.Revision, "decision": "approve"})

	server.end(syscall.SIGINT)
	server.start()
	if again := reviewer.audited("shop", 1); again.Head != first.Head || again.unmet()["approvals"] != "" || again.Gate.Satisfied {
		t.Errorf("after a restart got %+v, want the approved %+v", again, first)
	}
}
