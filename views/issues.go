package views

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/models"
)

// The forms of the Issues pages.
const (
	IssueForm   = "issue"
	CommentForm = "comment"
	DetailsForm = "details"
	PrefixForm  = "prefix"
)

// IssuesURL is the list of a repo's issues.
func IssuesURL(repo string) string { return RepoURL(repo) + "/issues" }

// IssueURL is the page of an issue.
func IssueURL(ref models.IssueRef) string {
	return fmt.Sprintf("%s/%d", IssuesURL(ref.Repo), ref.Number)
}

func issuesWithURL(repo, name, value string) string {
	return withQuery(IssuesURL(repo), nil, name, value)
}

// IssueList is the input of the list of issues.
type IssueList struct {
	*models.IssuePage
	Repo *models.Repo
	// Filter is the URL's query.
	Filter   url.Values
	Accounts []string
}

// with is the list's URL with one filter changed, from the first page on. No value removes the filter.
func (l IssueList) with(name string, values ...string) string {
	query := url.Values{}
	maps.Copy(query, l.Filter)
	query.Del("page")
	query[name] = values
	return withQuery(IssuesURL(l.Repo.Name), query)
}

func (l IssueList) state() string { return cmp.Or(strings.ToLower(l.Filter.Get("state")), "open") }

func (l IssueList) labels() []string { return distinct(l.Filter["label"]) }

func (l IssueList) filtered() bool {
	return len(l.labels()) > 0 || slices.ContainsFunc([]string{"q", "assignee", "author", "anchor", "commit", "dangling"},
		func(name string) bool { return l.Filter.Get(name) != "" })
}

// appliedFilter is a filter that has no field of its own, and the URL that drops it.
type appliedFilter struct{ name, value, without string }

func (l IssueList) applied() (filters []appliedFilter) {
	for i, label := range l.labels() {
		filters = append(filters, appliedFilter{"label", label, l.with("label", slices.Delete(l.labels(), i, i+1)...)})
	}
	for _, name := range []string{"anchor", "commit", "dangling"} {
		if value := l.Filter.Get(name); value != "" {
			filters = append(filters, appliedFilter{name, value, l.with(name)})
		}
	}
	return filters
}

// IssueDraft is the input of the form for a new issue or an edit.
type IssueDraft struct {
	models.IssueFields
	// Issue is nil for a new one. Version is the one that the fields were written over.
	Issue   *models.Issue
	Version int
	Clashes []models.IssueClash
	// KnownLabels and Accounts are offered.
	KnownLabels, Accounts []string
}

func issueSignal(state models.IssueState) signal {
	if state == models.IssueOpen {
		return signal{"Open", "issue", "busy"}
	}
	return good("Closed")
}

func issueEventSignal(kind models.IssueEventKind) signal {
	switch kind {
	case models.IssueWasClosed, models.IssueTicked, models.AnchorFound:
		return signal{icon: "check", tone: "neutral"}
	case models.IssueWasReopened:
		return issueSignal(models.IssueOpen)
	case models.IssueClashed, models.AnchorDangled:
		return caution("")
	default:
		return signal{icon: "pencil", tone: "neutral"}
	}
}

// labelHue gives a label the same one of the style sheet's colours everywhere.
func labelHue(label string) string {
	const hues = 8
	return fmt.Sprint("hue-", crc32.ChecksumIEEE([]byte(strings.ToLower(label)))%hues)
}

const noValue = "—"

func countOrDash(n *int, noun string) string {
	if n == nil {
		return noValue
	}
	return count(*n, noun)
}

// linkReason says why a change and an issue are listed with each other.
func linkReason(link models.IssueLink) string {
	var reasons []string
	if link.Closes {
		reasons = append(reasons, "closes it on merge")
	} else if link.Names {
		reasons = append(reasons, "names it")
	}
	if len(link.Touches) > 0 {
		reasons = append(reasons, "touches "+count(len(link.Touches), "anchor"))
	}
	return strings.Join(reasons, ", ")
}

func (l IssueList) pageURL(page int) string { return l.with("page", strconv.Itoa(page)) }
