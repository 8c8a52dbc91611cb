package symboldiff

import (
	"slices"
	"strings"

	"assay/internal/engine/check/moves"
	"assay/internal/engine/codediff"
	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/languages"
)

// source is one side of a parsed file.
type source struct {
	*syntax.File
	path, text string
	// starts holds the offset of each line, and then the text's length.
	starts []int
	// bare is the text with commentMark over each byte of a comment. It is made when it is first needed.
	bare string
}

// commentMark is a byte that no parsed file holds.
const commentMark = "\x00"

func readSources(tree *git.Tree, files map[string]*syntax.File) (map[string]*source, error) {
	sources := map[string]*source{}
	for path, file := range files {
		content, err := tree.Read(path)
		if err != nil {
			return nil, err
		}
		s := &source{File: file, path: path, text: string(content), starts: []int{0}}
		for line := range strings.Lines(s.text) {
			s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
		}
		sources[path] = s
	}
	return sources, nil
}

func (s *source) content() string {
	if s == nil {
		return ""
	}
	return s.text
}

func (s *source) code(site moves.Site) string {
	return strings.TrimRight(s.text[min(site.Start, len(s.text)):min(site.End, len(s.text))], " \t\r\n")
}

func (s *source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line
}

func (s *source) markComments() {
	bare := []byte(s.text)
	// A file that can no longer be parsed in time has no known comments, so none is folded.
	if tree, err := languages.For(s.path).GrammarFor(s.path).Parse(bare); err == nil {
		for n := range tree.Root().Walk() {
			if n.IsComment() {
				copy(bare[n.Start():], strings.Repeat(commentMark, len(strings.TrimRight(n.Text(), "\r\n"))))
			}
		}
	}
	s.bare = string(bare)
}

// passage is the whole lines of a unit, with the comments right above it.
type passage struct {
	codediff.Range
	// lead and tail are the text before and after the unit's own code.
	lead, code, tail string
}

// What may share a line with a unit: the keywords that introduce it, what ends it, and comments.
var (
	introduction = pattern.Lazy(`^[a-z \t\x00]*$`)
	ending       = pattern.Lazy(`^[;, \t\r\x00]*\n?$`)
)

// passageOf reports false for a unit that does not have its lines to itself.
func (s *source) passageOf(site moves.Site) (passage, bool) {
	code := s.code(site)
	end := site.Start + len(code)
	if code == "" {
		return passage{}, false
	}
	if s.bare == "" {
		s.markComments()
	}
	first, last := s.lineAt(site.Start), s.lineAt(end-1)
	if !introduction.MatchString(s.bare[s.starts[first-1]:site.Start]) || !ending.MatchString(s.bare[end:s.starts[last]]) {
		return passage{}, false
	}
	floor := 0
	if site.Index > 0 {
		previous := s.Units[site.Index-1]
		if floor = previous.EndLine; previous.End >= end {
			floor = previous.Line
		}
	}
	if next := site.Index + 1; first <= floor || next < len(s.Units) && s.Units[next].Line <= last {
		return passage{}, false
	}
	for first-1 > floor && s.isComment(first-1) {
		first--
	}
	if s.commentRunsOn(first-1) || s.commentRunsOn(last) {
		return passage{}, false
	}
	return passage{codediff.Range{First: first, Last: last}, s.text[s.starts[first-1]:site.Start], code, s.text[end:s.starts[last]]}, true
}

func (s *source) isComment(line int) bool {
	text := strings.TrimSpace(s.bare[s.starts[line-1]:s.starts[line]])
	return text != "" && strings.Trim(text, commentMark) == ""
}

// commentRunsOn reports whether a line ends inside a comment.
func (s *source) commentRunsOn(line int) bool {
	return line > 0 && s.text[s.starts[line]-1] == '\n' && s.bare[s.starts[line]-1] != '\n'
}

func (p passage) text() string { return p.lead + p.code + p.tail }

// sameSurroundings compares all but the code itself, whatever its indentation.
func (p passage) sameSurroundings(other passage) bool {
	sameLine := func(a, b string) bool { return strings.Trim(a, " \t\r") == strings.Trim(b, " \t\r") }
	return slices.EqualFunc(strings.Split(p.lead, "\n"), strings.Split(other.lead, "\n"), sameLine) &&
		sameLine(strings.TrimSuffix(p.tail, "\n"), strings.TrimSuffix(other.tail, "\n"))
}

func withoutSpace(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\\\n", "")), "")
}
