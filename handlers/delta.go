package handlers

import (
	"slices"

	"github.com/labstack/echo/v4"

	"assay/internal/workflow/change"
	"assay/models"
	"assay/views"
)

// sinceID reads the revision that the URL compares with, which is zero for the whole change.
func sinceID(c echo.Context) (int64, error) {
	written := c.QueryParam("since")
	if written != "" && written != views.SinceBase && number(written) <= 0 {
		return 0, models.Errorf(models.NotFound, "%q is not the id of a revision.", written)
	}
	return number(written), nil
}

// chooseDelta opens the page on what the actor has not seen, unless the URL asks for a comparison or leads to a line.
func chooseDelta(c echo.Context, view *views.Review) error {
	since, err := sinceID(c)
	switch {
	case err != nil:
		return err
	case since != 0 && !slices.ContainsFunc(view.Revisions, func(revision *models.Revision) bool { return revision.ID == since }):
		return models.Errorf(models.NotFound, "Change #%d has no revision with the id %d.", view.Change.Number, since)
	case c.QueryParam("since") == "" && c.QueryParam("path") == "":
		since = view.LastJudgedBy(Actor(c))
	}
	if since != view.Revision.ID {
		view.CodeState.Since = since
	}
	view.CodeState.Whole = view.CodeState.Since == 0 && len(view.Revisions) > 1
	return nil
}

// MarkRead marks a file as read, or takes the mark back. The page's script gets only the button back.
func (p *Pages) MarkRead(c echo.Context) error {
	since, err := sinceID(c)
	if err != nil {
		return err
	}
	in := change.MarkInput{
		Change: changeRef(c), Revision: number(c.QueryParam("revision")), Since: since,
		Path: c.FormValue("file"), Read: c.FormValue("read") == "true",
	}
	if err := p.App.Changes.MarkRead(c.Request().Context(), Actor(c), in); err != nil {
		return err
	}
	if c.Request().Header.Get("HX-Request") == "" {
		return backToChange(c)
	}
	state := codeState(c, in.Revision)
	state.Since = since
	return show(c, views.MarkedFile(state, in.Path, views.Mark{Page: PageOf(c), Read: in.Read}))
}

// Retarget proposes the change for another branch.
func (p *Pages) Retarget(c echo.Context) error {
	err := p.App.Changes.Retarget(c.Request().Context(), Actor(c), change.RetargetInput{Change: changeRef(c), Target: c.FormValue("target")})
	if err != nil {
		return showAgain(c, "retarget", err, p.Change)
	}
	return backToChange(c)
}
