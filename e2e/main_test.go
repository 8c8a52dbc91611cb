// Package e2e drives the built program as its users do: by command line, API and browser.
package e2e

import (
	"log"
	"os"
	"testing"

	"assay/e2e/programtest"
)

// program is the path of the binary, built once for all tests.
var program string

func TestMain(m *testing.M) {
	// The commands of a server under test share marker files with that test.
	if err := os.Setenv("ASSAY_SANDBOX_WRITE", os.TempDir()); err != nil {
		log.Fatal(err)
	}
	code := programtest.Run(m, &program)
	if chromium.driver != nil {
		_ = chromium.driver.Stop()
	}
	os.Exit(code)
}

// must ends the test when a step that it relies on fails.
func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
