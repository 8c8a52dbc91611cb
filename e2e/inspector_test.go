package e2e

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/mxschmitt/playwright-go"

	"assay/internal/app"
	"assay/web"
)

// notPages are the handlers that answer a GET with a file, a redirect, or a part of a page that the demo does not load.
var notPages = strings.Fields(`BeginSSO FinishSSO DownloadRegeneration ExportRound Findings Log TestLog CompleteAnchor Coverage File`)

// inspector holds each page that it opens to one standard: nothing for axe-core to report in light or dark,
// nothing wider than a phone and, as in any session, no console error.
type inspector struct {
	*session
	// script is axe-core, and the function that calls it.
	script string
	// asked are the paths that the window got, the parts that load later included.
	asked []string
}

func newInspector(window *session) *inspector {
	i := &inspector{session: window}
	for _, file := range []string{"../node_modules/axe-core/axe.min.js", "inspect_page.js"} {
		source, err := os.ReadFile(file)
		if err != nil {
			window.t.Fatalf("%v; run `npm ci` first", err)
		}
		i.script += string(source) + ";\n"
	}
	window.page.OnResponse(func(response playwright.Response) {
		if address, err := url.Parse(response.URL()); err == nil && response.Status() == http.StatusOK {
			window.mu.Lock()
			defer window.mu.Unlock()
			i.asked = append(i.asked, address.Path)
		}
	})
	return i
}

func (i *inspector) open(address string) {
	i.t.Helper()
	i.visit(address)
	i.inspect()
}

// inspect looks at the page as it is now. It changes the colours and the width in place, which is cheaper than loading it again.
func (i *inspector) inspect() {
	i.t.Helper()
	_, err := i.page.Evaluate("() => {" + i.script + "}")
	must(i.t, err)
	look := func(view string, scheme *playwright.ColorScheme, width int) {
		must(i.t, i.page.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: scheme}))
		must(i.t, i.page.SetViewportSize(width, 720))
		if view == "" {
			return
		}
		problems, err := i.page.Evaluate("(view) => inspectPage(view)", view)
		must(i.t, err)
		if problems != "" {
			i.t.Errorf("%s, %s:\n%s", i.page.URL(), view, problems)
		}
	}
	look("light", playwright.ColorSchemeLight, 1280)
	look("dark", playwright.ColorSchemeDark, 1280)
	look("phone", playwright.ColorSchemeDark, 390)
	look("", playwright.ColorSchemeLight, 1280)
}

// requireEveryPageSeen compares what was asked for with the server's own routes. Routes that share a handler count as one.
func (i *inspector) requireEveryPageSeen() {
	i.t.Helper()
	site, isEcho := web.New(&app.App{}, web.Options{}).(*echo.Echo)
	if !isEcho {
		i.t.Fatal("the server does not list its routes")
	}
	handlers := map[string]string{}
	for _, route := range site.Routes() {
		if name, isPage := strings.CutPrefix(route.Name, "assay/handlers.(*Pages)."); isPage && route.Method == http.MethodGet {
			handlers[route.Path] = strings.TrimSuffix(name, "-fm")
		}
	}
	if len(handlers) == 0 {
		i.t.Fatal("no route has a handler of pages")
	}
	seen := slices.Clone(notPages)
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, path := range i.asked {
		matched := site.NewContext(nil, nil)
		site.Router().Find(http.MethodGet, path, matched)
		seen = append(seen, handlers[matched.Path()])
	}
	for pattern, handler := range handlers {
		if !slices.Contains(seen, handler) {
			i.t.Errorf("%s was not inspected: visit it in every_page_test.go, or list %s in notPages", pattern, handler)
		}
	}
}
