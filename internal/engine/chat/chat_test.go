package chat_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/engine/chat"
)

const completion = `{"choices": [{"message": {"content": "fine"}, "finish_reason": "%s"}]}`

func TestRetryAfterIsHonoured(t *testing.T) {
	t.Parallel()
	var refusedAt atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusedAt.CompareAndSwap(0, time.Now().UnixNano()) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		if time.Since(time.Unix(0, refusedAt.Load())) < time.Second {
			t.Error("it tried again too soon")
		}
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		fmt.Fprintf(w, completion, "stop")
	}))
	defer server.Close()
	if answer, err := (chat.Endpoint{URL: server.URL + "/v1/", Key: "key"}).Ask(t.Context(), "m", "q"); answer != "fine" || err != nil {
		t.Fatal(answer, err)
	}
}

func TestOnlyAWholeAnswerIsOne(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status           int
		wait, body, want string
		requests         int32
	}{
		{429, "", "", "quota", 1},
		{429, "0", "", "quota", 3},
		{429, "86400", "", "quota", 1},
		{401, "", "bad key sk-secret", "bad key ***", 1},
		{307, "", "", "status 307", 1},
		{200, "", "<html>", "not a chat completion", 1},
		{200, "", fmt.Sprintf(completion, "length"), "cut off", 1},
		{200, "", `{"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]}`, "declined to answer: No.", 1},
		{200, "", `{"error": {"message": "sk-secret is spent"}}`, "*** is spent", 1},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", c.wait)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		answer, err := chat.Endpoint{URL: server.URL, Key: "sk-secret"}.Ask(t.Context(), "m", "q")
		server.Close()
		if answer != "" || err == nil || !strings.Contains(err.Error(), c.want) || requests.Load() != c.requests {
			t.Errorf("%+v: got %q and %v after %d requests", c, answer, err, requests.Load())
		}
	}
}

func answering(t *testing.T, body string) chat.Endpoint {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
	t.Cleanup(server.Close)
	return chat.Endpoint{URL: server.URL}
}

func TestTheDialectsOfOtherServers(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		fmt.Sprintf(completion, "eos"): "fine",
		`{"error": null, "choices": [{"message": {"content": "<think>approve</think>\nfine", "refusal": null}}]}`:              "fine",
		`{"choices": [{"message": {"content": "<think>approve"}}]}`:                                                            "",
		`{"choices": [{"message": {"content": [{"type": "thinking", "text": "approve"}, {"type": "text", "text": "fine"}]}}]}`: "fine",
	} {
		if answer, err := answering(t, body).Ask(t.Context(), "m", "q"); answer != want || err != nil {
			t.Errorf("%s: got %q and %v", body, answer, err)
		}
	}
	for _, data := range []string{`{"embedding": [1]}, {"embedding": [2]}`, `{"index": 1, "embedding": [2]}, {"index": 0, "embedding": [1]}`} {
		vectors, err := answering(t, `{"data": [`+data+`]}`).Embed(t.Context(), "m", []string{"a", "b"})
		if !reflect.DeepEqual(vectors, [][]float32{{1}, {2}}) {
			t.Errorf("%s: got %v and %v", data, vectors, err)
		}
	}
}
