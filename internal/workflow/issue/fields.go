package issue

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/uptrace/bun"

	"assay/internal/engine/anchor"
	"assay/internal/engine/issuetext"
	"assay/internal/workflow/account"
	"assay/internal/workflow/repo"
	"assay/models"
)

// The limits of an issue.
const (
	// maxListed is the most labels, symbol anchors or commit anchors.
	maxListed = 50
	// MaxDiscussion is the most characters in all its comments.
	MaxDiscussion = 2 << 20
	maxComments   = 1000
	maxLabel      = 50
)

// cleanFields refuses fields that are wrong whatever the code holds, and gives the rest their one spelling.
func cleanFields(ctx context.Context, db bun.IDB, repoID int64, fields *models.IssueFields, formerAssignee string) error {
	fields.Title, fields.Body = strings.TrimSpace(cleanText(fields.Title)), cleanText(fields.Body)
	if fields.Title == "" {
		return models.Errorf(models.Invalid, "An issue needs a title.")
	}
	var labels, symbols, commits, assignee error
	fields.Labels, labels = cleanLabels(fields.Labels)
	fields.SymbolAnchors, symbols = cleanList("symbol anchors", fields.SymbolAnchors, func(written string) (string, error) {
		parsed, err := anchor.Parse(written)
		if err != nil {
			return "", models.Errorf(models.Invalid, "%s", err)
		}
		return parsed, models.CheckLine("anchor", parsed)
	})
	fields.CommitAnchors, commits = cleanList("commit anchors", fields.CommitAnchors, func(written string) (string, error) {
		return written, models.CheckLine("commit anchor", written)
	})
	if fields.Assignee != formerAssignee {
		fields.Assignee, assignee = assignable(ctx, db, repoID, fields.Assignee)
	}
	return cmp.Or(models.CheckLine("title", fields.Title), checkMarkdown("body", fields.Body), labels, symbols, commits, assignee)
}

func checkMarkdown(what, text string) error {
	if err := models.CheckBody(what, text); err != nil {
		return err
	}
	if err := issuetext.CheckShape(text); err != nil {
		return models.Errorf(models.Invalid, "In the %s, %s.", what, err)
	}
	return nil
}

// cleanList drops blanks and repeats, and keeps the order.
func cleanList(what string, written []string, clean func(string) (string, error)) ([]string, error) {
	cleaned := []string{}
	for _, each := range written {
		if each = strings.TrimSpace(each); each == "" {
			continue
		}
		each, err := clean(each)
		if err != nil {
			return nil, err
		}
		if cleaned = with(cleaned, each); len(cleaned) > maxListed {
			return nil, models.Errorf(models.Invalid, "An issue can have at most %d %s.", maxListed, what)
		}
	}
	return cleaned, nil
}

// cleanLabels keeps the first spelling of labels that differ only in letter case.
func cleanLabels(written []string) ([]string, error) {
	spelled := map[string]string{}
	return cleanList("labels", written, func(label string) (string, error) {
		folded := strings.ToLower(label)
		label = cmp.Or(spelled[folded], label)
		spelled[folded] = label
		if utf8.RuneCountInString(label) > maxLabel || strings.Contains(label, ",") {
			return "", models.Errorf(models.Invalid, "A label has at most %d characters, and no comma.", maxLabel)
		}
		return label, models.CheckLine("label", label)
	})
}

func assignable(ctx context.Context, db bun.IDB, repoID int64, name string) (string, error) {
	if name = strings.TrimPrefix(strings.TrimSpace(name), "@"); name == "" {
		return "", nil
	}
	found, err := account.Find(ctx, db, name)
	if models.KindOf(err) == models.NotFound || err == nil && !found.RetiredAt.IsZero() {
		return "", models.Errorf(models.Invalid, "There is no account named %q to assign. Name one, or leave it empty.", name)
	}
	if err != nil {
		return "", err
	}
	sees, err := db.NewSelect().Model((*models.Repo)(nil)).Where("repo.id = ?", repoID).Apply(repo.Visible(found, "repo.id")).Exists(ctx)
	if err == nil && !sees {
		return "", models.Errorf(models.Invalid, "%s cannot see this repo. Assign a member, or ask an admin to add them.", found.Name)
	}
	return found.Name, err
}

// Assignees lists the names that an issue can be assigned to: in the repo, if one is named, or else in any.
func (s *Service) Assignees(ctx context.Context, actor *models.Account, repoName string) ([]string, error) {
	if err := actor.Require(models.Viewer); err != nil {
		return nil, err
	}
	query := s.DB.Read.NewSelect().Model((*models.Account)(nil)).Column("name").Where("retired_at IS NULL").OrderExpr("lower(name)")
	if repoName != "" {
		found, err := repo.Find(ctx, s.DB.Read, actor, repoName, models.Viewer)
		if err != nil {
			return nil, err
		}
		if found.MembersOnly {
			query.Where("role = ? OR id IN (SELECT account_id FROM repo_members WHERE repo_id = ?)", models.Admin, found.ID)
		}
	}
	var names []string
	err := query.Scan(ctx, &names)
	return append([]string{}, names...), err
}

// with gives a new list that also holds these values, each once.
func with(list []string, values ...string) []string {
	joined := append([]string{}, list...)
	for _, value := range values {
		if !slices.Contains(joined, value) {
			joined = append(joined, value)
		}
	}
	return joined
}

// without gives a new list that lacks these values.
func without(list []string, values ...string) []string {
	return slices.DeleteFunc(append([]string{}, list...), func(each string) bool { return slices.Contains(values, each) })
}
