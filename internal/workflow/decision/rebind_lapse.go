package decision

import (
	"context"
	"slices"
	"time"

	"assay/models"
)

func hasLapsed(attempt *models.Rebind, now time.Time) bool {
	return attempt.State == models.RebindOpen && !now.Before(attempt.ExpiresAt)
}

// recordLapses writes the history of leases that ran out since the decision's last edit.
func (s *Service) recordLapses(ctx context.Context, d *models.Decision) error {
	var open []*models.Rebind
	err := s.DB.Read.NewSelect().Model(&open).Where("decision_id = ? AND state = ?", d.ID, models.RebindOpen).Scan(ctx)
	if err == nil && slices.ContainsFunc(open, func(attempt *models.Rebind) bool { return hasLapsed(attempt, s.DB.Now()) }) {
		_, err = s.write(ctx, models.Operator(), d.RepoID, d.ID, d.Sync, func(*edit) error { return nil })
	}
	return err
}
