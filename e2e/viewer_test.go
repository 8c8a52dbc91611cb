package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"assay/internal/engine/git/gittest"
	"assay/internal/engine/process/processtest"
)

// tillPage has two small things far apart that follow the price, and so do its state and a request.
func tillPage(price string) string {
	return `<!doctype html><title>Till</title><link rel="icon" href="data:,">
<main><h1>Till</h1><p>Price: ` + price + `</p><p style="margin-top: 400px">Due: ` + price + `</p></main>
<script>window.cart = {price: ` + price + `}; fetch("/quote", {method: "POST", body: JSON.stringify(cart)})</script>`
}

// newTill makes a repository with two scenarios of one page, so that each difference is in both.
func newTill(t *testing.T) *gittest.Repo {
	t.Helper()
	const scenario = "state: window.cart\nsteps:\n  - goto: /\n  - snapshot: till\n"
	source := gittest.New(t)
	source.Write(map[string]string{
		".assay/assay.yml": staticPolicy, ".assay/golden/first.yml": scenario, ".assay/golden/second.yml": scenario, "site/index.html": tillPage("103"),
	})
	if out, code := assayIn(t, source, "golden", "write"); code != 0 {
		t.Fatal(out)
	}
	source.Commit("Open the till", nil)
	return source
}

func assayIn(t *testing.T, source *gittest.Repo, args ...string) (output string, code int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = source.Dir
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *session) keys(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		must(s.t, s.page.Keyboard().Press(key))
	}
}

// holds waits until an expression is true in the page. It is asked from outside, since the page's policy forbids eval.
func (s *session) holds(expression string) {
	s.t.Helper()
	processtest.Eventually(s.t, expression, func() bool {
		answer, err := s.page.Evaluate(expression)
		must(s.t, err)
		return answer == true
	})
}

const firstScreenshot = "Screenshot in first · till"

// readsTheTill uses every view and structural diff, by keys alone.
func (s *session) readsTheTill() {
	s.t.Helper()
	s.css(".difference").number(4)
	s.role("article", "second").shows("shown above")
	s.role("table", "App state, before and after").css("tr:has-text('price') td.added").shows("108")
	s.role("table", "Requests, before and after").css("tr:has-text('price') td.removed").shows("103")
	s.role("table", "Accessibility tree, before and after").css("tr.context").shows("main")

	shot := s.role("group", firstScreenshot)
	shot.role("group", "Magnifier").appears()
	shot.role("heading", "Screenshot").click()
	s.keys("j", "j")
	shot.shows("Region 2 of 2")
	s.holds(`(([a, b]) => a.scrollTop > 0 && a.scrollTop === b.scrollTop)(document.querySelectorAll(".pane"))`)
	s.keys("Space", "m")
	shot.role("group", "Magnifier").number(0)

	for _, view := range []struct{ key, button, layer string }{
		{"w", "Swipe", ".divider"}, {"o", "Onion skin", ".before-layer"}, {"d", "Overlay", ".pixels"},
		{"ArrowLeft", "Before", ".before-layer"}, {"b", "Blink", ".flipped .before-layer"},
	} {
		s.keys("s")
		shot.role("img", "Before screenshot").appears()
		shot.css(view.layer + ":visible").number(0)
		s.keys(view.key)
		shot.css("[aria-pressed=true]").shows(view.button)
		shot.css(view.layer + ":visible").appears()
	}
	s.keys("w", "]")
	s.holds(`Math.round(document.querySelector(".before-layer").width.baseVal.value / 1280 * 10) === 6`)
	s.keys("g")
	shot.role("img", "After screenshot").number(2)
	s.keys("g", "ArrowDown", "l")
	s.role("table", "Split diff, before and after").shows("Price: 108")

	// The address brings back the view and the difference.
	_, err := s.page.Reload()
	must(s.t, err)
	shot.css("[aria-pressed=true]").shows("Swipe")
	s.css(".difference:focus").shows("Accessibility tree")
	s.keys("?")
	s.role("dialog", "Keyboard shortcuts").shows("Onion skin")
	s.keys("Escape")
}

