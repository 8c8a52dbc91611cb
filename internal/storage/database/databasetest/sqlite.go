package databasetest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"assay/internal/storage/database"
)

// WriteSQLite puts an empty database at path, at the current schema. A copy costs far less than the migrations.
func WriteSQLite(t testing.TB, path string) {
	t.Helper()
	content, err := migratedSQLite()
	if err == nil {
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

var migratedSQLite = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "assay-template-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "template.db")
	db, err := database.OpenSQLite(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if err := db.CloseIntoFile(context.Background()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})
