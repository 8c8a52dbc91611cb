// Package programtest builds the program once for all the tests of a package.
package programtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Run builds the program, puts its path in program, and runs the tests. It gives their exit code.
func Run(m *testing.M, program *string) int {
	dir, err := os.MkdirTemp("", "assay-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(dir) }()
	*program = filepath.Join(dir, "assay")
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-o", *program, "assay/cmd/assay").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build the program: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}