func TestAReviewerDecidesEachDifferenceOnce(t *testing.T) {
	t.Parallel()
	source := newTill(t)
	commitOn(source, "topic", "Raise the price", map[string]string{
		"site/index.html": tillPage("108"), "notes/a.txt": "a\n", "notes/b.txt": "b\n", "notes/c.txt": "c\n",
	})
	server := startServer(t, "serve")
	admin := server.addUser("admin")
	admin.post("/repos", object{"name": "shop", "source": source.Dir})
	admin.post("/repos/shop/changes", object{"branch": "topic", "target": "main"})
	admin.audited("shop", 1)

	var invitation struct{ Link string }
	server.command(&invitation, "user", "add", "maintainer", "--role", "maintainer")
	window := newSession(server)
	window.visit(invitation.Link)
	window.fill("Password", "a long sample password")
	window.press("Sign in")
	window.role("link", "Repos").appears()
	window.reviewsByKeysAlone()
	window.keepsFocusWhile(func() {
		server.addUser("reviewer").post(changePage+"/verdicts", object{"revision": 1, "decision": "approve"})
		window.region("Gate").css("li:has-text('approvals') .outcome.good").appears()
	})
	window.visit(changePage)
	window.readsTheTill()

	saved := t.TempDir()
	trace, err := window.page.ExpectDownload(func() error { return window.role("link", "Download the Playwright trace").locator.First().Click() })
	must(t, err)
	must(t, trace.SaveAs(filepath.Join(saved, trace.SuggestedFilename())))
	if zips, _ := filepath.Glob(filepath.Join(saved, "trace-*.zip")); len(zips) != 1 {
		t.Errorf("the trace was saved as %s", trace.SuggestedFilename())
	}

	differences, ticked := window.region("Baseline differences"), window.region("Regenerate baselines").css("input:checked")
	shot := window.role("group", firstScreenshot)
	window.region("Regenerate baselines").fill("Reason", "The new price is intended")
	shot.role("heading", "Screenshot").click()
	window.keys("j", "n")
	shot.shows("Rejected by maintainer")
	window.region("Regenerate baselines").shows("1 difference rejected")
	shot.shows("Region 1 of 2")
	window.keys("u")
	differences.shows("0 of 4 differences decided")
	ticked.number(0)

	window.keys("y", "ArrowDown", "y", "ArrowDown", "y", "ArrowDown", "y")
	differences.shows("4 of 4 differences decided")
	ticked.number(2)
	differences.role("navigation", "Differences").role("img", "Accepted").number(4)
	window.css(".difference:focus").shows("Requests")
	if unmet := admin.audited("shop", 1).unmet(); unmet["golden"] == "" {
		t.Errorf("accepting alone met the golden check: %v", unmet)
	}
	window.press("Regenerate")
	window.region("Regenerations").shows("Pushed")
}

func TestTheReportWorksWithNoServer(t *testing.T) {
	t.Parallel()
	source := newTill(t)
	source.Write(map[string]string{"site/index.html": tillPage("108")})
	if out, code := assayIn(t, source, "golden", "run", "--report", "site"); code != 2 || !strings.Contains(out, "not an earlier report") {
		t.Errorf("a report over the site gave %d: %s", code, out)
	}
	if page, _ := os.ReadFile(filepath.Join(source.Dir, "site", "index.html")); string(page) != tillPage("108") {
		t.Error("the site was overwritten")
	}
	dir := filepath.Join(t.TempDir(), "a report")
	if out, code := assayIn(t, source, "golden", "run", "--report", dir); code != 1 {
		t.Fatalf("got %d: %s", code, out)
	}

	window := newSession(&server{t: t})
	window.visit(fmt.Sprintf("file://%s/index.html", dir))
	window.readsTheTill()
	window.role("button", "Accept").number(0)

	must(t, window.page.EmulateMedia(playwright.PageEmulateMediaOptions{ReducedMotion: playwright.ReducedMotionReduce}))
	must(t, window.page.Clock().Install())
	window.keys("ArrowUp", "b")
	must(t, window.page.Clock().RunFor(700))
	window.css(".flipped").number(0)
	window.keys("b")
	window.css(".flipped").appears()
}
