package attempt_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "assay/internal/app/apptest"
	"assay/internal/workflow/attempt"
	"assay/internal/workflow/panel"
	"assay/models"
)

type modelRequest struct {
	Messages []struct{ Content string }
	Input    []string
}

func serveModels(t *testing.T, f *Fixture, named panel.JournalModels, answer func(http.ResponseWriter, modelRequest)) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request modelRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || (r.URL.Path == "/embeddings") != (request.Input != nil) {
			t.Errorf("%s got %+v: %v", r.URL, request, err)
		}
		answer(w, request)
	}))
	t.Cleanup(server.Close)
	Check(t, f.Panel.SetEndpoint(t.Context(), f.Admin, panel.EndpointInput{URL: server.URL, Key: "the-key", JournalModels: named}))
}

func say(w http.ResponseWriter, text string) {
	fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, text)
}

func TestTheTemplateTellsTheFacts(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	checks := []models.AttemptCheck{{Name: "guards", Status: "pass"}, {Name: "lint", Status: "fail", Summary: "unused\nimport"}}
	gap := regexp.MustCompile(`  |\.\.|: ?\.| \.|^$|\n`)
	for want, in := range map[string]input{
		"An edit to a, b, c and 1 more did not pass. The lint check failed: unused import.":   {Files: []string{"a", "b", "c", "d"}, Checks: checks},
		"passed after 1 retry. At first, test_tax failed.":                                    {Outcome: "success", Tries: []string{"test_tax failed"}},
		"At first, the guards check did not pass: 1 problem. It reported “a.py:3: too long”.": {Outcome: "success", Checks: checks[:1], Tries: []string{"guards: 1 problem\na.py:3: too long"}},
		"refused by a guard: b is locked. Leave it.":                                          {Refused: true, Checks: checks[:1], FailureAnalysis: "guards: b is locked\nb is locked. Leave it."},
		"passed after 2 retries.":          {Outcome: "success", Retries: 2},
		"refused by a guard: a is locked.": {Refused: true, FailureAnalysis: "a is locked."},
		"Run test_tax before":              {Tests: models.AttemptTests{Failed: 1, Failures: []string{"test_tax"}}},
		"No passing test is recorded":      {Outcome: "success"},
		"no cause is recorded":             {Checks: []models.AttemptCheck{{Status: "fail"}}, Tests: models.AttemptTests{Failures: []string{""}}},
		"The task “Tidy” was given up.":    {Outcome: "rollback"},
	} {
		in.Key, in.Task = want, "Tidy"
		got := record(t, f, in).Reflection
		parts := []string{got.WentWell, got.CouldImprove, got.NextTime, got.Lesson}
		if !strings.Contains(strings.Join(parts, " "), want) || slices.ContainsFunc(parts, gap.MatchString) || got.Source != models.ByTemplate {
			t.Errorf("got %q, want %q", parts, want)
		}
	}
}

func TestAModelReflectsAfterTheWaitItAsksFor(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	for i := range 5 {
		record(t, f, input{Task: fmt.Sprint("Round refund ", i), FailureAnalysis: "cents were lost"})
	}
	asked, prompts := make(chan time.Time, 9), make(chan string, 9)
	serveModels(t, f, panel.JournalModels{ReflectionModel: "small"}, func(w http.ResponseWriter, request modelRequest) {
		if asked <- time.Now(); len(asked) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		prompts <- request.Messages[0].Content
		say(w, "Here {it} is:\n```json\n"+`{"went_well": "a", "could_improve": "b", "next_time": "c {", "lesson": "d", "note": "e"}`+"\n```")
	})
	long := strings.Repeat("word\n", 100_000)
	entry := record(t, f, input{
		Key: "long", Task: "Round refund " + long, Approach: long, FailureAnalysis: long, Diff: []byte("+the edit\n" + long), Tries: []string{long, long},
	})
	f.StartWork()
	Eventually(t, "the model reflects", func() bool { return get(t, f, entry.ID).Reflection != entry.Reflection })
	want := models.Reflection{WentWell: "a", CouldImprove: "b", NextTime: "c {", Lesson: "d", Source: models.ByModel, Model: "small"}
	if got := get(t, f, entry.ID).Reflection; got != want || len(asked) != 2 {
		t.Fatalf("got %+v after %d requests", got, len(asked))
	}
	if first, second := <-asked, <-asked; second.Sub(first) < time.Second {
		t.Errorf("asked again after %s", second.Sub(first))
	}
	if prompt := <-prompts; len(prompt) > 24<<10 || strings.Count(prompt, "cents were lost") != 3 || !strings.Contains(prompt, "> +the edit") {
		t.Errorf("the prompt has %d bytes:\n%s", len(prompt), prompt)
	}
}

