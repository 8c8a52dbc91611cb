package views

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/check/golden"
	"assay/models"
)

// RepoURL is the page of a repo.
func RepoURL(name string) string { return "/repos/" + url.PathEscape(name) }

// ChangeURL is the page of a change, at its newest revision.
func ChangeURL(ref models.ChangeRef) string {
	return fmt.Sprintf("%s/changes/%d", RepoURL(ref.Repo), ref.Number)
}

// RunURL is the page of a run.
func RunURL(ref models.RunRef) string { return fmt.Sprintf("%s/runs/%d", RepoURL(ref.Repo), ref.ID) }

// withQuery adds the kept query to a path, with pairs of a name and a value set anew. Empty values are left out.
func withQuery(path string, kept url.Values, pairs ...string) string {
	query := url.Values{}
	maps.Copy(query, kept)
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// revisionQuery pins a URL under a change to one revision and layout.
func revisionQuery(id int64, layout Layout) string {
	return fmt.Sprintf("?revision=%d&layout=%s", id, layout)
}

func artifactURL(runURL, hash string) string { return runURL + "/artifacts/" + url.PathEscape(hash) }

func textDiffURL(runURL string, difference golden.Difference, layout Layout) string {
	return runURL + "/diff?" + url.Values{
		"channel": {string(difference.Channel)}, "before": {difference.Before}, "after": {difference.After}, "layout": {string(layout)},
	}.Encode()
}

// WholeURL asks a diff's URL for every line.
func WholeURL(diffURL string) string { return diffURL + "&lines=all" }
