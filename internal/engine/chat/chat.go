// Package chat asks a model one question, or for embeddings, at an OpenAI-compatible endpoint.
package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxTries     = 3
	maxWait      = 2 * time.Minute
	maxReplySize = 4 << 20
	// maxQuoted is how much of a refusal is passed on.
	maxQuoted = 500
)

// Endpoint is a server that answers POST {URL}/chat/completions, and perhaps {URL}/embeddings.
type Endpoint struct {
	URL string
	// Key may be empty.
	Key string
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// BusyError is a refusal by a server that said when to come back.
type BusyError struct {
	Wait    time.Duration
	Refusal error
}

func (e *BusyError) Error() string { return e.Refusal.Error() }

// Ask gives the model's whole answer, or an error.
func (e Endpoint) Ask(ctx context.Context, model, question string) (string, error) {
	body, err := e.send(ctx, "/chat/completions", map[string]any{"model": model, "messages": []message{{"user", question}}})
	if err != nil {
		return "", err
	}
	return e.answerIn(body)
}

// send tries again only when a busy server says when to.
func (e Endpoint) send(ctx context.Context, path string, fields map[string]any) ([]byte, error) {
	request, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		reply, err := e.post(ctx, path, request)
		if err != nil || reply.status == http.StatusOK {
			return reply.body, err
		}
		wait, invited := reply.retryAfter()
		if !invited {
			return nil, e.refusal(reply)
		}
		busy := &BusyError{Wait: wait, Refusal: e.refusal(reply)}
		if wait > maxWait || try == maxTries {
			return nil, busy
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(busy, context.Cause(ctx))
		case <-time.After(wait):
		}
	}
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (e Endpoint) post(ctx context.Context, path string, body []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(e.URL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	// The code and the key go only where the admin said.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return reply{}, fmt.Errorf("the endpoint did not answer: %w", err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplySize))
	if err != nil {
		return reply{}, fmt.Errorf("the endpoint's answer could not be read (the limit is %d MiB): %w", maxReplySize>>20, err)
	}
	return reply{response.StatusCode, response.Header, content}, nil
}

func (r reply) retryAfter() (wait time.Duration, invited bool) {
	if r.status != http.StatusTooManyRequests && r.status != http.StatusServiceUnavailable {
		return 0, false
	}
	written := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(written, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	moment, err := http.ParseTime(written)
	return time.Until(moment), err == nil
}

func (e Endpoint) refusal(r reply) error {
	what := "the endpoint refused"
	if r.status == http.StatusTooManyRequests {
		what = "the endpoint's quota or rate limit was reached"
	}
	return fmt.Errorf("%s (status %d): %s", what, r.status, e.quote(string(r.body)))
}

// quote passes on the server's words, less the key, which some repeat.
func (e Endpoint) quote(text string) string {
	if e.Key != "" {
		text = strings.ReplaceAll(text, e.Key, "***")
	}
	return fmt.Sprintf("%.*s", maxQuoted, strings.TrimSpace(text))
}
