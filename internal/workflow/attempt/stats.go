package attempt

import (
	"cmp"
	"context"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/workflow/repo"
	"assay/models"
)

// The lengths of a trend.
const (
	DefaultDays = 30
	maxDays     = 366
)

const (
	maxRecentFailures = 5
	maxFilesCounted   = 20

	outcomeCounts = `count(*) AS total, count(*) FILTER (WHERE outcome = 'success') AS successes,
		count(*) FILTER (WHERE outcome = 'failure') AS failures, count(*) FILTER (WHERE outcome = 'rollback') AS rollbacks`
)

// Stats sums up the whole journal. Only the trend keeps to the last days; 0 means DefaultDays.
func (s *Service) Stats(ctx context.Context, actor *models.Account, repoName string, days int) (*models.AttemptStats, error) {
	of, err := repo.Find(ctx, s.DB.Read, actor, repoName, models.Viewer)
	if err != nil {
		return nil, err
	}
	if days = cmp.Or(days, DefaultDays); days < 1 || days > maxDays {
		return nil, models.Errorf(models.Invalid, "A trend covers from 1 to %d days.", maxDays)
	}
	stats := &models.AttemptStats{RecentFailures: []*models.Attempt{}, Files: []models.FileAttempts{}}
	err = s.DB.Snapshot(ctx, func(db bun.IDB) error {
		counts := func(table string) *bun.SelectQuery {
			return db.NewSelect().Table(table).ColumnExpr(outcomeCounts).Where("repo_id = ?", of.ID)
		}
		if err := counts("attempts").Scan(ctx, &stats.AttemptCounts); err != nil {
			return err
		}
		err := counts("attempt_files").Column("path").Group("path").Order("total DESC", "failures DESC", "path").Limit(maxFilesCounted).Scan(ctx, &stats.Files)
		if err != nil {
			return err
		}
		if stats.Trend, err = trend(ctx, counts("attempts"), s.DB.Now(), days); err != nil {
			return err
		}
		return selectEntries(db, &stats.RecentFailures, of.ID).Where("attempt.outcome = ?", models.AttemptFailure).
			Order("attempt.finished_at DESC", "attempt.id DESC").Limit(maxRecentFailures).Scan(ctx)
	})
	rate(&stats.AttemptCounts)
	for i := range stats.Files {
		rate(&stats.Files[i].AttemptCounts)
	}
	return stats, err
}

func trend(ctx context.Context, counts *bun.SelectQuery, now time.Time, days int) ([]models.DayAttempts, error) {
	first := now.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
	var busy []models.DayAttempts
	if err := counts.ColumnExpr("CAST(date(finished_at) AS TEXT) AS day").Where("finished_at >= ?", first).Group("day").Scan(ctx, &busy); err != nil {
		return nil, err
	}
	byDay := map[string]models.AttemptCounts{}
	for _, each := range busy {
		byDay[each.Day] = each.AttemptCounts
	}
	all := make([]models.DayAttempts, days)
	for i := range all {
		day := first.AddDate(0, 0, i).Format(time.DateOnly)
		all[i] = models.DayAttempts{Day: day, AttemptCounts: byDay[day]}
		rate(&all[i].AttemptCounts)
	}
	return all, nil
}

func rate(counts *models.AttemptCounts) {
	if counts.Total > 0 {
		counts.SuccessRate = float64(counts.Successes) / float64(counts.Total)
	}
}
