package e2e

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"assay/internal/engine/replay"
)

// patience is how many milliseconds a step waits, on a machine that is busy with the other tests.
const patience = 90_000

// chromium serves all sessions. TestMain stops its driver.
var chromium struct {
	once    sync.Once
	driver  *playwright.Playwright
	browser playwright.Browser
	err     error
}

// session is one person's browser window. Any console error or uncaught exception in it fails the test.
type session struct {
	part
	page playwright.Page

	mu       sync.Mutex
	problems []string
	expected []string
}

func newSession(server *server) *session {
	t := server.t
	t.Helper()
	chromium.once.Do(func() { chromium.driver, chromium.browser, chromium.err = replay.Launch(context.Background()) })
	must(t, chromium.err)
	page, err := chromium.browser.NewPage(playwright.BrowserNewPageOptions{BaseURL: &server.url})
	must(t, err)
	page.SetDefaultTimeout(patience)

	s := &session{part: part{t, page.Locator("body")}, page: page}
	page.OnPageError(func(err error) { s.note(err.Error()) })
	page.OnConsole(func(message playwright.ConsoleMessage) {
		if message.Type() == "error" {
			s.note(message.Text() + " at " + message.Location().URL)
		}
	})
	t.Cleanup(s.close)
	return s
}

// signUpAdmin makes the first account, through the link that the server printed.
func signUpAdmin(server *server) *session {
	server.t.Helper()
	window := newSession(server)
	window.visit(server.link)
	window.fill("Name", "admin")
	window.fill("Password", "a long sample password")
	window.press("Sign in")
	window.role("link", "Repos").appears()
	return window
}

func (s *session) note(problem string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.expected, func(text string) bool { return strings.Contains(problem, text) }); i >= 0 {
		s.expected = slices.Delete(s.expected, i, i+1)
	} else {
		s.problems = append(s.problems, problem)
	}
}

func (s *session) close() {
	if s.t.Failed() {
		outline, _ := s.locator.AriaSnapshot()
		s.t.Logf("%s shows:\n%s", s.page.URL(), outline)
	}
	_ = s.page.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, problem := range s.problems {
		s.t.Errorf("console error: %s", problem)
	}
}

func (s *session) visit(url string) {
	s.t.Helper()
	_, err := s.page.Goto(url)
	must(s.t, err)
}

// expectStatus excuses one answer with this status, which Chromium logs as an error.
func (s *session) expectStatus(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expected = append(s.expected, fmt.Sprintf("status of %d", status))
}

// pressRefused presses a button whose form the server has to refuse with this status.
func (s *session) pressRefused(button string, status int) {
	s.t.Helper()
	s.expectStatus(status)
	isPost := func(response playwright.Response) bool { return response.Request().Method() == http.MethodPost }
	event, err := s.page.ExpectEvent("response", func() error { return s.role("button", button).locator.Click() },
		playwright.PageExpectEventOptions{Predicate: isPost})
	must(s.t, err)
	if got := event.(playwright.Response).Status(); got != status {
		s.t.Errorf("%s got %d, want %d", button, got, status)
	}
}

// download follows a link to a file, and saves that in dir.
func (s *session) download(link, dir string) {
	s.t.Helper()
	file, err := s.page.ExpectDownload(func() error { return s.role("link", link).locator.Click() })
	must(s.t, err)
	must(s.t, file.SaveAs(filepath.Join(dir, file.SuggestedFilename())))
}
