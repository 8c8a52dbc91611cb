package classbased

import (
	"path"
	"regexp"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// FileLayout makes each file a module of its own. Namespaces cross files, and package resolve follows them.
type FileLayout struct{ syntax.PlainLayout }

// Module returns the file alone.
func (FileLayout) Module(file string) syntax.Module {
	return syntax.Module{ID: file, Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Files: []string{file}}
}

// Import finds no module, since an import names a namespace or a type and never a file.
func (FileLayout) Import(_, _ string) (syntax.Module, bool) { return syntax.Module{}, false }

var testFolder = pattern.Lazy(`(^|[/.])([Tt]ests?|[a-zA-Z]+Tests?|testFixtures)(/|$)`)

// IsTestFolder reports whether a folder's name says that it holds tests.
func IsTestFolder(dir string) bool { return testFolder.MatchString(dir) }

// Offsets lists where a pattern matches in a tree's source.
func Offsets(tree *cst.Tree, pattern *regexp.Regexp) []int {
	var offsets []int
	for _, match := range pattern.FindAllStringIndex(tree.Source(), -1) {
		offsets = append(offsets, match[0])
	}
	return offsets
}

// LineBreaksInComments lists the line comments that the compiler ends earlier than the grammar does,
// at a lone carriage return or at one of the other characters.
func LineBreaksInComments(tree *cst.Tree, others string) []int {
	var offsets []int
	for n := range tree.Root().Walk() {
		if n.IsComment() && !strings.HasPrefix(n.Text(), "/*") && strings.ContainsAny(strings.TrimRight(n.Text(), "\r\n"), "\r"+others) {
			offsets = append(offsets, n.Start())
		}
	}
	return offsets
}
