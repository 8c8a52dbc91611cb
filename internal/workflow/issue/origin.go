package issue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/anchor"
	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/workflow/review"
	"assay/models"
)

// The limits of what is copied from a run.
const (
	maxCopiedFindings = 100
	maxCopiedLine     = 300
)

// FromFinding opens an issue for a reviewer's finding, anchored where that was raised. Asked again, it gives the same issue.
func (s *Service) FromFinding(ctx context.Context, actor *models.Account, ref models.ChangeRef, number int) (*models.Issue, error) {
	at, err := s.fetched(ctx, actor, ref.Repo, models.Author)
	if err != nil {
		return nil, err
	}
	findings, err := s.Reviews.FindingsUnplaced(ctx, actor, ref, 0)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(findings, func(each review.PlacedFinding) bool { return each.Number == number })
	if i < 0 {
		return nil, models.Errorf(models.NotFound, "Change #%d has no finding F-%d.", ref.Number, number)
	}
	finding := findings[i]
	body := fmt.Sprintf("From %s (%s) on [change %d](/repos/%s/changes/%d), by %s.\n\n%s",
		finding.ID, finding.Severity, ref.Number, at.repo.Name, ref.Number, codeSpan(finding.Account.Name), finding.Body)
	return s.derive(ctx, actor, at.repo, derived{
		origin: fmt.Sprintf("change %d %s", ref.Number, finding.ID), commit: finding.Revision.Head,
		fields: models.IssueFields{Title: finding.Title, Body: body, Labels: []string{"finding", string(finding.Severity)}},
		places: []anchor.Place{{Path: finding.Path, Symbol: finding.Symbol}},
	})
}

// FromRun opens an issue for a run that failed or could not run, with a deliverable for each error. Asked again, it gives the same issue.
func (s *Service) FromRun(ctx context.Context, actor *models.Account, ref models.RunRef) (*models.Issue, error) {
	at, err := s.fetched(ctx, actor, ref.Repo, models.Author)
	if err != nil {
		return nil, err
	}
	run, err := s.Audits.Get(ctx, actor, ref)
	if err != nil {
		return nil, err
	}
	if run.Status != check.Fail && run.Status != check.Error {
		return nil, models.Errorf(models.Conflict, "Run %d has not failed. Open an issue by hand instead.", run.ID)
	}
	return s.derive(ctx, actor, at.repo, describeRun(run))
}

// derived is an issue that Assay drafts. Its places are as of its commit.
type derived struct {
	origin, commit string
	fields         models.IssueFields
	places         []anchor.Place
}

func describeRun(run *models.Run) derived {
	draft := derived{origin: fmt.Sprint("run ", run.ID), commit: run.Head}
	var body strings.Builder
	var failed []string
	fmt.Fprintf(&body, "From [run %d](/repos/%s/runs/%d) of %s, at %s.\n", run.ID, run.Repo.Name, run.ID, codeSpan(run.Branch), git.Short(run.Head))
	for _, result := range run.Results {
		if !result.Blocks() {
			continue
		}
		failed = append(failed, result.Name)
		fmt.Fprintf(&body, "\n## %s\n\n%s\n\n", codeSpan(result.Name), codeSpan(result.Summary))
		for _, finding := range result.Findings {
			if finding.Severity != check.SeverityError {
				continue
			}
			if draft.places = append(draft.places, anchor.Place{Path: finding.Path, Symbol: finding.Symbol}); len(draft.places) <= maxCopiedFindings {
				fmt.Fprintf(&body, "- [ ] CT_%02d %s\n", len(draft.places), codeSpan(strings.TrimPrefix(finding.Path+": "+finding.Message, ": ")))
			}
		}
	}
	if more := len(draft.places) - maxCopiedFindings; more > 0 {
		fmt.Fprintf(&body, "\nThe run has %d more.\n", more)
		draft.places = draft.places[:maxCopiedFindings]
	}
	title := fmt.Sprintf("Run %d failed on %s: %s", run.ID, run.Branch, strings.Join(failed, ", "))
	draft.fields = models.IssueFields{Title: oneLine(strings.TrimSuffix(title, ": ")), Body: body.String(), Labels: []string{"failed run"}}
	return draft
}

func (s *Service) derive(ctx context.Context, actor *models.Account, of *models.Repo, draft derived) (issue *models.Issue, err error) {
	draft.fields.Body = models.Shorten(draft.fields.Body, models.MaxBody)
	err = s.locked(ctx, of, func(at target) (err error) {
		if at.has(ctx, draft.commit) {
			draft.fields.CommitAnchors = []string{draft.commit}
			if draft.fields.SymbolAnchors, err = s.anchorsAt(ctx, at, draft.commit, draft.places); err != nil {
				return err
			}
		}
		if err := cleanFields(ctx, s.DB.Read, of.ID, &draft.fields, ""); err != nil {
			return err
		}
		dangling, _, err := s.lacking(ctx, at, at.tip, draft.fields.SymbolAnchors)
		if err != nil {
			return err
		}
		issue, err = s.insert(ctx, actor, &models.Issue{Repo: of, IssueFields: draft.fields, Dangling: dangling, Origin: draft.origin})
		return err
	})
	return issue, err
}

// anchorsAt gives each place's symbol, or else its file, if the commit holds either.
func (s *Service) anchorsAt(ctx context.Context, at target, commit string, places []anchor.Place) (anchors []string, err error) {
	x, err := s.open(ctx, at, commit)
	if err != nil {
		return nil, err
	}
	defer x.Tree.Close()
	for _, place := range places {
		for _, written := range []string{place.Path + "::" + place.Symbol, place.Symbol, place.Path} {
			if parsed, err := anchor.Parse(written); err == nil && holds(x, parsed) {
				anchors = with(anchors, parsed)
				break
			}
		}
	}
	return anchors[:min(len(anchors), maxListed)], x.Err()
}

// codeSpan shows a program's output as it is, on one line of Markdown.
func codeSpan(text string) string {
	if text = oneLine(text); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + text + " " + fence
}

func oneLine(text string) string { return models.Shorten(models.OneLine(text), maxCopiedLine) }
