// Package api serves the operations as JSON under /api/v1, and describes them with OpenAPI.
package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"assay/internal/app"
	"assay/internal/workflow/account"
	"assay/internal/workflow/decision"
	"assay/models"
)

// Prefix is where the routes live. Its openapi.json needs no token.
const Prefix = "/api/v1"

type server struct {
	*app.App
	api huma.API
}

// Mount adds the API's routes. They know bearer tokens and signatures only, never cookies, so they need no CSRF check.
func Mount(e *echo.Echo, installation *app.App) {
	config := huma.DefaultConfig("Assay", "1")
	config.Servers = []*huma.Server{{URL: Prefix}}
	config.DocsPath = "" // that page loads a script from elsewhere
	config.SchemasPath, config.CreateHooks = "", nil
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token":     {Type: "http", Scheme: "bearer"},
		"signature": {Type: "apiKey", In: "header", Name: "Authorization", Description: "An Ed25519 signature; see docs/reference/api.md"},
	}
	config.Security = []map[string][]string{{"token": {}}, {"signature": {}}}
	config.Transformers = append(config.Transformers, explainBadInput)

	s := &server{App: installation, api: humaecho.NewV4WithGroup(e, e.Group(Prefix), config)}
	s.api.UseMiddleware(s.authenticate, oneStatusForBadInput)
	s.accountRoutes()
	s.keyRoutes()
	s.upkeepRoutes()
	s.repoRoutes()
	s.memberRoutes()
	s.changeRoutes()
	s.snapshotRoutes()
	s.reportRoutes()
	s.rulingRoutes()
	s.findingRoutes()
	s.diffRoutes()
	s.codeRoutes()
	s.deltaRoutes()
	s.runRoutes()
	s.trendRoutes()
	s.testRoutes()
	s.uploadRoutes()
	s.uploadTokenRoutes()
	s.probeRoutes()
	s.reviewerRoutes()
	s.baselineRoutes()
	s.targetBaselineRoutes()
	s.mergeRoutes()
	s.forgeRoutes()
	s.issueRoutes()
	s.attemptRoutes()
	s.driftRoutes()
	s.decisionRoutes()
	s.bindingRoutes()
	s.decisionSearchRoutes()
}

type actorKey struct{}

// authenticate comes before the body is read, so that a stranger learns nothing of what would be valid.
func (s *server) authenticate(ctx huma.Context, next func(huma.Context)) {
	wanted := ctx.Operation()
	if wanted.BodyReadTimeout > 0 { // a signed body is read here, before the library sets this
		_ = ctx.SetReadDeadline(time.Now().Add(wanted.BodyReadTimeout))
	}
	actor, err := s.Accounts.ByRequest(humaecho.UnwrapV4(ctx).Request(), wanted.MaxBodyBytes)
	if err != nil {
		if uploader, err := s.Accounts.ByUploadToken(ctx.Context(), account.BearerToken(ctx.Header("Authorization"))); err == nil {
			s.asUploader(ctx, uploader, next)
			return
		}
		refusal := problem(ctx.Context(), err)
		ctx.SetHeader("WWW-Authenticate", "Bearer")
		_ = huma.WriteErr(s.api, ctx, refusal.GetStatus(), refusal.Error())
		return
	}
	next(huma.WithValue(ctx, actorKey{}, actor))
}

// problem gives a refusal its status, and keeps the text of any other error for the log.
func problem(ctx context.Context, err error) huma.StatusError {
	if stale, is := errors.AsType[*decision.StaleError](err); is {
		return newStaleJudgement(stale)
	}
	if clash, is := errors.AsType[*models.IssueClashError](err); is {
		return newIssueClash(clash)
	}
	status, message := models.Explain(err)
	if status >= http.StatusInternalServerError && ctx.Err() == nil {
		slog.ErrorContext(ctx, "API request failed", "error", err)
	}
	return huma.NewError(status, message)
}
