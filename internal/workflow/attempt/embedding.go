package attempt

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/uptrace/bun"

	"assay/internal/engine/chat"
	"assay/internal/storage/database"
	"assay/models"
)

const (
	embedBatch      = 32
	maxEmbeddedText = 1000
	// queryTimeout is how long a search waits for the endpoint before it does without.
	queryTimeout = 5 * time.Second
	// leastCosine is where two tasks start to count as related.
	leastCosine = 0.4
)

type attemptEmbedding struct {
	Model             string
	AttemptID, RepoID int64
	Outcome           models.AttemptOutcome
	Signs, Vector     []byte
}

// WorkEmbeddings embeds each task that the model has not seen, so a model that is set late reaches old entries too.
func (s *Service) WorkEmbeddings(ctx context.Context, _ models.EmbedJob) error {
	for after := int64(0); ; {
		endpoint, named, err := s.Panel.ForJournal(ctx)
		if err != nil || named.EmbeddingModel == "" {
			return err
		}
		var entries []*models.Attempt
		err = s.DB.Read.NewSelect().Model(&entries).Column("id", "repo_id", "outcome", "task").Where("id > ?", after).
			Where("NOT EXISTS (SELECT 1 FROM attempt_embeddings WHERE model = ? AND attempt_id = attempt.id)", named.EmbeddingModel).
			Order("id").Limit(embedBatch).Scan(ctx)
		if err != nil || len(entries) == 0 {
			return err
		}
		if err := s.embed(ctx, endpoint, named.EmbeddingModel, entries); err != nil {
			slog.WarnContext(ctx, "the journal could not be embedded", "error", err)
			if busy, is := errors.AsType[*chat.BusyError](err); is {
				return database.Later(max(busy.Wait, time.Minute))
			}
			return database.Later(time.Minute)
		}
		after = entries[len(entries)-1].ID
	}
}

func (s *Service) embed(ctx context.Context, endpoint chat.Endpoint, model string, entries []*models.Attempt) error {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = models.Shorten(entry.Task, maxEmbeddedText)
	}
	asking, cancel := context.WithTimeout(ctx, modelTimeout)
	defer cancel()
	vectors, err := endpoint.Embed(asking, model, texts)
	if err != nil {
		return err
	}
	rows := make([]attemptEmbedding, len(entries))
	for i, entry := range entries {
		rows[i] = attemptEmbedding{
			Model: model, AttemptID: entry.ID, RepoID: entry.RepoID, Outcome: entry.Outcome, Signs: signsOf(vectors[i]), Vector: quantize(vectors[i]),
		}
	}
	return s.DB.Write(ctx, func(tx *database.Tx) error {
		_, err := tx.NewInsert().Model(&rows).On("CONFLICT DO NOTHING").Exec(ctx)
		return err
	})
}

// byMeaning scores the entries nearest to the query from 0 to 1. With no embedding model it gives none.
func (s *Service) byMeaning(ctx context.Context, q query) (near []candidate, err error) {
	endpoint, named, err := s.Panel.ForJournal(ctx)
	if err != nil || named.EmbeddingModel == "" || q.text == "" {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	vectors, err := endpoint.Embed(asking, named.EmbeddingModel, []string{models.Shorten(q.text, maxEmbeddedText)})
	if err != nil {
		return nil, err
	}
	ids, err := nearestBySigns(ctx, s.DB.Read, q, named.EmbeddingModel, signsOf(vectors[0]))
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	var rows []attemptEmbedding
	err = s.DB.Read.NewSelect().Model(&rows).Where("model = ? AND attempt_id IN (?)", named.EmbeddingModel, bun.List(ids)).Scan(ctx)
	sought := quantize(vectors[0])
	for _, row := range rows {
		if closeness := cosine(sought, row.Vector); closeness > leastCosine {
			near = append(near, candidate{row.AttemptID, (closeness - leastCosine) / (1 - leastCosine)})
		}
	}
	return near, err
}

func nearestBySigns(ctx context.Context, db bun.IDB, q query, model string, sought []byte) (ids []int64, err error) {
	scan := db.NewSelect().Model((*attemptEmbedding)(nil)).Column("attempt_id", "signs").Where("repo_id = ? AND model = ?", q.repoID, model)
	if q.outcome != "" {
		scan.Where("outcome = ?", q.outcome)
	}
	rows, err := scan.Rows(ctx)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var best shortlist
	for rows.Next() {
		var row attemptEmbedding
		if err := rows.Scan(&row.AttemptID, &row.Signs); err != nil {
			return nil, err
		}
		best.offer(candidate{row.AttemptID, float64(agreement(sought, row.Signs))})
	}
	for _, each := range best.sorted() {
		ids = append(ids, each.id)
	}
	return ids, rows.Err()
}
