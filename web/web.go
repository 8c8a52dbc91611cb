// Package web is the HTTP server: its routes, the guards in front of them, and its error pages.
package web

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"assay/handlers"
	"assay/handlers/api"
	"assay/handlers/mcp"
	"assay/internal/app"
	"assay/models"
	"assay/static"
)

// maxBody is the largest request, in bytes. It has room for the longest text that a form takes, percent-encoded.
const maxBody = 2 << 20

// Options are the settings of a server.
type Options struct {
	// PublicURL is where people reach it. With https, its cookies are sent over https only.
	PublicURL string
	// Logger defaults to slog's.
	Logger *slog.Logger
	// SampleSignIns are accounts that anyone may sign in as, with no password. They are for the demo.
	SampleSignIns []*models.Account
	// LoopbackOnly refuses a request that names any other host.
	LoopbackOnly bool
	// TrustedProxies may name the client in X-Forwarded-For.
	TrustedProxies []*net.IPNet
	// Stopping is closed when the server is about to stop.
	Stopping <-chan struct{}
	// Drain is how long it goes on serving after that.
	Drain time.Duration
}

// New makes the handler for the pages, the API and MCP.
func New(application *app.App, options Options) http.Handler { return newEcho(application, options) }

func newEcho(application *app.App, options Options) *echo.Echo {
	logger := cmp.Or(options.Logger, slog.Default())
	e := echo.New()
	e.IPExtractor = clientAddress(options.TrustedProxies)
	e.HTTPErrorHandler = errorPages(logger)
	monitor := newMetrics()
	e.Use(monitor.count, logRequests(logger), secureHeaders, recoverPanics(), readClock(application))
	e.Use(middleware.BodyLimitWithConfig(middleware.BodyLimitConfig{Limit: strconv.Itoa(maxBody), Skipper: api.LimitsOwnBody}))
	if options.LoopbackOnly {
		e.Use(loopbackOnly)
	}

	e.GET("/healthz", alive)
	e.GET("/readyz", ready(application.Upkeep, options.Stopping, logger))
	e.GET("/metrics", monitor.serve(application))
	e.GET(static.Prefix+"*", echo.WrapHandler(static.Handler()))
	api.Mount(e, application)
	api.MountWebhook(e, application)
	mcp.Mount(e, application)
	mountPages(e, &handlers.Pages{App: application, PublicURL: strings.TrimSuffix(options.PublicURL, "/"), SampleSignIns: options.SampleSignIns})
	return e
}

func recoverPanics() echo.MiddlewareFunc {
	return middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc:    func(_ echo.Context, err error, stack []byte) error { return fmt.Errorf("panic: %w\n%s", err, stack) },
	})
}
