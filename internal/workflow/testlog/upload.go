package testlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"assay/internal/engine/coverage"
	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
	"assay/internal/engine/runner"
	"assay/internal/storage/blob"
	"assay/internal/storage/database"
	"assay/internal/workflow/audit"
	"assay/internal/workflow/repo"
	"assay/models"
)

// Limits on uploads.
const (
	MaxUpload           = 32 << 20
	maxUploadsPerCommit = 200
	maxUploadedTests    = 100_000
)

var commitID = pattern.Lazy(`^[0-9a-f]{7,64}$`)

// UploadInput is one report for one commit.
type UploadInput struct {
	Repo, Commit string
	// Name is shown beside the report. Root is the folder in which a coverage tool ran. Both are optional.
	Name, Root string
	Content    []byte
}

func (in *UploadInput) clean() (err error) {
	in.Commit, in.Name = strings.ToLower(strings.TrimSpace(in.Commit)), cmp.Or(strings.TrimSpace(in.Name), "report")
	if !commitID.MatchString(in.Commit) {
		return models.Errorf(models.Invalid, "Name the commit by its id, as `git rev-parse HEAD` prints it. A branch may have moved on.")
	}
	if len(in.Content) > MaxUpload {
		return models.Errorf(models.Invalid, "The report is larger than %d MiB. Upload it in parts.", MaxUpload>>20)
	}
	if in.Root, err = policy.LocalPath("root", cmp.Or(in.Root, ".")); err != nil {
		return models.Errorf(models.Invalid, "%v.", err)
	}
	if in.Root == "." {
		in.Root = ""
	}
	return cmp.Or(models.CheckLine("name", in.Name), models.CheckLine("root", in.Root))
}

// Upload stores a JUnit or coverage report, whose format is told from its content. Sending one again changes nothing.
func (s *Service) Upload(ctx context.Context, sender Sender, in UploadInput) (*models.Upload, error) {
	found, err := s.repoFor(ctx, sender, in.Repo)
	if err != nil {
		return nil, err
	}
	if err := in.clean(); err != nil {
		return nil, err
	}
	measured, results, err := readReport(in)
	if err != nil {
		return nil, err
	}
	mirror, commit, err := s.Changes.FindCommit(ctx, found, in.Commit)
	if err != nil {
		return nil, err
	}
	// Shards finish together, and each merges into the total that the one before it left.
	unlock, err := s.Repos.Lock(ctx, found)
	if err != nil {
		return nil, err
	}
	defer unlock()
	upload := &models.Upload{
		RepoID: found.ID, CommitID: commit, Name: in.Name, Root: in.Root, Hash: blob.Hash(in.Content), Sender: sender.name(), Unmatched: []string{},
	}
	if same, err := s.admit(ctx, upload); same != nil || err != nil {
		return same, err
	}
	var total *models.CommitCoverage
	if results == nil {
		if total, err = s.mergeCoverage(ctx, mirror, upload, measured); err != nil {
			return nil, err
		}
	} else {
		upload.Format, upload.Failed, upload.Summary = models.JUnit, len(runner.Failures(results)), summarize(results)
	}
	if _, err := s.Blobs.Put(ctx, in.Content); err != nil {
		return nil, err
	}
	return upload, s.DB.Write(ctx, func(tx *database.Tx) error { return store(ctx, tx, upload, results, total) })
}

// readReport gives coverage or test results, and not both.
func readReport(in UploadInput) (measured coverage.Report, results []runner.Result, err error) {
	if measured, err = coverage.Read(in.Content); errors.Is(err, coverage.ErrUnknownFormat) {
		if results, err = runner.ReadJUnit(in.Content); err != nil {
			err = fmt.Errorf("it is not Go, LCOV or Cobertura coverage, and %w", err)
		}
	}
	if len(results) > maxUploadedTests {
		err = fmt.Errorf("it holds more than %d tests; upload it in parts", maxUploadedTests)
	}
	if err != nil {
		return measured, nil, models.Errorf(models.Invalid, "%s cannot be read: %s.", in.Name, models.Storable(err.Error()))
	}
	return measured, results, nil
}

// admit gives the earlier upload that this one repeats, or refuses one too many.
func (s *Service) admit(ctx context.Context, upload *models.Upload) (same *models.Upload, err error) {
	earlier, err := uploadsOf(ctx, s.DB.Read, upload.RepoID, upload.CommitID)
	if i := slices.IndexFunc(earlier, func(u *models.Upload) bool { return u.Hash == upload.Hash && u.Root == upload.Root }); i >= 0 {
		return earlier[i], nil
	}
	if len(earlier) >= maxUploadsPerCommit {
		return nil, models.Errorf(models.TooMany, "Commit %s has %d uploads, which is the limit. Join the reports first.", git.Short(upload.CommitID), len(earlier))
	}
	return nil, err
}

func summarize(results []runner.Result) string {
	ended := map[runner.Status]int{}
	for _, result := range results {
		ended[result.Status]++
	}
	return fmt.Sprintf("%d failed, %d passed, %d skipped", ended[runner.Fail]+ended[runner.Error], ended[runner.Pass], ended[runner.Skipped])
}

func store(ctx context.Context, tx *database.Tx, upload *models.Upload, results []runner.Result, total *models.CommitCoverage) error {
	upload.CreatedAt = tx.Now
	text := fmt.Sprintf("took %s for %s from %s", upload.Name, git.Short(upload.CommitID), upload.Sender)
	if err := tx.Insert(ctx, upload, models.Operator().Event(tx.Now, "report.uploaded", text).InRepo(upload.RepoID)); err != nil {
		return err
	}
	if total != nil {
		total.CreatedAt = tx.Now
		_, err := tx.NewInsert().Model(total).On("CONFLICT (repo_id, commit_id) DO UPDATE").
			Set("hash = EXCLUDED.hash, reports = EXCLUDED.reports, covered = EXCLUDED.covered, total = EXCLUDED.total").Exec(ctx)
		return err
	}
	rows := make([]*models.TestResult, len(results))
	for i, result := range results {
		rows[i] = audit.NewTestResult(upload.RepoID, result)
		rows[i].UploadID = upload.ID
	}
	return audit.StoreTests(ctx, tx, rows)
}

// Uploads lists the reports of a commit, oldest first. The commit is named by its whole id.
func (s *Service) Uploads(ctx context.Context, actor *models.Account, repoName, commit string) ([]*models.Upload, error) {
	found, err := repo.Find(ctx, s.DB.Read, actor, repoName, models.Viewer)
	if err != nil {
		return nil, err
	}
	return uploadsOf(ctx, s.DB.Read, found.ID, models.Storable(strings.ToLower(commit)))
}

func uploadsOf(ctx context.Context, db bun.IDB, repoID int64, commit string) ([]*models.Upload, error) {
	uploads := []*models.Upload{}
	err := db.NewSelect().Model(&uploads).Where("repo_id = ? AND commit_id = ?", repoID, commit).Order("id").Scan(ctx)
	return uploads, err
}
