package demo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// The ledger export has a target of its own, so that its tests and its merge leave the shop's changes as they are.
const (
	exportTarget = "ledger-export"
	exportBranch = "quote-notes"
	exportScript = "ledger-csv.sh"
)

// pushExport gives the source the export's target: the shop, with the export's script and tests, and a policy that needs no browser.
func (r Repo) pushExport(ctx context.Context) error {
	files, err := fs.Sub(sample, "_sample/export")
	if err != nil {
		return err
	}
	if err := r.git(ctx, []string{"rm", "-r", ".assay/golden", ".assay/assay.yml"}); err != nil {
		return err
	}
	if err := os.CopyFS(r.Clone, files); err != nil {
		return err
	}
	return r.pushAll(ctx, exportTarget, "Export the ledger as CSV")
}

// pushExportEdit replaces a text in the export's script, on the change's branch.
func (r Repo) pushExportEdit(ctx context.Context, message, old, replacement string) error {
	root, err := os.OpenRoot(r.Clone)
	if err != nil {
		return err
	}
	script, err := root.ReadFile(exportScript)
	if err == nil {
		err = root.WriteFile(exportScript, []byte(strings.Replace(string(script), old, replacement, 1)), 0o600)
	}
	if err := errors.Join(err, root.Close()); err != nil {
		return err
	}
	return r.pushAll(ctx, exportBranch, message)
}
