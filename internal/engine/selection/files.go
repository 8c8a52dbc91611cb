package selection

import (
	"fmt"
	"slices"

	"assay/internal/engine/pattern"
)

var (
	// prose matches what is written or drawn for people.
	prose = pattern.Lazy(`(?i)\.(md|markdown|rst|adoc|png|jpe?g|gif|svg|webp|ico|pdf)$|` +
		`(^|/)(readme|licen[cs]e|copying|notice|authors|contributors|changelog|changes|codeowners)(\.txt)?$`)
	// housekeeping matches the files of tools that run no tests.
	housekeeping = pattern.Lazy(`^\.(assay|github|vscode|idea)/|(^|/)\.(gitignore|editorconfig|mailmap)$`)
	testFolder   = pattern.Lazy(`(?i)(^|/)(_*(tests?|specs?|fixtures?|snapshots?)_*|test[-_]?data|golden|resources|templates?)/`)
	sample       = pattern.Lazy(`(?i)(^|/)(test[-_]?data|_*fixtures?_*|_*snapshots_*|golden)/`)
	snapshot     = pattern.Lazy(`^(.*/)?__snapshots__/([^/]+)\.snap$`)
	buildCode    = pattern.Lazy(`(^|/)(vendor|node_modules)/|(^|/)(setup|sitecustomize|usercustomize)\.py$`)
	// unbuilt matches the paths that the go command leaves out.
	unbuilt  = pattern.Lazy(`(^|/)(testdata/|vendor/|[._])`)
	lockFile = pattern.Lazy(`(?i)([.-]lock(\.\w+)?|(^|/)(go\.(mod|sum|work)|requirements[^/]*\.txt|package\.json|Cargo\.toml|pom\.xml))$`)
	settings = pattern.Lazy(`(?i)\.(ini|cfg|toml|gradle|csproj|props)$|(^|/)([jt]sconfig[^/]*\.json|Makefile|\.[^/]*rc(\.\w+)?)$`)
	native   = pattern.Lazy(`\.([chsS]|cc|cpp|hpp|syso|pyx)$`)
)

// isInert reports whether a file that is not source matters only to code that names it.
func isInert(path string) bool {
	return housekeeping.MatchString(path) || (prose.MatchString(path) && !testFolder.MatchString(path))
}

// isSample reports whether a source file lies where tests keep their input.
func isSample(path string) bool { return sample.MatchString(path) }

// snapshotOwner returns the test file to which a snapshot belongs by its name, or "".
func snapshotOwner(path string) string {
	if parts := snapshot.FindStringSubmatch(path); parts != nil {
		return parts[1] + parts[2]
	}
	return ""
}

// isBuildCode reports whether a source file takes effect without being imported by its path.
func isBuildCode(path string) bool { return buildCode.MatchString(path) }

// describe says why a file that is not source may affect any test.
func describe(path string) string {
	switch {
	case lockFile.MatchString(path):
		return "lists dependencies"
	case settings.MatchString(path):
		return "holds settings"
	case native.MatchString(path):
		return "is native code"
	}
	return "may be read as data"
}

// brief sorts sentences, and keeps few enough to read.
func brief(sentences []string) []string {
	const most = 20
	slices.Sort(sentences)
	if sentences = slices.Compact(sentences); len(sentences) > most {
		return append(sentences[:most-1], fmt.Sprintf("There are %d more such reasons.", len(sentences)-most+1))
	}
	return sentences
}
