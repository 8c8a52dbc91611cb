package views

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"golang.org/x/net/html"

	"assay/internal/engine/pattern"
	"assay/models"
)

var (
	taskMark = pattern.Lazy(`^\[([ xX])\]\s`)
	issueKey = pattern.Lazy(`(?:^|[^\pL\pN_/&#=-])((?:#|[A-Za-z][A-Za-z0-9]*-)(\d{1,9}))\b`)
)

// issueMarkdown is markdown in which tasks have boxes, and the keys of the repo's issues are links.
func issueMarkdown(repo *models.Repo, source string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		var safe bytes.Buffer
		if err := markdown(source).Render(ctx, &safe); err != nil {
			return err
		}
		_, err := io.WriteString(w, decorate(repo, html.NewTokenizer(&safe)))
		return err
	})
}

func decorate(repo *models.Repo, tokens *html.Tokenizer) string {
	var out strings.Builder
	literal, startsItem := 0, false
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type == html.TextToken && literal == 0 {
			text := token.Data
			if mark := taskMark.FindStringSubmatch(text); startsItem && mark != nil {
				out.WriteString(taskBox(mark[1] != " "))
				text = text[len(mark[0]):]
			}
			linkKeys(&out, repo, text)
			startsItem = startsItem && strings.TrimSpace(token.Data) == ""
			continue
		}
		out.WriteString(token.String())
		opens := token.Type == html.StartTagToken
		startsItem = opens && (token.Data == "li" || startsItem && token.Data == "p")
		switch {
		case token.Type == html.TextToken || token.Data != "a" && token.Data != "code":
		case opens:
			literal++
		default:
			literal--
		}
	}
	return out.String()
}

func taskBox(done bool) string {
	if done {
		return `<input type="checkbox" class="task" aria-label="Done" disabled checked>`
	}
	return `<input type="checkbox" class="task" aria-label="Not done" disabled>`
}

func linkKeys(out *strings.Builder, repo *models.Repo, text string) {
	written := 0
	for _, at := range issueKey.FindAllStringSubmatchIndex(text, -1) {
		key := text[at[2]:at[3]]
		if number, _ := strconv.Atoi(text[at[4]:at[5]]); strings.EqualFold(key, repo.IssueKey(number)) {
			address := IssueURL(models.IssueRef{Repo: repo.Name, Number: number})
			fmt.Fprintf(out, `%s<a href="%s">%s</a>`, html.EscapeString(text[written:at[2]]), html.EscapeString(address), key)
			written = at[3]
		}
	}
	out.WriteString(html.EscapeString(text[written:]))
}
