package decision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/anchor"
	"assay/internal/engine/index"
	"assay/internal/engine/overlap"
	"assay/internal/engine/pattern"
	"assay/models"
)

const maxRelated = 20

// Briefing is what to know before an edit. It holds no superseded decision.
type Briefing struct {
	// Bound are tied to the code, those that need attention first.
	Bound []*models.Decision `json:"bound"`
	// Related only share words with the subject, closest first.
	Related []*models.Decision `json:"related"`
	// Truncated is set when more are bound than a page holds.
	Truncated bool                `json:"truncated"`
	Sync      *models.SyncMetrics `json:"sync_metrics"`
}

// Preflight tells what is decided about a subject: a folder, a file, an anchor or a topic.
func (s *Service) Preflight(ctx context.Context, actor *models.Account, repo, subject string) (*Briefing, error) {
	found, metrics, err := s.CatchUp(ctx, actor, repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	if subject = strings.TrimSpace(subject); subject == "" {
		return nil, models.Errorf(models.Invalid, "Give a path, an anchor or a topic, such as billing/invoices.py or \"refunds\".")
	}
	if err := models.CheckBody("subject", subject); err != nil {
		return nil, err
	}
	briefing := &Briefing{Sync: metrics}
	return briefing, s.DB.Snapshot(ctx, func(db bun.IDB) error {
		ids, err := boundAround(ctx, db, found.ID, subject)
		if err != nil {
			return err
		}
		if briefing.Bound, err = inOrder(ctx, db, ids[:min(len(ids), maxLimit)]); err != nil {
			return err
		}
		if briefing.Related, err = mostAbout(ctx, db, found.ID, overlap.Of(subject).Words, maxRelated); err != nil {
			return err
		}
		briefing.Truncated = len(ids) > maxLimit
		briefing.Related = slices.DeleteFunc(briefing.Related, func(d *models.Decision) bool { return slices.Contains(ids, d.ID) })
		return Fill(ctx, db, s.DB.Now(), slices.Concat(briefing.Bound, briefing.Related)...)
	})
}

// lineSuffix is how editors, compilers and links point into a file.
var lineSuffix = pattern.Lazy(`(:\d+([:-]\d+)?:?|#L\d+(-L\d+)?)$`)

// boundAround lists the decisions with a live binding in a place, or on code that holds it. The place "." is the whole repo.
// If there are none, it takes the place for the end of a path or for a symbol's name, in any letter case.
func boundAround(ctx context.Context, db bun.IDB, repoID int64, written string) (ids []int64, err error) {
	place, malformed := anchor.Parse(lineSuffix.ReplaceAllString(written, ""))
	if malformed != nil && strings.TrimRight(written, `/\`) != "." {
		return nil, nil //nolint:nilerr // it is a topic
	}
	file, _ := index.SplitAnchor(place)
	ids, err = boundWhere(ctx, db, repoID, func(bound string) bool { return place == "" || nested(place, bound) },
		"?0 = '' OR path = ?0 OR substr(path, 1, length(?1)) = ?1", file, file+"/")
	if err != nil || len(ids) > 0 || place == "" {
		return ids, err
	}
	return boundWhere(ctx, db, repoID, func(bound string) bool { return looselyNames(strings.ToLower(place), strings.ToLower(bound)) },
		"lower(anchor) LIKE '%' || lower(?) || '%'", file)
}

// boundWhere lists, most urgent first, the decisions with a live binding whose anchor or new place fits. The SQL narrows the anchors.
func boundWhere(ctx context.Context, db bun.IDB, repoID int64, fits func(string) bool, narrow string, args ...any) (ids []int64, err error) {
	var rows []struct {
		DecisionID       int64
		Anchor, NewPlace string
		Status           models.DecisionStatus
	}
	err = db.NewSelect().TableExpr("bindings").Join("JOIN decisions ON decisions.id = bindings.decision_id").
		ColumnExpr("decision_id, anchor, new_place, status").Where("bindings.repo_id = ? AND state = ? AND superseded_by IS NULL", repoID, models.BindingLive).
		Where(narrow+" OR new_place <> ''", args...).Order("decision_id DESC").Scan(ctx, &rows)
	urgency, statuses := map[int64]int{}, models.DecisionStatuses()
	for _, row := range rows {
		if fits(row.Anchor) || row.NewPlace != "" && fits(row.NewPlace) {
			ids, urgency[row.DecisionID] = append(ids, row.DecisionID), slices.Index(statuses, row.Status)
		}
	}
	slices.SortStableFunc(ids, func(a, b int64) int { return cmp.Compare(urgency[a], urgency[b]) })
	return slices.Compact(ids), err
}

// looselyNames reports whether a place is nested with an anchor that has lost some of its folders, or is a part of its symbol's name.
func looselyNames(place, bound string) bool {
	if _, symbol := index.SplitAnchor(bound); symbol != "" && strings.Contains("."+symbol+".", "."+place+".") {
		return true
	}
	for more := true; more; _, bound, more = strings.Cut(bound, "/") {
		if nested(place, bound) {
			return true
		}
	}
	return false
}

// nested reports whether two places are the same, or one holds the other.
func nested(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if strings.Contains(a, "::") {
		return a == b || strings.HasPrefix(b, a+".")
	}
	return a == b || strings.HasPrefix(b, a+"/") || strings.HasPrefix(b, a+"::")
}
