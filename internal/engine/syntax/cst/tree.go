package cst

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Limits past which a file is refused. MaxDepth also bounds the recursion of code that walks a tree.
const (
	MaxBytes = 16 << 20
	MaxDepth = 5000
	maxTime  = 30 * time.Second
)

// The reasons for which a file is refused.
var (
	ErrTooLarge = fmt.Errorf("the file is larger than %d MiB", MaxBytes>>20)
	ErrTooDeep  = fmt.Errorf("the code nests deeper than %d levels", MaxDepth)
	ErrTooSlow  = fmt.Errorf("parsing took longer than %s", maxTime)
	ErrBinary   = fmt.Errorf("the file holds NUL bytes, so it is binary or not UTF-8")
)

// Tree is a parsed file. It holds no C memory and is safe for concurrent reading.
type Tree struct {
	grammar  *Grammar
	source   string
	nodes    []flatNode
	newlines []int
	errors   []int // sorted offsets
}

// Parse reads source. Syntax errors are not errors here: see Node.Broken.
func (g *Grammar) Parse(source []byte) (*Tree, error) {
	switch {
	case len(source) > MaxBytes:
		return nil, ErrTooLarge
	case slices.Contains(source, 0):
		return nil, ErrBinary
	case len(source) == 0 || source[len(source)-1] != '\n':
		// Some grammars need a last line to end.
		source = append(slices.Clip(source), '\n')
	}
	nodes, hasError, err := parseFlat(g.language, source, regionSize)
	if err == nil && hasError && g.rules.Respell != nil {
		if respelt := g.rules.Respell(source); respelt != nil {
			nodes, hasError, err = parseFlat(g.language, respelt, regionSize)
		}
	}
	if err != nil {
		return nil, err
	}
	t := &Tree{grammar: g, source: string(source), nodes: nodes}
	for offset, b := range source {
		if b == '\n' {
			t.newlines = append(t.newlines, offset)
		}
	}
	t.findErrors(hasError)
	return t, nil
}

func (t *Tree) findErrors(reported bool) {
	explained := false
	for _, n := range t.nodes {
		switch {
		case n.symbol == errorSymbol:
			t.errors = append(t.errors, int(n.start))
		case n.missing && !t.grammar.symbol(n.symbol).whitespace:
			t.errors = append(t.errors, max(int(n.start)-1, 0))
		case !n.missing:
			continue
		}
		explained = true
	}
	if reported && !explained {
		// A hidden token is missing, and the cursor does not show where.
		t.errors = append(t.errors, len(t.source)-1)
	}
	if t.grammar.rules.Doubts != nil {
		t.errors = append(t.errors, t.grammar.rules.Doubts(t)...)
	}
	slices.Sort(t.errors)
}

// Root is the node of the whole file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Source is the parsed text, which always ends with a newline.
func (t *Tree) Source() string { return t.source }

// Errors returns the sorted offsets of the syntax errors.
func (t *Tree) Errors() []int { return t.errors }

// Line returns the line, from 1, that holds an offset.
func (t *Tree) Line(offset int) int {
	before, _ := slices.BinarySearch(t.newlines, offset)
	return before + 1
}

// Indent returns the blanks before an offset, and whether nothing else precedes it on its line.
func (t *Tree) Indent(offset int) (indent string, first bool) {
	before := strings.TrimRight(t.source[:offset], " \t\f")
	return t.source[len(before):offset], before == "" || before == "\ufeff" || strings.HasSuffix(before, "\n")
}
