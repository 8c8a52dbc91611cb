package issuetext

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"assay/internal/engine/pattern"
)

// The limits of Markdown. The time to parse it grows with the square of either.
const (
	maxNesting = 100
	maxMarks   = 2000
)

// maxMessage is how much of a commit message is read.
const maxMessage = 256 << 10

var (
	tooDeep    = pattern.Lazy(fmt.Sprintf(`^(?:\s*(?:>|[-+*]\s|\d{1,9}[.)]\s)){%d}`, maxNesting+1))
	blocksOnly = parser.NewParser(parser.WithBlockParsers(withoutHTML()...))
)

// withoutHTML reads blocks as the pages do, where a tag is text.
func withoutHTML() []util.PrioritizedValue {
	return slices.DeleteFunc(parser.DefaultBlockParsers(), func(each util.PrioritizedValue) bool { return each.Value == parser.NewHTMLBlockParser() })
}

// CheckShape refuses Markdown that would take too long to read.
func CheckShape(body string) error {
	for i, line := range strings.Split(body, "\n") {
		if len(line) > maxNesting && tooDeep.MatchString(line) {
			return fmt.Errorf("line %d nests lists or quotes more than %d deep; flatten it", i+1, maxNesting)
		}
	}
	source := []byte(body)
	return ast.Walk(blocksOnly.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.IsRaw() {
			return ast.WalkContinue, nil
		}
		words, marks := node.Lines().Value(source), 0
		for _, mark := range []byte("[*_~`<") {
			marks += bytes.Count(words, []byte{mark})
		}
		if marks > maxMarks {
			line := 1 + bytes.Count(source[:node.Lines().At(0).Start], []byte("\n"))
			return ast.WalkStop, fmt.Errorf("the paragraph at line %d has more than %d marks such as * and [; split it, or put it in a code block", line, maxMarks)
		}
		return ast.WalkContinue, nil
	})
}
