package change

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"assay/models"
)

// loadPullAuthors works out who opened each change's pull requests or pushed to them, by today's map of logins to accounts.
func loadPullAuthors(ctx context.Context, db bun.IDB, changes []*models.Change) error {
	byID := map[int64]*models.Change{}
	var ids []int64
	for _, change := range changes {
		change.PullLogins, change.PullAccounts, change.UnknownLogins = nil, nil, nil
		byID[change.ID], ids = change, append(ids, change.ID)
	}
	if len(ids) == 0 {
		return nil
	}
	var authors []struct {
		ChangeID, AccountID int64
		Login, Head         string
		Namesake            bool
	}
	// A regeneration is the server's own push, whoever owns its token.
	err := db.NewSelect().TableExpr("pull_authors AS a").ColumnExpr("a.change_id, a.login, a.head, coalesce(u.account_id, 0) AS account_id").
		ColumnExpr("EXISTS (SELECT 1 FROM accounts WHERE lower(name) = a.login) AS namesake").Order("a.login").
		Join("LEFT JOIN forge_users AS u ON u.repo_id = a.repo_id AND u.login = a.login").Where("a.change_id IN (?)", bun.List(ids)).
		Where("a.head = '' OR a.head NOT IN (SELECT coalesce(commit_id, '') FROM regenerations WHERE change_id = a.change_id)").Scan(ctx, &authors)
	if err != nil || len(authors) == 0 {
		return err
	}
	var revisions []*models.Revision
	if err := db.NewSelect().Model(&revisions).Column("change_id", "head", "proofs").Where("change_id IN (?)", bun.List(ids)).Order("id").Scan(ctx); err != nil {
		return err
	}
	for _, author := range authors {
		first := slices.IndexFunc(revisions, func(r *models.Revision) bool { return r.ChangeID == author.ChangeID && r.Head == author.Head })
		if first >= 0 && len(revisions[first].Proofs) > 0 {
			continue // a clean merge or rebase adds no content
		}
		change := byID[author.ChangeID]
		change.PullLogins = append(change.PullLogins, author.Login)
		if author.AccountID != 0 {
			change.PullAccounts = append(change.PullAccounts, author.AccountID)
		} else if !author.Namesake && !slices.Contains(change.UnknownLogins, author.Login) {
			change.UnknownLogins = append(change.UnknownLogins, author.Login)
		}
	}
	return nil
}
