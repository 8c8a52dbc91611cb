package views

import (
	"context"
	"time"
)

type clockKey struct{}

// WithNow sets the moment that a page counts its ages and periods from.
func WithNow(ctx context.Context, moment time.Time) context.Context {
	return context.WithValue(ctx, clockKey{}, moment)
}

// now is the machine's time for a view that is drawn outside a request.
func now(ctx context.Context) time.Time {
	if moment, set := ctx.Value(clockKey{}).(time.Time); set {
		return moment
	}
	return time.Now()
}
