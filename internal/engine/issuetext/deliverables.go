// Package issuetext owns what Assay reads in the text of issues and commits: deliverables, references to issues, and edits that merge.
package issuetext

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"assay/internal/engine/pattern"
)

// Deliverable is a task with an id: "- [ ] CT_01 Refuse a second refund".
type Deliverable struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Done bool   `json:"done"`
	// mark is the offset of the byte between its brackets.
	mark int
}

// Section is the deliverables under one heading, or before the first.
type Section struct {
	Heading string        `json:"heading"`
	Done    int           `json:"done"`
	Total   int           `json:"total"`
	Items   []Deliverable `json:"items"`
}

var (
	markdown = goldmark.New(goldmark.WithExtensions(extension.TaskList)).Parser()
	taskID   = pattern.Lazy(`^([A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*_\d+[a-z]?|[A-Z][A-Z0-9]*(?:[_-][A-Z0-9]+)*-\d+[a-z]?)(?:$|[:.)]?\s+(?:[-–—:]\s+)?|[:.)]$|:)`)
)

const byteOrderMark = "\uFEFF"

// parse blanks a byte order mark with line ends, so that offsets stay those of the body.
func parse(body string) (ast.Node, []byte) {
	source := []byte(body)
	if strings.HasPrefix(body, byteOrderMark) {
		copy(source, "\n\n\n")
	}
	return markdown.Parse(text.NewReader(source)), source
}

// Deliverables lists a body's tasks that have an id, by heading. Those in code or in a quote do not count.
func Deliverables(body string) []Section {
	document, source := parse(body)
	sections, heading, fresh := []Section{}, "", true
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Blockquote:
			return ast.WalkSkipChildren, nil
		case *ast.Heading:
			heading, fresh = plain(node, source), true
		case *extended.TaskCheckBox:
			item, found := deliverableOf(node, source)
			if !entering || !found {
				break
			}
			if fresh {
				sections, fresh = append(sections, Section{Heading: heading}), false
			}
			sections[len(sections)-1].add(item)
		}
		return ast.WalkContinue, nil
	})
	return sections
}

func (s *Section) add(item Deliverable) {
	s.Items, s.Total = append(s.Items, item), s.Total+1
	if item.Done {
		s.Done++
	}
}

func deliverableOf(box *extended.TaskCheckBox, source []byte) (Deliverable, bool) {
	words := plain(box.Parent(), source)
	match := taskID.FindStringSubmatch(words)
	if match == nil || box.Parent().Lines().Len() == 0 {
		return Deliverable{}, false
	}
	start := box.Parent().Lines().At(0).Start
	return Deliverable{ID: match[1], Text: words[len(match[0]):], Done: box.IsChecked, mark: start + bytes.IndexByte(source[start:], '[') + 1}, true
}

// plain gives a block's words on one line, without their markup.
func plain(block ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.RawHTML: // the pages show a tag as text
			words.Write(node.Segments.Value(source))
		case *ast.AutoLink:
			words.Write(node.Label(source))
		default:
			writeText(&words, node, source)
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(strings.ReplaceAll(words.String(), `\_`, "_")), " ")
}

func writeText(words *strings.Builder, node ast.Node, source []byte) {
	if piece, isText := node.(*ast.Text); isText {
		words.Write(piece.Value(source))
		if piece.SoftLineBreak() || piece.HardLineBreak() {
			words.WriteByte(' ')
		}
	}
}

// Tick marks the deliverable with an id, in any letter case, as done or not. It changes at most one byte.
func Tick(body, id string, done bool) (string, error) {
	var found []Deliverable
	for _, section := range Deliverables(body) {
		for _, item := range section.Items {
			if strings.EqualFold(item.ID, id) {
				found = append(found, item)
			}
		}
	}
	switch {
	case len(found) == 0:
		return "", fmt.Errorf("no task has the id %q; write one as \"- [ ] CT_01 What to do\"", id)
	case len(found) > 1:
		return "", fmt.Errorf("%d tasks have the id %q; give each its own", len(found), id)
	case found[0].Done == done:
		return body, nil
	}
	mark := " "
	if done {
		mark = "x"
	}
	return body[:found[0].mark] + mark + body[found[0].mark+1:], nil
}
