package web

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"assay/internal/app"
	"assay/internal/engine/git/gittest"
	"assay/internal/storage/database"
	"assay/internal/workflow/account"
	"assay/internal/workflow/change"
	"assay/internal/workflow/repo"
	"assay/models"
)

// site is a server with an account for each role, and the repo shop with one change. No job is worked, so its run stays queued.
type site struct {
	t      testing.TB
	data   string
	app    *app.App
	server *echo.Echo
	source *gittest.Repo
	log    bytes.Buffer
}

func newSite(t testing.TB) *site {
	t.Helper()
	s := &site{t: t, data: t.TempDir(), source: gittest.New(t)}
	s.source.Commit("Start", map[string]string{"cart.py": "total = 1\n"})
	s.source.Git("switch", "--create", "double")
	s.source.Commit("Double the total", map[string]string{"cart.py": "total = 2\n"})
	s.source.Git("branch", "spare")
	s.source.Git("switch", "main")

	var err error
	s.app, err = app.OpenWith(t.Context(), app.Options{Dir: s.data})
	s.must(err)
	t.Cleanup(func() { _ = s.app.Close() })
	accounts := map[models.Role]*models.Account{}
	options := Options{Logger: s.logger()}
	for _, role := range models.Roles() {
		accounts[role], err = s.app.Accounts.Add(t.Context(), models.Operator(), account.AddInput{Name: string(role), Role: string(role)})
		s.must(err)
		options.SampleSignIns = append(options.SampleSignIns, accounts[role])
	}
	_, err = s.app.Repos.Add(t.Context(), accounts[models.Admin], repo.AddInput{Name: "shop", Source: s.source.Dir})
	s.must(err)
	_, err = s.app.Changes.Open(t.Context(), accounts[models.Author], change.OpenInput{Repo: "shop", Branch: "double"})
	s.must(err)
	s.source.Git("switch", "double")
	s.server = newEcho(s.app, options)
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (s *site) eventCount() int64 {
	count, err := s.app.DB.Read.NewSelect().Model((*models.Event)(nil)).Count(s.t.Context())
	s.must(err)
	return count
}

// keepArtifact makes content evidence of the first run, and returns its hash.
func (s *site) keepArtifact(content string) string {
	ctx := s.t.Context()
	hash, err := s.app.Audits.Blobs.Put(ctx, []byte(content))
	s.must(err)
	s.must(s.app.DB.Write(ctx, func(tx *database.Tx) error { return tx.Insert(ctx, &models.RunArtifact{RunID: 1, Hash: hash}) }))
	return hash
}

// browser keeps a cookie, and sends the CSRF token with its forms.
type browser struct {
	site      *site
	cookies   []*http.Cookie
	csrf      string
	fetchSite string
}

func (s *site) anonymous() *browser { return &browser{site: s, fetchSite: "same-origin"} }

func (s *site) signedIn(role models.Role) *browser {
	b := s.anonymous()
	b.post("/sign-in/sample", "name="+string(role)).expect(http.StatusSeeOther)
	b.csrf = regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(b.get("/settings").body)[1]
	return b
}

type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

func (b *browser) get(path string) reply { return b.send(http.MethodGet, path, "") }

func (b *browser) post(path, form string) reply {
	return b.send(http.MethodPost, path, "csrf="+b.csrf+"&"+form)
}

func (b *browser) send(method, path, form string) reply {
	request := httptest.NewRequestWithContext(b.site.t.Context(), method, path, strings.NewReader(form))
	request.Header.Set("Content-Type", echo.MIMEApplicationForm)
	request.Header.Set("Sec-Fetch-Site", b.fetchSite)
	for _, cookie := range b.cookies {
		request.AddCookie(cookie)
	}
	recorder := httptest.NewRecorder()
	b.site.server.ServeHTTP(recorder, request)
	if cookies := recorder.Result().Cookies(); len(cookies) > 0 {
		b.cookies = cookies
	}
	return reply{b.site.t, recorder.Code, recorder.Header(), recorder.Body.String()}
}

func (r reply) expect(status int, texts ...string) {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("the status is %d, want %d:\n%s", r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%q is not in:\n%s", text, r.body)
		}
	}
}
