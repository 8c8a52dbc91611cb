package apptest

import (
	"strings"
	"testing"
	"time"

	"assay/internal/engine/process/processtest"
	"assay/models"
)

// Must takes a call's results, and ends the test on its error: Must(call())(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ErrorOf drops a call's value.
func ErrorOf[T any](_ T, err error) error { return err }

// WantRefusal fails unless err is of this kind and holds these words.
func WantRefusal(t testing.TB, err error, kind models.Kind, words string) {
	t.Helper()
	if models.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %q error %v, want %q with %q", models.KindOf(err), err, kind, words)
	}
}

// Eventually waits for a condition that background work brings about.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	processtest.Within(t, 3*time.Minute, what, holds)
}
