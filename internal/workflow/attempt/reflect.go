package attempt

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"assay/internal/storage/database"
	"assay/models"
)

const (
	// modelTimeout leaves room for the waits that a busy endpoint asks for.
	modelTimeout = 6 * time.Minute
	maxAnswer    = 1000
)

// WorkReflection puts the model's reflection in place of the template's. On any error the template's stays, with the reason.
func (s *Service) WorkReflection(ctx context.Context, job models.ReflectJob) error {
	entry := &models.Attempt{ID: job.AttemptID}
	if err := s.DB.Read.NewSelect().Model(entry).WherePK().Scan(ctx); err != nil || entry.Reflection.Source == models.ByModel {
		return err
	}
	if reflection, err := s.fromModel(ctx, entry); err == nil {
		entry.Reflection = reflection
	} else {
		entry.Reflection.Note = "The model did not write this: " + quote(models.Storable(err.Error()))
	}
	// After a shutdown this write fails, and so the job starts again.
	return s.DB.Write(ctx, func(tx *database.Tx) error { return tx.Update(ctx, entry, "reflection") })
}

func (s *Service) fromModel(ctx context.Context, entry *models.Attempt) (models.Reflection, error) {
	endpoint, named, err := s.Panel.ForJournal(ctx)
	if err != nil || named.ReflectionModel == "" {
		return entry.Reflection, err
	}
	similar, err := s.search(ctx, query{repoID: entry.RepoID, text: entry.Task, files: entry.Files, limit: maxPrecedents + 1})
	if err = errors.Join(err, s.loadDiff(ctx, entry)); err != nil {
		return models.Reflection{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, modelTimeout)
	defer cancel()
	answer, err := endpoint.Ask(ctx, named.ReflectionModel, prompt(entry, similar.Attempts))
	if err != nil {
		return models.Reflection{}, err
	}
	return reflectionIn(answer, named.ReflectionModel)
}

// reflectionIn takes the last JSON object that has all four parts, since models put prose, fences and drafts around it.
func reflectionIn(answer, model string) (models.Reflection, error) {
	const maxSearched = 16 << 10
	answer = answer[max(0, len(answer)-maxSearched):]
	for start := strings.LastIndexByte(answer, '{'); start >= 0; start = strings.LastIndexByte(answer[:start], '{') {
		var parts models.Reflection
		if json.NewDecoder(strings.NewReader(answer[start:])).Decode(&parts) != nil {
			continue
		}
		complete := true
		for _, part := range []*string{&parts.WentWell, &parts.CouldImprove, &parts.NextTime, &parts.Lesson} {
			*part = models.Shorten(strings.Join(strings.Fields(models.Storable(*part)), " "), maxAnswer)
			complete = complete && *part != ""
		}
		if complete {
			parts.Source, parts.Model, parts.Note = models.ByModel, model, ""
			return parts, nil
		}
	}
	return models.Reflection{}, errors.New("its answer did not have the four parts of a reflection")
}
