// Package models holds what Assay stores: its records, their states, and the kinds of error that operations return.
package models

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"syscall"
)

// Kind sorts the errors that a user can act on.
type Kind string

// The kinds of Error.
const (
	Invalid      Kind = "invalid"
	Unauthorized Kind = "unauthorized"
	Forbidden    Kind = "forbidden"
	NotFound     Kind = "not_found"
	// Stale is a judgement of something that has since changed.
	Stale    Kind = "stale"
	Conflict Kind = "conflict"
	TooMany  Kind = "too_many"
	// Unavailable is a failure of something outside Assay, such as a repo's source.
	Unavailable Kind = "unavailable"
)

// Error is a refusal whose message is meant for the user.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// KindOf gives an error's kind, or "" for a fault whose text is not for users.
func KindOf(err error) Kind {
	if refusal, known := errors.AsType[*Error](err); known {
		return refusal.Kind
	}
	return ""
}

// StatusOf gives the HTTP status for an error.
func StatusOf(err error) int {
	switch KindOf(err) {
	case Invalid:
		return http.StatusUnprocessableEntity
	case Unauthorized:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Stale, Conflict:
		return http.StatusConflict
	case TooMany:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusFailedDependency
	default:
		return http.StatusInternalServerError
	}
}

// Explain gives the HTTP status and the words with which a page, the API and MCP answer an error.
// From 500 up it is a fault, whose own text belongs only in the log.
func Explain(err error) (status int, message string) {
	switch {
	case KindOf(err) != "":
		return StatusOf(err), err.Error()
	case isDiskFull(err):
		return http.StatusInsufficientStorage, "The server's disk is full, so this was not saved. Try again once an admin has freed some space."
	}
	return http.StatusInternalServerError, "The server could not do this. Try again, and if it still fails, ask an admin to read its log."
}

// isDiskFull reports whether a file, SQLite or PostgreSQL ran out of space.
func isDiskFull(err error) bool {
	const sqliteFull, postgresFull = 13, "53100"
	var sqlite interface{ Code() int }
	var postgres interface{ SQLState() string }
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		errors.As(err, &sqlite) && sqlite.Code() == sqliteFull || errors.As(err, &postgres) && postgres.SQLState() == postgresFull
}

// OrNotFound turns a query's empty answer into NotFound, and passes any other error on.
func OrNotFound(err error, format string, args ...any) error {
	if errors.Is(err, sql.ErrNoRows) {
		return Errorf(NotFound, format, args...)
	}
	return err
}
