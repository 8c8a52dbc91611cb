package java

import (
	"path"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/classbased"
)

// layout finds a file's source root from its path and its package.
type layout struct{ classbased.FileLayout }

var (
	// sourceSet matches the roots of Maven and Gradle, such as app/src/main/java.
	sourceSet = pattern.Lazy(`^(.*?/)??src/[^/]+/(java[^/]*|resources|kotlin|groovy|scala)/`)
	prelude   = []syntax.Import{{Module: "java.lang", Star: true}}
)

func (l layout) Project(file string) syntax.Project {
	return syntax.Project{Root: strings.TrimSuffix(sourceSet.FindString(file), "/"), Imports: prelude}
}

// Conditions holds a unit to its source root, and a public class to the file of its name.
func (l layout) Conditions(file string, unit *syntax.Unit) []syntax.Condition {
	var conditions []syntax.Condition
	root, known := l.Project(file).Root, true
	if root == "" {
		root, known = strings.CutSuffix(path.Dir(file), strings.ReplaceAll(unit.Namespace, ".", "/"))
		root = strings.TrimSuffix(root, "/")
	}
	tests := classbased.IsTestFolder(root)
	if known && root != "" && root != "." && (unit.Namespace != "" || sourceSet.MatchString(file)) {
		conditions = append(conditions, syntax.Condition{Key: root, Text: "in the source root " + root, TestOnly: tests})
	} else if tests {
		conditions = append(conditions, syntax.Condition{Key: "tests", Text: "in a folder of tests", TestOnly: true})
	}
	outermost := unit.Kind == syntax.Class && unit.Parent == syntax.NoParent
	if outermost && unit.Visibility == syntax.Public && path.Base(file) != unit.Name+".java" {
		conditions = append(conditions, syntax.When("public in a file of another name, which does not compile"))
	}
	return conditions
}
