package handlers

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"assay/internal/engine/issuetext"
	"assay/internal/workflow/issue"
	"assay/models"
	"assay/views"
)

// typedIssue reads the issue form, or the query that fills in a new one.
func typedIssue(form url.Values) models.IssueFields {
	fields := models.IssueFields{
		Title: form.Get("title"), Body: form.Get("body"), Assignee: form.Get("assignee"), SymbolAnchors: form["anchor"],
		CommitAnchors: strings.Fields(strings.ReplaceAll(form.Get("commits"), ",", " ")),
	}
	for label := range strings.SplitSeq(strings.Join(form["label"], ","), ",") {
		if label = strings.TrimSpace(label); label != "" {
			fields.Labels = append(fields.Labels, label)
		}
	}
	return fields
}

func (p *Pages) showIssueForm(c echo.Context, draft views.IssueDraft) error {
	ctx, actor := c.Request().Context(), Actor(c)
	if err := actor.Require(models.Author); err != nil {
		return err
	}
	listed, err := p.App.Issues.List(ctx, actor, issue.Filter{Repo: c.Param("repo"), PerPage: 1})
	if err != nil {
		return err
	}
	draft.KnownLabels = listed.Labels
	if draft.Accounts, err = p.App.Issues.Assignees(ctx, actor, c.Param("repo")); err != nil {
		return err
	}
	return show(c, views.IssueEditor(PageOf(c), draft))
}

// NewIssue is the form that opens an issue.
func (p *Pages) NewIssue(c echo.Context) error {
	form, err := c.FormParams()
	if err != nil {
		return err
	}
	return p.showIssueForm(c, views.IssueDraft{IssueFields: typedIssue(form)})
}

// CreateIssue opens an issue.
func (p *Pages) CreateIssue(c echo.Context) error {
	typed := typedIssue(c.Request().PostForm)
	created, err := p.App.Issues.Create(c.Request().Context(), Actor(c), issue.CreateInput{
		Repo: c.Param("repo"), Title: typed.Title, Body: typed.Body, Labels: typed.Labels, Assignee: typed.Assignee,
		SymbolAnchors: typed.SymbolAnchors, CommitAnchors: typed.CommitAnchors,
	})
	if err != nil {
		return showAgain(c, views.IssueForm, err, p.NewIssue)
	}
	return seeOther(c, views.IssueURL(created.Ref()))
}

// EditIssueForm is the form that edits an issue.
func (p *Pages) EditIssueForm(c echo.Context) error {
	found, err := p.App.Issues.Get(c.Request().Context(), Actor(c), issueRef(c))
	if err != nil {
		return err
	}
	return p.showIssueForm(c, views.IssueDraft{Issue: found.Issue, IssueFields: found.IssueFields, Version: found.Version})
}

// EditIssue saves an edit. After a clash the form holds the editor's text and all else that others changed, so that saving again undoes nothing unseen.
func (p *Pages) EditIssue(c echo.Context) error {
	ctx, actor, typed := c.Request().Context(), Actor(c), typedIssue(c.Request().PostForm)
	in := issue.EditInput{
		Issue: issueRef(c), Version: int(number(c.FormValue("version"))), Title: &typed.Title, Body: &typed.Body, Labels: &typed.Labels,
		Assignee: &typed.Assignee, SymbolAnchors: &typed.SymbolAnchors, CommitAnchors: &typed.CommitAnchors,
	}
	_, refusal := p.App.Issues.Edit(ctx, actor, in)
	if refusal == nil {
		return seeOther(c, views.IssueURL(in.Issue))
	}
	draft := views.IssueDraft{IssueFields: typed, Version: in.Version}
	if _, clashed := errors.AsType[*models.IssueClashError](refusal); clashed {
		joined, err := p.App.Issues.Rejoin(ctx, actor, in)
		if err != nil {
			return err
		}
		draft = views.IssueDraft{IssueFields: joined.Fields, Version: joined.Version, Clashes: joined.Clashes}
		refusal = models.Errorf(models.Conflict, "Someone else edited the same part of this issue, so your edit is not applied yet. "+
			"The form holds your text. Take what you want of theirs, and save again. The timeline keeps both.")
	}
	return showAgain(c, views.IssueForm, refusal, func(c echo.Context) error {
		found, err := p.App.Issues.Get(ctx, actor, in.Issue)
		if err != nil {
			return err
		}
		draft.Issue = found.Issue
		return p.showIssueForm(c, draft)
	})
}

// PreviewIssueText is the fragment that draws a body or a comment before it is sent.
func (p *Pages) PreviewIssueText(c echo.Context) error {
	of, err := p.App.Repos.Get(c.Request().Context(), Actor(c), c.Param("repo"))
	if err := cmp.Or(err, Actor(c).Require(models.Author)); err != nil {
		return err
	}
	body := c.FormValue("body")
	if err := models.CheckBody("text", body); err != nil {
		body = err.Error()
	} else if err := issuetext.CheckShape(body); err != nil {
		body = err.Error()
	}
	return show(c, views.IssueText(of, body))
}
