package api

import (
	"context"

	"assay/internal/workflow/attempt"
	"assay/models"
)

const attemptsRoute = "/repos/{name}/attempts"

func (s *server) attemptRoutes() {
	type (
		recordAttempt struct {
			RepoPath
			Body attempt.RecordInput
		}
		listAttempts struct {
			RepoPath
			Outcome string `query:"outcome" doc:"success, failure or rollback"`
			File    string `query:"file"`
			Before  int64  `query:"before" doc:"The previous page's next"`
			Limit   int    `query:"limit"`
		}
		similarAttempts struct {
			RepoPath
			Query   string   `query:"q" doc:"The task, in any words"`
			Files   []string `query:"file,explode" doc:"Files that the task is likely to edit"`
			Outcome string   `query:"outcome" doc:"success, failure or rollback"`
			Limit   int      `query:"limit"`
		}
		attemptStats struct {
			RepoPath
			Days int `query:"days" doc:"The length of the trend; the default is 30"`
		}
		getAttempt struct {
			RepoPath
			ID int64 `path:"id"`
		}
		lessonList struct {
			Lessons []*models.AttemptLesson `json:"lessons"`
		}
	)
	creating(s, "POST "+attemptsRoute, "Record an attempt in the journal, once for each key",
		func(ctx context.Context, actor *models.Account, in *recordAttempt) (*models.Attempt, error) {
			in.Body.Repo = in.Repo
			return s.Attempts.Record(ctx, actor, in.Body)
		})
	route(s, "GET "+attemptsRoute, "List the journal, last recorded first",
		func(ctx context.Context, actor *models.Account, in *listAttempts) (*models.AttemptPage, error) {
			return s.Attempts.List(ctx, actor, attempt.ListInput{Repo: in.Repo, Outcome: in.Outcome, File: in.File, Before: in.Before, Limit: in.Limit})
		})
	route(s, "GET "+attemptsRoute+"/similar", "Find the attempts most like a task",
		func(ctx context.Context, actor *models.Account, in *similarAttempts) (*models.SimilarAttempts, error) {
			return s.Attempts.Similar(ctx, actor, attempt.SimilarInput{Repo: in.Repo, Query: in.Query, Files: in.Files, Outcome: in.Outcome, Limit: in.Limit})
		})
	route(s, "GET "+attemptsRoute+"/stats", "Get the success rate, recent failures, attempts per file and the daily trend",
		func(ctx context.Context, actor *models.Account, in *attemptStats) (*models.AttemptStats, error) {
			return s.Attempts.Stats(ctx, actor, in.Repo, in.Days)
		})
	route(s, "GET "+attemptsRoute+"/{id}", "Get an attempt, with its diff",
		func(ctx context.Context, actor *models.Account, in *getAttempt) (*models.Attempt, error) {
			return s.Attempts.Get(ctx, actor, in.Repo, in.ID)
		})
	route(s, "GET /repos/{name}/changes/{n}/lessons", "List earlier failures on the symbols that a change edits",
		func(ctx context.Context, actor *models.Account, in *ChangePath) (lessonList, error) {
			lessons, err := s.Attempts.Lessons(ctx, actor, in.ref())
			return lessonList{lessons}, err
		})
}
