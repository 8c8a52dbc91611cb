package forge

import (
	"context"

	"assay/internal/storage/database"
	"assay/models"
)

// Notice calls for new statuses in the transaction that writes what a gate may rest on, so that no crash comes between the two.
func Notice(ctx context.Context, tx *database.Tx, record any) error {
	switch written := record.(type) {
	case *models.Event:
		return publishing.callFor(ctx, tx, written.RepoID)
	case *models.Repo:
		return publishing.callFor(ctx, tx, written.ID)
	case *models.Change:
		return publishing.callFor(ctx, tx, written.RepoID)
	case *models.Decision:
		return publishing.callFor(ctx, tx, written.RepoID)
	case *models.Binding:
		return publishing.callFor(ctx, tx, written.RepoID)
	case *models.Run:
		if written.ChangeID != 0 && written.State == models.RunDone {
			return publishing.callFor(ctx, tx, written.RepoID)
		}
	}
	return nil
}
