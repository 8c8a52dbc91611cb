package forge

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"assay/internal/engine/pattern"
)

type note struct {
	ID     int64   `json:"id"`
	Body   string  `json:"body"`
	Author labUser `json:"author"`
	System bool    `json:"system"`
}

var quickAction = pattern.Lazy(`(?m)^/`)

// noteBody keeps text as text: GitLab carries out a line such as "/merge" or "/approve" with the rights of the token.
func noteBody(body string) map[string]string {
	return map[string]string{"body": fittedComment(quickAction.ReplaceAllString(strings.ReplaceAll(body, "\r", ""), `\/`))}
}

func (g gitLab) FindComment(ctx context.Context, number int64, marker string) (int64, error) {
	self, err := g.Self(ctx)
	if err != nil {
		return 0, err
	}
	notes, err := list[note](ctx, g.api, g.pullPath(number)+"/notes?order_by=created_at&sort=asc&per_page=100")
	if err != nil {
		return 0, err
	}
	for _, note := range notes {
		if !note.System && note.Author.ID == self.ID && strings.Contains(note.Body, marker) {
			return note.ID, nil
		}
	}
	return 0, ErrNotFound
}

func (g gitLab) CreateComment(ctx context.Context, number int64, body string) (int64, error) {
	var created note
	err := g.api.do(ctx, request{method: http.MethodPost, path: g.pullPath(number) + "/notes", body: noteBody(body), into: &created, once: true})
	return created.ID, err
}

func (g gitLab) EditComment(ctx context.Context, number, id int64, body string) error {
	path := fmt.Sprintf("%s/notes/%d", g.pullPath(number), id)
	return g.api.do(ctx, request{method: http.MethodPut, path: path, body: noteBody(body), into: &note{}})
}
