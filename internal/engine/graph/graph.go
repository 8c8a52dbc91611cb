// Package graph owns what depends on what in a tree, and which tests reach a piece of code.
// docs/reference/selection.md gives its rules.
package graph

import "assay/internal/engine/syntax"

// Graph is safe for concurrent reads, and holds no open tree.
type Graph struct {
	files  map[string]*file
	sorted []*file
	places []place
	// The edges that end at node n are users[starts[n]:starts[n+1]].
	starts []int32
	users  []edge
	tests  []Test
	// firstTest is the node of tests[0]. The others follow it.
	firstTest node
	// anything is reached by every change, and opaque says why each of its users depends on it.
	anything node
	opaque   map[node]string
	// unresolved marks the units that use a name which leads nowhere.
	unresolved map[node]bool
	// shared marks the hub of each name that several methods have.
	shared map[node]bool
	// aliased holds what each alias stands for. Its users lead straight there.
	aliased map[node][]node
}

// Test is what a runner can be asked to run. Its ID is path, path::name or path::Class::name.
type Test struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Name is the ID without the path. It is empty for a whole file.
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Chain leads from the test to what it depends on.
	Chain []string `json:"chain"`
}

// Tests lists every test of the tree. The caller must not change it.
func (g *Graph) Tests() []Test { return g.tests }

type node int32

// place says what a node stands for.
type place struct {
	// file is nil for a hub, which only joins other nodes.
	file *file
	// unit is an index into the file's units, or one of the constants below.
	unit int32
	// meaning sums up what the node's names lead to.
	meaning uint64
}

const (
	loadingOfFile = -1 - iota
	wholeFile
	testInFile
)

type file struct {
	*syntax.File
	path     string
	language *syntax.Language
	refused  bool
	// first is the node of the first unit. The others follow it.
	first, loading, whole node
	// any is reached by every change in a language without a Runtime.
	any node
	// needs is what loading the file depends on, in order.
	needs []need
	// busy says that loading the file runs code, and imported that another file loads it.
	busy, imported bool
}

// need is a module that a file loads, or a name that it fails to find.
type need struct {
	key   string
	files []*file
}

func (f *file) unit(i int) node { return f.first + node(i) } //nolint:gosec // a file has far fewer units

// kind is a set of the ways in which one node depends on another.
type kind uint8

const (
	// uses is a reference in the code.
	uses kind = 1 << iota
	// runs leads to what happens when a file is loaded.
	runs
	// owns leads from a class to each of its methods.
	owns
	// mentions leads from a member's name to each method of that name.
	mentions
	// mayCall leads from reflection and outside code to methods of any name.
	mayCall
	// guesses leads to what cannot be ruled out.
	guesses
)

type edge struct {
	from node
	kind kind
}

func (g *Graph) usersOf(n node) []edge { return g.users[g.starts[n]:g.starts[n+1]] }

// unitAt returns nil for a node that is not a unit.
func (g *Graph) unitAt(n node) *syntax.Unit {
	if at := g.places[n]; at.file != nil && at.unit >= 0 {
		return &at.file.Units[at.unit]
	}
	return nil
}

// label names a node in a chain. It is empty for a hub.
func (g *Graph) label(n node) string {
	switch at := g.places[n]; {
	case at.file == nil:
		return ""
	case at.unit == testInFile:
		return g.tests[n-g.firstTest].ID
	case at.unit < 0 || (at.file.Units[at.unit].Kind == syntax.Statement && at.file.Units[at.unit].Test):
		return at.file.path
	default:
		return at.file.Units[at.unit].Anchor(at.file.path)
	}
}
