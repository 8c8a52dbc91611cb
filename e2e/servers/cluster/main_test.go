//go:build servers

// Package cluster tests several processes of the built program on one installation.
package cluster

import (
	"os"
	"testing"

	"assay/e2e/programtest"
)

// program is the path of the binary, built once for all tests.
var program string

func TestMain(m *testing.M) {
	os.Exit(programtest.Run(m, &program))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
