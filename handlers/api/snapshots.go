package api

import (
	"context"

	"assay/internal/workflow/change"
	"assay/models"
)

const snapshotRoute = "/repos/{name}/snapshots"

func (s *server) snapshotRoutes() {
	type sendSnapshot struct {
		RepoPath
		Body change.SnapshotInput
	}
	creating(s, "POST "+snapshotRoute, "Send uncommitted work as a revision",
		func(ctx context.Context, actor *models.Account, in *sendSnapshot) (*ChangeDetail, error) {
			in.Body.Repo = in.Repo
			sent, err := s.Changes.SendSnapshot(ctx, actor, in.Body)
			if err != nil {
				return nil, err
			}
			return s.changeDetail(ctx, actor, sent.Ref())
		})
}
