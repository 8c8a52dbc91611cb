package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const projectTop = "../.."

// manualPage is what the tests need of one Markdown page.
type manualPage struct {
	text    string
	links   []string
	anchors []string
	// shell has the inline code and the lines of shell blocks; yaml has whole blocks.
	shell, yaml []string
}

// readManual gives the README and the pages under docs/, by their paths from the top.
func readManual(t *testing.T) map[string]*manualPage {
	t.Helper()
	project, pages := os.DirFS(projectTop), map[string]*manualPage{}
	files, err := doublestar.Glob(project, "{README.md,docs/**/*.md}")
	if err != nil || len(files) < 2 {
		t.Fatalf("found the pages %v: %v", files, err)
	}
	for _, file := range files {
		source, err := fs.ReadFile(project, file)
		if err != nil {
			t.Fatal(err)
		}
		pages[file] = parseManualPage(source)
	}
	return pages
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

func parseManualPage(source []byte) *manualPage {
	page := &manualPage{text: string(source)}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			page.note(node, source)
		}
		return ast.WalkContinue, nil
	})
	return page
}

func (p *manualPage) note(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.Heading:
		words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
		p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
	case *ast.Text:
		if node.Parent().Kind() == ast.KindCodeSpan {
			p.shell = append(p.shell, string(node.Value(source)))
		}
	case *ast.CodeBlock:
		p.noteScript(node.Lines().Value(source))
	case *ast.FencedCodeBlock:
		switch string(node.Language(source)) {
		case "sh", "":
			p.noteScript(node.Lines().Value(source))
		case "yaml":
			p.yaml = append(p.yaml, string(node.Lines().Value(source)))
		}
	}
}

func (p *manualPage) noteScript(script []byte) {
	p.shell = append(p.shell, strings.Split(strings.ReplaceAll(string(script), "\\\n", " "), "\n")...)
}

func TestTheManualsLinksResolve(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	for file, page := range pages {
		for _, link := range page.links {
			if strings.Contains(link, "://") {
				continue
			}
			relative, anchor, _ := strings.Cut(link, "#")
			target := file
			if relative != "" {
				target = path.Join(path.Dir(file), relative)
			}
			if _, err := os.Stat(path.Join(projectTop, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", file, link)
			} else if other := pages[target]; anchor != "" && (other == nil || !slices.Contains(other.anchors, anchor)) {
				t.Errorf("%s links to %s, which has no such heading", file, link)
			}
		}
	}
}

func TestTheManualsMapListsEveryPage(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	for file := range pages {
		if path.Base(file) != "README.md" && !slices.Contains(pages["docs/README.md"].links, strings.TrimPrefix(file, "docs/")) {
			t.Errorf("docs/README.md does not link to %s", file)
		}
	}
}