func TestTheTemplateStaysWhenAModelFails(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	for want, answer := range map[string]func(http.ResponseWriter){
		"status 500): ***": func(w http.ResponseWriter) { http.Error(w, "the-key", http.StatusInternalServerError) },
		"four parts":       func(w http.ResponseWriter) { say(w, `{"lesson": "only"}`) },
		"not a chat":       func(http.ResponseWriter) {},
	} {
		serveModels(t, f, panel.JournalModels{ReflectionModel: "small"}, func(w http.ResponseWriter, _ modelRequest) { answer(w) })
		entry := record(t, f, input{Task: want})
		Check(t, f.Attempts.WorkReflection(t.Context(), models.ReflectJob{AttemptID: entry.ID}))
		if got := get(t, f, entry.ID).Reflection; got.Source != models.ByTemplate || got.Lesson != entry.Reflection.Lesson || !strings.Contains(got.Note, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestNothingIsSentToAModelThatIsNotNamed(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	serveModels(t, f, panel.JournalModels{}, func(_ http.ResponseWriter, request modelRequest) { t.Errorf("sent %+v", request) })
	entry := record(t, f, input{Task: "Round"})
	Check(t, f.Attempts.WorkReflection(t.Context(), models.ReflectJob{AttemptID: entry.ID}))
	Check(t, f.Attempts.WorkEmbeddings(t.Context(), models.EmbedJob{}))
	wantSimilar(t, f, attempt.SimilarInput{Query: "round"}, "Round")
}

func TestEmbeddingsFindWhatSharesNoWord(t *testing.T) {
	t.Parallel()
	f := New(t, nil)
	record(t, f, input{Task: "Cap refunds"})
	record(t, f, input{Task: "Restyle buttons"})
	meanings := map[string]string{"Cap refunds": "1, 0.2, -1", "Restyle buttons": "-1, 1, 0", "Bound repayments": "1, 0.3, -1", "limit money back": "0.9, 0, -1"}
	var down atomic.Bool
	serveModels(t, f, panel.JournalModels{EmbeddingModel: "small"}, func(w http.ResponseWriter, request modelRequest) {
		var data []string
		for i, text := range slices.Backward(request.Input) {
			data = append(data, fmt.Sprintf(`{"index": %d, "embedding": [%s]}`, i, meanings[text]))
		}
		if !down.Load() {
			fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(data, ","))
		}
	})
	record(t, f, input{Task: "Bound repayments", Outcome: "success"})
	f.StartWork()
	search := attempt.SimilarInput{Query: "limit money back"}
	Eventually(t, "the journal is embedded", func() bool { keys, _ := similar(t, f, search); return len(keys) > 0 })
	wantSimilar(t, f, search, "Cap refunds", "Bound repayments")
	wantSimilar(t, f, attempt.SimilarInput{Query: search.Query, Outcome: "success"}, "Bound repayments")

	down.Store(true)
	if keys, note := similar(t, f, attempt.SimilarInput{Query: "Cap refunds"}); len(keys) != 1 || !strings.Contains(note, "Only words and files") {
		t.Errorf("got %q with the note %q", keys, note)
	}
}
