package attempt

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/workflow/repo"
	"assay/models"
)

const (
	// defaultSimilar is how many attempts a search gives unless told.
	defaultSimilar = 5

	// Age costs an entry at most this share of its score, and half of that in a halfLife. So it orders near equals, and hides nothing.
	agePenalty = 0.2
	halfLife   = 30 * 24 * time.Hour
	// usualSize is the length of a task and its files beyond which they start to match by chance.
	usualSize = 200
)

// SimilarInput describes a task by its words, its files or both.
type SimilarInput struct {
	Repo, Query string
	Files       []string
	// Outcome and Limit are optional.
	Outcome string
	Limit   int
}

// query is a checked SimilarInput.
type query struct {
	repoID  int64
	text    string
	files   []string
	outcome models.AttemptOutcome
	limit   int
}

// Similar searches the whole journal for attempts that share words, files or, with an embedding model, meaning with a task.
func (s *Service) Similar(ctx context.Context, actor *models.Account, in SimilarInput) (*models.SimilarAttempts, error) {
	of, err := repo.Find(ctx, s.DB.Read, actor, in.Repo, models.Viewer)
	if err != nil {
		return nil, err
	}
	var bounds trimmer
	q := query{repoID: of.ID, text: bounds.text("q", in.Query, maxText), files: bounds.set("file", in.Files, cleanPath)}
	if q.outcome, q.limit, err = narrowing(in.Outcome, cmp.Or(in.Limit, defaultSimilar)); err != nil {
		return nil, err
	}
	if q.text == "" && len(q.files) == 0 {
		return nil, models.Errorf(models.Invalid, "Say what to look for: some words of the task, or a file.")
	}
	return s.search(ctx, q)
}

func (s *Service) search(ctx context.Context, q query) (*models.SimilarAttempts, error) {
	found := &models.SimilarAttempts{Attempts: []*models.SimilarAttempt{}}
	matches, err := byTerms(ctx, s.DB.Read, q)
	if err != nil {
		return nil, err
	}
	near, err := s.byMeaning(ctx, q)
	if err != nil {
		found.Note = "Only words and files were searched: " + models.Storable(err.Error())
	}
	scores := map[int64]float64{}
	for _, each := range slices.Concat(matches, near) {
		scores[each.id] += each.score
	}
	if err := weigh(ctx, s.DB.Read, scores, s.DB.Now()); err != nil {
		return nil, err
	}
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b int64) int { return bestFirst(candidate{a, scores[a]}, candidate{b, scores[b]}) })
	entries, err := inOrder(ctx, s.DB.Read, q.repoID, ids[:min(len(ids), q.limit)])
	for _, entry := range entries {
		found.Attempts = append(found.Attempts, &models.SimilarAttempt{
			Attempt: *entry, Score: math.Round(scores[entry.ID]*1000) / 1000, SharedFiles: shared(entry.Files, q.files),
		})
	}
	return found, err
}

// weigh lowers the scores of old entries, and of sprawling ones.
func weigh(ctx context.Context, db bun.IDB, scores map[int64]float64, now time.Time) error {
	if len(scores) == 0 {
		return nil
	}
	var rows []struct {
		ID, Size   int64
		FinishedAt time.Time
	}
	err := db.NewSelect().Table("attempts").ColumnExpr("id, finished_at, length(task) + length(files) AS size").
		Where("id IN (?)", bun.List(slices.Collect(maps.Keys(scores)))).Scan(ctx, &rows)
	for _, row := range rows {
		freshness := math.Exp2(-float64(max(0, now.Sub(row.FinishedAt))) / float64(halfLife))
		sprawl := math.Log10(max(1, float64(row.Size)/usualSize))
		scores[row.ID] *= (1 - agePenalty*(1-freshness)) / (1 + sprawl/2)
	}
	return err
}
