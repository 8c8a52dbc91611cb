package handlers

import (
	"github.com/labstack/echo/v4"

	"assay/internal/workflow/issue"
	"assay/models"
	"assay/views"
)

// Issues lists a repo's issues, by the filters in the URL.
func (p *Pages) Issues(c echo.Context) (err error) {
	ctx, actor, query := c.Request().Context(), Actor(c), c.QueryParams()
	list := views.IssueList{Filter: query}
	if list.Repo, err = p.App.Repos.Get(ctx, actor, c.Param("repo")); err != nil {
		return err
	}
	if list.Accounts, err = p.App.Issues.Assignees(ctx, actor, c.Param("repo")); err != nil {
		return err
	}
	list.IssuePage, err = p.App.Issues.List(ctx, actor, issue.Filter{
		Repo: list.Repo.Name, State: query.Get("state"), Query: query.Get("q"), Labels: query["label"],
		Assignee: query.Get("assignee"), Author: query.Get("author"), Anchor: query.Get("anchor"), Commit: query.Get("commit"),
		Dangling: query.Get("dangling") == "true", Sort: query.Get("sort"), Page: int(number(query.Get("page"))),
	})
	if models.KindOf(err) == models.Invalid {
		list.IssuePage = &models.IssuePage{}
		return showAgain(c, "filter", err, func(c echo.Context) error { return show(c, views.Issues(PageOf(c), list)) })
	} else if err != nil {
		return err
	}
	return show(c, views.Issues(PageOf(c), list))
}

// SetIssuePrefix changes how a repo's issues are named.
func (p *Pages) SetIssuePrefix(c echo.Context) error {
	if _, err := p.App.Issues.SetPrefix(c.Request().Context(), Actor(c), c.Param("repo"), c.FormValue("prefix")); err != nil {
		return showAgain(c, views.PrefixForm, err, p.Issues)
	}
	return seeOther(c, views.IssuesURL(c.Param("repo")))
}

// AnchoredIssues is the fragment with a symbol's issues.
func (p *Pages) AnchoredIssues(c echo.Context) error {
	filter := issue.Filter{Repo: c.Param("repo"), Anchor: c.QueryParam("anchor"), PerPage: 10}
	found, err := p.App.Issues.List(c.Request().Context(), Actor(c), filter)
	if err != nil {
		return err
	}
	return show(c, views.AnchoredIssues(filter.Repo, filter.Anchor, found))
}

// LinkedIssues is the fragment with a change's issues.
func (p *Pages) LinkedIssues(c echo.Context) error {
	linked, err := p.App.Issues.OfChange(c.Request().Context(), Actor(c), changeRef(c))
	if err != nil {
		return err
	}
	return show(c, views.LinkedIssues(c.Param("repo"), linked))
}
