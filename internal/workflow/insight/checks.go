package insight

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/engine/check"
	"assay/internal/engine/check/moves"
	"assay/models"
)

// Checks gives the pass rate and the duration of runs and of each check.
func (s *Service) Checks(ctx context.Context, actor *models.Account, filter Filter) (*models.CheckTrend, error) {
	in, err := s.scopeOf(ctx, actor, filter)
	if err != nil {
		return nil, err
	}
	trend := &models.CheckTrend{Timeline: in.Timeline, Series: make([]models.CheckTally, len(in.Periods))}
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		days, err := in.tallies(ctx, db, "checks", finishedRuns)
		for _, day := range days {
			trend.Series[in.periodOf(day.Day)].Add(day.Checks)
		}
		return err
	})
	for i := range trend.Series {
		trend.Series[i].Add(models.CheckTally{}) // no map stays nil
		trend.Total.Add(trend.Series[i])
	}
	return trend, err
}

func countRuns(ctx context.Context, db bun.IDB, ids *bun.SelectQuery, into tallies) error {
	var runs []*models.Run
	err := db.NewSelect().Model(&runs).Column("id", "repo_id", "status", "created_at", "started_at", "finished_at").
		Where("id IN (?)", ids).Scan(ctx)
	if err != nil || len(runs) == 0 {
		return err
	}
	var results, unstable []struct {
		RunID    int64
		Name     string
		Status   check.Status
		Duration time.Duration
	}
	// An edit that never claimed to be a move has not failed at being one.
	err = db.NewSelect().Table("check_results").Column("run_id", "name", "status", "duration").
		Where("run_id IN (?) AND status != 'skipped'", ids).
		Where("NOT (name = ? AND role = ? AND status != 'error')", moves.Check.Name, check.Informs).Scan(ctx, &results)
	if err != nil {
		return err
	}
	err = db.NewSelect().Table("scenario_results").Column("run_id", "name").
		Where("run_id IN (?) AND status = 'unstable'", ids).Scan(ctx, &unstable)
	if err != nil {
		return err
	}
	byRun := map[int64]models.DailyTally{}
	for _, run := range runs {
		byRun[run.ID] = models.DailyTally{
			RepoID: run.RepoID, Day: dayOf(run.CreatedAt), Scenarios: models.ByName[models.Sightings]{},
			Checks: models.CheckTally{Runs: models.OutcomeOf(run.Status, run.Duration().Seconds()), Checks: models.ByName[models.Outcomes]{}},
		}
	}
	for _, result := range results {
		byRun[result.RunID].Checks.Checks[result.Name] = models.OutcomeOf(result.Status, result.Duration.Round(time.Millisecond).Seconds())
	}
	for _, scenario := range unstable {
		byRun[scenario.RunID].Scenarios[scenario.Name] = models.Sightings{Runs: 1, Latest: scenario.RunID}
	}
	for _, run := range runs {
		into.add(byRun[run.ID])
	}
	return nil
}
