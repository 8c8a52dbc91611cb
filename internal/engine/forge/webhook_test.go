package forge_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"testing"

	"assay/internal/engine/forge"
	"assay/internal/engine/forge/forgetest"
)

func headers(pairs ...string) http.Header {
	header := http.Header{}
	for i := 0; i+1 < len(pairs); i += 2 {
		header.Set(pairs[i], pairs[i+1])
	}
	return header
}

func macOf(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	// The example in GitHub's documentation.
	const secret, body, signature = "It's a Secret to Everybody", "Hello, World!", "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
	signingToken := "whsec_" + base64.StdEncoding.EncodeToString([]byte("key"))
	standard := "v1,older v1," + base64.StdEncoding.EncodeToString(macOf("key", "7.99."+body))
	for name, c := range map[string]struct {
		kind   forge.Kind
		secret string
		header http.Header
		valid  bool
	}{
		"GitHub":                      {forge.GitHub, secret, headers("X-Hub-Signature-256", "sha256="+signature), true},
		"GitHub, another secret":      {forge.GitHub, "other", headers("X-Hub-Signature-256", "sha256="+signature), false},
		"GitHub, cut short":           {forge.GitHub, secret, headers("X-Hub-Signature-256", "sha256="+signature[:62]), false},
		"GitHub, unsigned":            {forge.GitHub, secret, nil, false},
		"GitHub, in GitLab's way":     {forge.GitHub, secret, headers("X-Gitlab-Token", secret), false},
		"Gitea":                       {forge.Gitea, secret, headers("X-Gitea-Signature", signature), true},
		"Forgejo":                     {forge.Gitea, secret, headers("X-Forgejo-Signature", signature), true},
		"Gitea, empty":                {forge.Gitea, secret, headers("X-Gitea-Signature", ""), false},
		"Gitea, no secret":            {forge.Gitea, "", headers("X-Gitea-Signature", hex.EncodeToString(macOf("", body))), false},
		"GitLab":                      {forge.GitLab, secret, headers("X-Gitlab-Token", secret), true},
		"GitLab, another secret":      {forge.GitLab, secret, headers("X-Gitlab-Token", secret+"x"), false},
		"GitLab, no secret":           {forge.GitLab, "", nil, false},
		"GitLab, signed":              {forge.GitLab, signingToken, headers("Webhook-Id", "7", "Webhook-Timestamp", "99", "Webhook-Signature", standard), true},
		"GitLab, signed another time": {forge.GitLab, signingToken, headers("Webhook-Id", "7", "Webhook-Timestamp", "98", "Webhook-Signature", standard), false},
	} {
		want(t, name, forge.Verify(c.kind, c.secret, c.header, []byte(body)) == nil, c.valid)
		if c.header.Get("X-Gitlab-Token") == "" {
			wantError(t, forge.Verify(c.kind, c.secret, c.header, []byte(body+" ")), forge.ErrSignature)
		}
	}
}

func TestEventsNameWhoPushedWhat(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, r rig) {
		receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer receiver.Close()
		r.SetWebhook(receiver.URL, "secret")
		pushed := r.work.Commit("More", nil)
		r.Push("reviewer", r.work, "refund")
		r.ClosePull(1)
		events := []forge.Event{
			{Sender: r.User("reviewer"), Branch: "refund", Pushed: pushed},
			{Sender: r.User("reviewer"), Pull: 1, Pushed: pushed},
			{Sender: r.User("author"), Pull: 1},
		}
		deliveries := r.Deliveries()
		want(t, "deliveries", len(deliveries), len(events))
		for i, delivery := range deliveries {
			wantError(t, forge.Verify(r.Kind, "secret", delivery.Header, delivery.Body), nil)
			got := must(forge.ParseEvent(r.Kind, delivery.Header, delivery.Body))(t)
			want(t, "the answer", delivery.Status, http.StatusOK)
			events[i].Project = forgetest.Project
			want(t, "the event", got, events[i])
		}
	})
}

func TestOnlyJSONIsReadAndOtherEventsHintAtNothing(t *testing.T) {
	t.Parallel()
	parse := func(contentType, name, body string) (forge.Event, error) {
		return forge.ParseEvent(forge.Gitea, headers("Content-Type", contentType, "X-Gitea-Event", name), []byte(body))
	}
	wantError(t, errorOf(parse("application/x-www-form-urlencoded", "push", "{}")), forge.ErrNotJSON)
	wantError(t, errorOf(parse("application/json", "push", `{"ref": `)), forge.ErrNotJSON)
	want(t, "a tag", must(parse("application/json; charset=utf-8", "push", `{"ref": "refs/tags/v1", "after": "abc"}`))(t), forge.Event{})
	want(t, "a deleted branch", must(parse("application/json", "push", `{"ref": "refs/heads/a", "after": "000"}`))(t), forge.Event{Branch: "a"})
	want(t, "an issue", must(parse("application/json", "issues", `{"number": 3}`))(t), forge.Event{})
}
