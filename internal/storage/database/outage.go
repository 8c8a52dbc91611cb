package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Interrupted reports whether an error comes from a lost connection to a server, so that the same work may succeed later.
func Interrupted(err error) bool {
	if refusal, answered := errors.AsType[*pgconn.PgError](err); answered {
		// Connection exceptions, and a server that is stopping or starting.
		return strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "57P0")
	}
	_, network := errors.AsType[*net.OpError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || pgconn.SafeToRetry(err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF)
}

// outageTries is how often, a second apart, a step of starting is tried on PostgreSQL.
const outageTries = 30

// ThroughOutage runs a step that a process cannot start without, and outlasts a restart of PostgreSQL.
func (db *DB) ThroughOutage(ctx context.Context, step func() error) error {
	for try := 1; ; try++ {
		err := step()
		if !db.IsPostgres() || !Interrupted(err) && !errors.Is(err, context.DeadlineExceeded) || try == outageTries {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}
