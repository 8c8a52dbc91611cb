package api

import (
	"context"
	"mime"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"assay/models"
)

// operation is what a route does for whoever holds the token.
type operation[In, Out any] func(ctx context.Context, actor *models.Account, in *In) (Out, error)

type jsonReply[Out any] struct{ Body Out }

// nothing is the input or answer of a route that has none.
type nothing struct{}

// route adds a route that answers 200 with JSON. The pattern is a method and a path.
func route[In, Out any](s *server, pattern, summary string, run operation[In, Out]) {
	register(s, pattern, summary, http.StatusOK, asJSON(run))
}

// creating adds a route that answers 201 with what it made.
func creating[In, Out any](s *server, pattern, summary string, run operation[In, Out]) {
	register(s, pattern, summary, http.StatusCreated, asJSON(run))
}

func asJSON[In, Out any](run operation[In, Out]) operation[In, *jsonReply[Out]] {
	return func(ctx context.Context, actor *models.Account, in *In) (*jsonReply[Out], error) {
		out, err := run(ctx, actor, in)
		return &jsonReply[Out]{Body: out}, err
	}
}

// download is an answer that a browser saves and never displays.
type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func newDownload(name string, content []byte) *download {
	return &download{Type: "application/octet-stream", Disposition: mime.FormatMediaType("attachment", map[string]string{"filename": name}), Body: content}
}

// downloading adds a route that answers with a file.
func downloading[In any](s *server, pattern, summary string, run operation[In, *download]) {
	register(s, pattern, summary, http.StatusOK, run)
}

func register[In, Reply any](s *server, pattern, summary string, status int, run operation[In, *Reply]) {
	method, route, _ := strings.Cut(pattern, " ")
	description := huma.Operation{
		OperationID: huma.GenerateOperationID(method, route, new(Reply)), Method: method, Path: route,
		Summary: summary, DefaultStatus: status, MaxBodyBytes: maxBodySize,
	}
	if limit, large := largeBodies[route]; large {
		description.MaxBodyBytes, description.BodyReadTimeout = limit, largeBodyTimeout
	}
	huma.Register(s.api, description, func(ctx context.Context, in *In) (*Reply, error) {
		actor, _ := ctx.Value(actorKey{}).(*models.Account)
		reply, err := run(ctx, actor, in)
		if err != nil {
			return nil, problem(ctx, err)
		}
		return reply, nil
	})
}

// schemaName puts the package before a type's name, since two workflows may each have an AddInput.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, owner := huma.DefaultSchemaNamer(t, hint), path.Base(t.PkgPath())
	if !strings.HasPrefix(t.PkgPath(), "assay/internal/") || strings.EqualFold(owner, name) {
		return name
	}
	return strings.ToUpper(owner[:1]) + owner[1:] + name
}
