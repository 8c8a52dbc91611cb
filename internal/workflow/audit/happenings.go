package audit

import (
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"assay/internal/engine/check/tests"
	"assay/internal/engine/gate"
	"assay/models"
)

// The queries here are shared by the trends and by the history's filter, so that a chart and the runs behind it agree.

// IsFirstVerdict is a condition on "verdicts AS verdict".
const IsFirstVerdict = "NOT EXISTS (SELECT 1 FROM verdicts AS earlier WHERE earlier.change_id = verdict.change_id AND earlier.id < verdict.id)"

// Failures selects the failed tests of runs, as "failure".
func Failures(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("test_results AS failure").Where("failed AND run_id IS NOT NULL")
}

// OnlyFlaky narrows Failures to tests that also passed on the same tree, in that run or in another.
func OnlyFlaky(failures *bun.SelectQuery) *bun.SelectQuery {
	passed := failures.NewSelect().TableExpr("test_results AS other").ColumnExpr("1").
		Where("other.repo_id = failure.repo_id AND other.test = failure.test AND other.tree = failure.tree").
		Where("other.status = 'pass' AND other.run_id != failure.run_id") // within one run, two tests may share a name
	return failures.Where("label = ? OR EXISTS (?)", tests.Flaky, passed)
}

// OpenFindings selects the unsettled findings of open changes, as "finding" and "change".
func OpenFindings(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("changes AS change").Join("JOIN findings AS finding ON finding.change_id = change.id").
		Where("change.state = ? AND finding.status IN (?, ?)", models.ChangeOpen, models.FindingOpen, models.FindingClaimed)
}

// Regenerations selects those that made a commit, as "made".
func Regenerations(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("regenerations AS made").Where("made.state IN (?, ?)", models.RegenerationPushed, models.RegenerationOffered)
}

// Overrides selects the rulings that set the gate or a verdict aside, as "made".
func Overrides(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("rulings AS made").Where("made.kind != ?", models.Uphold)
}

// happening is something that a chart counts. Its query gives the values that a column of the runs behind it has.
type happening struct {
	column string
	query  *bun.SelectQuery
	// time and name are the query's columns for when it happened, and for whom or what. Without a time, the run's own counts.
	time, name string
}

func happenings(db bun.IDB) map[string]happening {
	verdicts := func(condition string, args ...any) happening {
		query := db.NewSelect().TableExpr("verdicts AS verdict").Column("verdict.revision_id").
			Join("JOIN accounts AS account ON account.id = verdict.account_id").Where(condition, args...)
		return happening{"run.revision_id", query, "verdict.created_at", "account.name"}
	}
	merged := db.NewSelect().Table("changes").Column("id").Where("state = 'merged'")
	unstable := db.NewSelect().Table("scenario_results").Column("run_id").Where("status = 'unstable'")
	return map[string]happening{
		"first-verdict":  verdicts(IsFirstVerdict),
		"approval":       verdicts("decision = ?", gate.Approve),
		"block":          verdicts("decision = ?", gate.Block),
		"person-block":   verdicts("decision = ? AND owner_id IS NULL", gate.Block),
		"agent-block":    verdicts("decision = ? AND owner_id IS NOT NULL", gate.Block),
		"merge":          {"run.change_id", merged, "ended_at", ""},
		"open-finding":   {"run.revision_id", OpenFindings(db).Column("change.revision_id"), "finding.created_at", ""},
		"flaky-test":     {"run.id", Failures(db).Apply(OnlyFlaky).Column("run_id").Where("repo_id IN (SELECT id FROM repos)"), "created_at", "test"},
		"flaky-scenario": {"run.id", unstable, "", "name"},
		"regeneration":   {"run.id", Regenerations(db).Column("run_id"), "created_at", ""},
		"override":       {"run.revision_id", Overrides(db).Column("revision_id"), "created_at", ""},
	}
}

// Happenings lists the values of Filter.With.
func (s *Service) Happenings() []string { return slices.Sorted(maps.Keys(happenings(s.DB.Read))) }
