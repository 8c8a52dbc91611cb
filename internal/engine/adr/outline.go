package adr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"assay/internal/engine/pattern"
)

// section is a heading, the text up to the next heading, and the sections below it.
type section struct {
	heading  string
	level    int
	body     string
	children []*section
}

var (
	frontBlock = pattern.Lazy(`(?s)\A---\n(.*?\n)??(?:---|\.\.\.)\n`)
	comment    = pattern.Lazy(`(?s)<!--.*?-->`)
	underline  = pattern.Lazy(`\A *(=+|-+)\n`)
	blankLines = pattern.Lazy(`\n{3,}`)
	ordinal    = pattern.Lazy(`^[^\pL]+`)
	listMarker = pattern.Lazy(`^(?:[-*+]|\d+[.)])\s+(?:\[([ xX])\]\s+)?`)
	noQuestion = pattern.Lazy(`(?i)^[\s_*]*(none( at (this time|present)| yet| so far)?|n/?a|-|no open questions)?[\s_*.]*$`)
	rule       = pattern.Lazy(`\n+(-{3,}|\*{3,}|_{3,})\z`)
)

// frontMatter splits off a YAML header. Its keys come back in lower case, with spaces between their words.
func frontMatter(source string) (map[string]string, string, error) {
	match := frontBlock.FindStringSubmatch(source)
	if match == nil {
		return nil, source, nil
	}
	var fields map[string]yaml.RawMessage
	if err := yaml.Unmarshal([]byte(match[1]), &fields); err != nil {
		return nil, "", fmt.Errorf("its front matter is not YAML: %s", yaml.FormatError(err, false, false))
	}
	front := map[string]string{}
	for key, raw := range fields {
		value := strings.Trim(string(raw), " \n\"'")
		if value != "null" {
			front[strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(key))] = value
		}
	}
	return front, source[len(match[0]):], nil
}

// outline nests a document's sections under one that has no heading.
func outline(markdown string) *section {
	markdown = comment.ReplaceAllString(markdown, "")
	source := []byte(markdown)
	open, from := []*section{{}}, 0
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		heading, is := node.(*ast.Heading)
		if !is || heading.Lines().Len() == 0 {
			continue
		}
		first, last := heading.Lines().At(0), heading.Lines().At(heading.Lines().Len()-1)
		start := strings.LastIndexByte(markdown[:first.Start], '\n') + 1
		open[len(open)-1].body = tidy(markdown[from:start])
		_, rest, _ := strings.Cut(markdown[last.Stop-1:], "\n")
		if !strings.Contains(markdown[start:first.Start], "#") {
			rest = rest[len(underline.FindString(rest)):]
		}
		from = len(markdown) - len(rest)
		for open[len(open)-1].level >= heading.Level {
			open = open[:len(open)-1]
		}
		child := &section{heading: oneLine(strings.Trim(markdown[first.Start:last.Stop], "* ")), level: heading.Level}
		parent := open[len(open)-1]
		parent.children = append(parent.children, child)
		open = append(open, child)
	}
	open[len(open)-1].body = tidy(markdown[from:])
	return open[0]
}

func tidy(body string) string {
	return rule.ReplaceAllString(strings.TrimSpace(blankLines.ReplaceAllString(body, "\n\n")), "")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// name is a heading without its number, case and colon.
func (s *section) name() string {
	return strings.TrimRight(ordinal.ReplaceAllString(strings.ToLower(s.heading), ""), ":*_ ")
}

func (s *section) child(names ...string) *section {
	for _, name := range names {
		for _, child := range s.children {
			if child.name() == name {
				return child
			}
		}
	}
	return nil
}

func (s *section) decisionSection() *section {
	return s.child("decision", "decision outcome", "the decision", "final decision", "proposed decision", "decision and rationale", "decisions")
}

// scopes finds the sections that each hold one record.
func (s *section) scopes() []*section {
	var found []*section
	for _, child := range s.children {
		found = append(found, child.scopes()...)
	}
	if len(found) > 1 || s.decisionSection() == nil && s.label("decision") == "" {
		return found
	}
	if s.level == 0 && len(s.children) == 1 && s.children[0].name() == "decisions" {
		return found // That is the document's title.
	}
	if s.level == 0 && len(s.children) > 0 && !isPart(s.children[0].name()) {
		s.heading, s.body = s.children[0].heading, s.children[0].body // The title is on the level of its parts.
	}
	return []*section{s}
}

func isPart(name string) bool {
	return name == "status" || strings.HasPrefix(name, "context") || strings.HasPrefix(name, "decision")
}

var fieldLine = pattern.Lazy(`^(?:[-*+>] +)?(?:\| *[*_]*([\pL -]+?):?[*_]* *\||[*_]*([\pL -]+?)[*_]* *:[*_]*)(.*)`)

// label is the value of a "Name: value" line or table row in the section's own text, to the end of its paragraph.
func (s *section) label(name string) string {
	lines := strings.Split(s.body, "\n")
	for i, line := range lines {
		match := fieldLine.FindStringSubmatch(line)
		if match == nil || !strings.EqualFold(match[1]+match[2], name) {
			continue
		}
		value := strings.Trim(match[3], "| ")
		for _, next := range lines[i+1:] {
			if next == "" && value != "" || strings.HasPrefix(next, "|") || fieldLine.MatchString(next) && value != "" {
				break
			}
			value = strings.TrimSpace(value + "\n" + next)
		}
		return value
	}
	return ""
}

// part is the text under a heading, or else after a label, of that name.
func (s *section) part(name string) string {
	if child := s.child(name); child != nil {
		return child.body
	}
	return s.label(name)
}

func (s *section) decision() string {
	if found := s.decisionSection(); found != nil {
		return found.statement()
	}
	return s.label("decision")
}

var aside = pattern.Lazy(`consequences|^(confirmation|validation|pros and cons|(open|unresolved) questions)`)

// statement is a section with those below it, less the ones that only discuss it.
func (s *section) statement() string {
	parts := []string{s.body}
	for _, child := range s.children {
		if !aside.MatchString(child.name()) {
			parts = append(parts, "**"+child.heading+"**", child.statement())
		}
	}
	return tidy(strings.Join(parts, "\n\n"))
}

// questions lists the items and paragraphs under "Open Questions", less those that are ticked.
func (s *section) questions() []string {
	found := []string{}
	for _, child := range s.children {
		switch child.name() {
		case "open questions", "open question", "unresolved questions", "outstanding questions":
			found = append(found, items(child.body)...)
		default:
			found = append(found, child.questions()...)
		}
	}
	return found
}

func items(body string) []string {
	var found []string
	var item, tick string
	end := func() {
		if !noQuestion.MatchString(item) && cmp.Or(tick, " ") == " " {
			found = append(found, oneLine(item))
		}
		item, tick = "", ""
	}
	for line := range strings.SplitSeq(body, "\n") {
		if marker := listMarker.FindStringSubmatch(line); marker != nil {
			end()
			line, tick = line[len(marker[0]):], marker[1]
		} else if line == "" {
			end()
		}
		item += " " + line
	}
	end()
	return found
}
