package repo

import (
	"context"

	"assay/internal/engine/pattern"
	"assay/internal/storage/database"
	"assay/models"
)

const maxSecretSize = 64 << 10

var variableName = pattern.Lazy(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

// SecretInput sets one of a repo's secrets.
type SecretInput struct {
	Repo  string
	Name  string
	Value string
}

// SetSecret stores a variable for the repo's commands, in place of any of that name.
func (s *Service) SetSecret(ctx context.Context, actor *models.Account, in SecretInput) error {
	return s.DB.Write(ctx, func(tx *database.Tx) error {
		repo, err := Find(ctx, tx, actor, in.Repo, models.Admin)
		if err != nil {
			return err
		}
		if !variableName.MatchString(in.Name) {
			return models.Errorf(models.Invalid, "A secret is named like an environment variable: letters, digits and underscores, such as API_KEY.")
		}
		if in.Value == "" || len(in.Value) > maxSecretSize || models.CheckBody("value", in.Value) != nil {
			return models.Errorf(models.Invalid, "A secret needs a value: text of at most %d KiB.", maxSecretSize>>10)
		}
		secret := &models.RepoSecret{RepoID: repo.ID, Name: in.Name, Sealed: s.Vault.Seal(in.Value), UpdatedAt: tx.Now}
		_, err = tx.NewInsert().Model(secret).On("CONFLICT (repo_id, name) DO UPDATE").
			Set("sealed = EXCLUDED.sealed, updated_at = EXCLUDED.updated_at").Exec(ctx)
		if err != nil {
			return err
		}
		return tx.Insert(ctx, actor.Event(tx.Now, "secret.set", "set the secret "+in.Name).InRepo(repo.ID))
	})
}

// DeleteSecret forgets a secret.
func (s *Service) DeleteSecret(ctx context.Context, actor *models.Account, repoName, name string) error {
	return s.DB.Write(ctx, func(tx *database.Tx) error {
		repo, err := Find(ctx, tx, actor, repoName, models.Admin)
		if err != nil {
			return err
		}
		found, err := database.Touched(tx.NewDelete().Model(&models.RepoSecret{RepoID: repo.ID, Name: models.Storable(name)}).WherePK().Exec(ctx))
		if err != nil {
			return err
		}
		if !found {
			return models.Errorf(models.NotFound, "%s has no secret named %q.", repo.Name, name)
		}
		return tx.Insert(ctx, actor.Event(tx.Now, "secret.deleted", "deleted the secret "+name).InRepo(repo.ID))
	})
}

// Secrets lists a repo's secrets, still sealed.
func (s *Service) Secrets(ctx context.Context, actor *models.Account, repoName string) ([]*models.RepoSecret, error) {
	repo, err := Find(ctx, s.DB.Read, actor, repoName, models.Admin)
	if err != nil {
		return nil, err
	}
	secrets := []*models.RepoSecret{}
	err = s.DB.Read.NewSelect().Model(&secrets).Where("repo_id = ?", repo.ID).Order("name").Scan(ctx)
	return secrets, err
}

// SecretValues opens a repo's secrets for a run.
func (s *Service) SecretValues(ctx context.Context, repo *models.Repo) (map[string]string, error) {
	secrets, err := s.Secrets(ctx, models.Operator(), repo.Name)
	if err != nil {
		return nil, err
	}
	values := make(map[string]string, len(secrets))
	for _, secret := range secrets {
		if values[secret.Name], err = s.Vault.Open(secret.Sealed); err != nil {
			return nil, err
		}
	}
	return values, nil
}
