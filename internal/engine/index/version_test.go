package index

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"assay/internal/engine/syntax"
)

func TestTheVersionFollowsEveryExtractor(t *testing.T) {
	const folder = "assay/internal/engine/syntax"
	onDisk, embedded := os.DirFS("../syntax"), fstest.MapFS{}
	err := fs.WalkDir(onDisk, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(syntax.Sources(), path)
		if err != nil {
			return err
		}
		embedded[path] = &fstest.MapFile{Data: source}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
		if err != nil || strings.HasPrefix(path, "resolve/") || path == "languages/generated.go" { // these fill no entry
			return err
		}
		for _, imported := range file.Imports {
			// The package pattern only puts off what regexp does.
			if name := imported.Path.Value[1:]; strings.HasPrefix(name, "assay/") && !strings.HasPrefix(name, folder) && !strings.HasSuffix(name, `/pattern"`) {
				t.Errorf("%s imports %s, which the version does not cover", path, imported.Path.Value)
			}
		}
		return nil
	})
	if err != nil || versionOf(embedded) != version() {
		t.Fatalf("the version does not cover the folder: %v", err)
	}
	embedded["python/names.go"].Data[0]++
	if versionOf(embedded) == version() {
		t.Error("an edit left the version as it was")
	}
}
