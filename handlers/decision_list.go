package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"assay/internal/workflow/decision"
	"assay/views"
)

// DecisionList lists or searches a repo's decisions.
func (p *Pages) DecisionList(c echo.Context) error {
	ctx, in := c.Request().Context(), decision.ListInput{Repo: c.Param("repo"), Status: c.QueryParam("status"), Before: number(c.QueryParam("before"))}
	list := views.DecisionListing{Query: strings.TrimSpace(c.QueryParam("q")), Status: in.Status}
	page, err := p.App.Decisions.Browse(ctx, Actor(c), decision.SearchInput{ListInput: in, Query: list.Query})
	if err != nil {
		return err
	}
	list.Decisions, list.Counts, list.Sync = page.Decisions, page.Counts, page.Sync
	list.NewestURL, list.OlderURL = pageURLs(c, views.DecisionsURL(in.Repo), page.Next)
	return show(c, views.DecisionList(PageOf(c), list))
}

// Preflight shows what is decided about a path or a topic.
func (p *Pages) Preflight(c echo.Context) error {
	briefing, err := p.decisionBriefing(c)
	if err != nil {
		return err
	}
	return show(c, views.Preflight(PageOf(c), briefing))
}

// BoundDecisions is the fragment with the decisions on a symbol.
func (p *Pages) BoundDecisions(c echo.Context) error {
	briefing, err := p.decisionBriefing(c)
	if err != nil {
		return err
	}
	return show(c, views.BoundDecisions(c.Param("repo"), briefing))
}

func (p *Pages) decisionBriefing(c echo.Context) (views.DecisionBriefing, error) {
	ctx, subject := c.Request().Context(), strings.TrimSpace(c.QueryParam("subject"))
	if subject == "" {
		_, err := p.App.Repos.Get(ctx, Actor(c), c.Param("repo"))
		return views.DecisionBriefing{}, err
	}
	found, err := p.App.Decisions.Preflight(ctx, Actor(c), c.Param("repo"), subject)
	if err != nil {
		return views.DecisionBriefing{}, err
	}
	return views.DecisionBriefing{Subject: subject, Bound: found.Bound, Related: found.Related, Truncated: found.Truncated, Sync: found.Sync}, nil
}
