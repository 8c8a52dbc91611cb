// Package syntax owns the language-neutral model of source code: a File of Units and Imports,
// and the Language seam that fills it. docs/architecture.md describes both.
package syntax

import (
	"slices"

	"assay/internal/engine/syntax/cst"
)

// Hash is a fingerprint.
type Hash = cst.Hash

// File is what one source file holds. It is plain data that depends only on the file's bytes and
// language, never on its path, so it can be cached by content hash.
type File struct {
	// Package is the package or namespace that the file declares, if any.
	Package string
	// Units are in source order; a class comes before its members.
	Units   []Unit
	Imports []Import
	// Submodules are the modules that the file declares, outer ones first.
	Submodules []Submodule
	// Leaks says that the file's macros stay in scope after its module.
	Leaks bool
	// Exports are set in a language that lists them. A re-export is an Import.
	Exports []Export
	// Wildcard, if not nil, lists the only names that a star import takes from this file.
	Wildcard []string
	// Cosmetic is equal for two files that differ only by meaningless whitespace.
	Cosmetic Hash
	// ErrorLine is the line of the first syntax error, or 0. A file with one is never cosmetic.
	ErrorLine int
}

// Import binds one name, or all names of a module, in a file.
type Import struct {
	// Module is the specifier as written: "..rates", "net/http", "./rates".
	Module string
	// Member is the name taken from the module. If empty, the module itself is bound.
	Member string
	// Name is the name that is bound. It is empty for a star import, for an import that only
	// loads the module, and where the name is for the module to choose (see Unnamed).
	Name string
	// Loads is a longer specifier that is loaded on the way: Python's `import a.b` binds a.
	Loads string
	Star  bool
	// Unnamed marks an import that binds whatever name the module declares for itself.
	Unnamed bool
	// Qualifier marks a name that can only stand before a dot, as a Go package's does.
	Qualifier bool
	// Static marks an import of a type's members, and Global one that holds for its whole project.
	Static, Global bool
	// Namespace is the one in which the import is written, and Until the offset at which it ends.
	Namespace string
	Until     int
	// Exported says that other files can take the name from this one.
	Exported bool
	// Level and Scope are as Access.Level and Unit.Scope.
	Level      int
	Scope      string
	Conditions []Condition
	Line       int
	Start      int
}

// Specifier names the module that the import loads.
func (i Import) Specifier() string {
	if i.Loads != "" {
		return i.Loads
	}
	return i.Module
}

// Condition is one link in the chain that says when code runs: a branch, a build constraint.
type Condition struct {
	// Key is equal for equal conditions, whatever their layout.
	Key string
	// Text is for people.
	Text string
	// TypeOnly marks a branch that only a type checker enters.
	TypeOnly bool
	// TestOnly marks code that is built only for tests.
	TestOnly bool
	// Dormant marks a branch that importing the module never enters.
	Dormant bool
}

// When returns a condition whose text is its identity.
func When(text string) Condition { return Condition{Key: text, Text: text} }

// TypeOnly reports whether code under the conditions never runs.
func TypeOnly(conditions []Condition) bool {
	for _, c := range conditions {
		if c.TypeOnly {
			return true
		}
	}
	return false
}

// Ships reports whether code under the conditions can be part of the program that users run.
func Ships(conditions []Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { return c.TypeOnly || c.TestOnly || c.Dormant })
}
