package cst

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
)

// Hash is a fingerprint.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes the hash as hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return fmt.Errorf("a fingerprint has %d digits, not %d", hex.EncodedLen(len(h)), len(text))
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// Hasher builds a fingerprint from the tree's shape, its leaves, the bytes of verbatim nodes and
// every non-blank byte that no child covers. Leaves alone would miss the text of many strings.
// The zero Hasher ignores layout and plain comments.
type Hasher struct {
	// Cosmetic makes everything count but meaningless whitespace.
	Cosmetic bool
	// Omit holds nodes to leave out, because something else accounts for them.
	Omit   map[Node]bool
	buffer []byte
}

// Marks keep the encoding unambiguous.
const (
	markOpen byte = iota
	markClose
	markText
	markOwnLine
)

// Reserve makes room for a whole tree, which saves growing the buffer many times.
func (h *Hasher) Reserve(tree *Tree) *Hasher {
	const bytesPerNode = 12
	h.buffer = slices.Grow(h.buffer, len(tree.source)+bytesPerNode*len(tree.nodes))
	return h
}

// Text adds a string. CRLF counts as LF.
func (h *Hasher) Text(text string) *Hasher {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	h.buffer = binary.AppendUvarint(append(h.buffer, markText), uint64(len(text)))
	h.buffer = append(h.buffer, text...)
	return h
}

// Node adds a node and all below it. One that holds a syntax error counts byte for byte.
func (h *Hasher) Node(n Node) *Hasher {
	switch {
	case !n.Exists():
	case n.Broken():
		h.Text("broken").Text(strings.TrimSpace(n.Text()))
	default:
		h.add(n, false)
	}
	return h
}

// Sum returns the fingerprint and empties the Hasher for its next use.
func (h *Hasher) Sum() Hash {
	sum := sha256.Sum256(h.buffer)
	h.buffer = h.buffer[:0]
	return sum
}

// add encodes a node, and with role also the field that it fills in its parent.
func (h *Hasher) add(n Node, role bool) {
	s := n.symbol()
	switch {
	case s.whitespace, s.separator && !h.Cosmetic, len(h.Omit) > 0 && h.Omit[n]:
		return
	case s.comment:
		h.comment(n)
		return
	case s.kind == "," && !h.Cosmetic && isTrailing(n):
		return
	}
	h.buffer = binary.LittleEndian.AppendUint32(append(h.buffer, markOpen), s.code)
	if role {
		// Without its separators, `for a();; {}` differs from `for ;; a() {}` only by field.
		h.buffer = binary.LittleEndian.AppendUint32(h.buffer, n.tree.grammar.roles[n.flat().field])
	}
	switch {
	case s.markup:
		h.markup(n)
	case n.IsLeaf() && !s.named && n.tree.grammar.rules.Markup != nil:
		// A token may swallow the blanks before it, which the markup around it accounts for.
		h.Text(strings.TrimLeft(n.Text(), blanks))
	case !s.named && n.IsLeaf() && n.Text() == s.kind:
		// The kind of a keyword or of punctuation is its text.
	case s.verbatim || (n.IsLeaf() && n.index > 0):
		h.Text(n.Text())
	default:
		covered := n.Start()
		for i, nodes := n.index+1, n.tree.nodes; i < nodes[n.index].after; i = nodes[i].after {
			if start := int(nodes[i].start); start > covered {
				h.gap(n.tree.source[covered:start])
			}
			h.add(Node{n.tree, i}, true)
			covered = max(covered, int(nodes[i].end))
		}
		h.gap(n.tree.source[covered:max(covered, n.End())])
	}
	h.buffer = append(h.buffer, markClose)
}

const blanks = " \t\r\n"

// markup takes all that lies between nested nodes as one text, however the grammar splits it.
func (h *Hasher) markup(n Node) {
	covered := n.End() - len(strings.TrimLeft(n.Text(), blanks))
	for child := range n.All() {
		if child.IsLeaf() {
			continue
		}
		h.prose(n.tree.source[covered:max(covered, child.End()-len(strings.TrimLeft(child.Text(), blanks)))])
		h.add(child, true)
		covered = max(covered, child.End())
	}
	h.prose(n.tree.source[covered:max(covered, n.End())])
}

// prose adds markup's text. Blanks that only lead to the next line are no text, even for Cosmetic.
func (h *Hasher) prose(text string) {
	if strings.Contains(text, "\n") && (!h.Cosmetic || strings.Trim(text, blanks) == "") {
		text = lineBreak.ReplaceAllString(text, "\n")
	}
	h.Text(text)
}

var lineBreak = pattern.Lazy(`[ \t\r]*\n[ \t\r\n]*`)

func (h *Hasher) gap(text string) {
	for i := range len(text) {
		if b := text[i]; b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			h.Text(strings.Trim(text, " \t\r\n"))
			return
		}
	}
}

func (h *Hasher) comment(n Node) {
	text := strings.TrimRight(n.Text(), " \t\r\n")
	directive := n.tree.grammar.rules.Directive
	if !h.Cosmetic && (directive == nil || !directive(text)) {
		return
	}
	// A comment that leaves the end of a line may no longer apply to that line.
	if _, first := n.tree.Indent(n.Start()); first {
		h.buffer = append(h.buffer, markOwnLine)
	}
	h.Text(text)
}

func isTrailing(comma Node) bool {
	if !comma.Parent().Exists() || !comma.Parent().symbol().trailingComma || !comma.Parent().First().Exists() {
		return false
	}
	next := comma.Next()
	for next.IsComment() {
		next = next.Next()
	}
	return next.Exists() && !next.symbol().named && !next.Next().Exists()
}
