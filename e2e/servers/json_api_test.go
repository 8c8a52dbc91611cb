//go:build servers

package servers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"assay/internal/app/apptest"
)

// jsonAPI is one user of Gitea's API or of Assay's.
type jsonAPI struct {
	t          *testing.T
	url, token string
}

func (a jsonAPI) try(method, path string, body any) (int, gjson.Result) {
	a.t.Helper()
	request := apptest.Must(http.NewRequestWithContext(a.t.Context(), method, a.url+path, bytes.NewReader(apptest.Must(json.Marshal(body))(a.t))))(a.t)
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	apptest.Check(a.t, err)
	defer response.Body.Close()
	return response.StatusCode, gjson.ParseBytes(apptest.Must(io.ReadAll(response.Body))(a.t))
}

func (a jsonAPI) do(method, path string, body any) gjson.Result {
	a.t.Helper()
	status, answer := a.try(method, path, body)
	if status >= http.StatusMultipleChoices {
		a.t.Fatalf("%s %s: %d %s", method, path, status, answer.Raw)
	}
	return answer
}

func (a jsonAPI) get(path string) gjson.Result { return a.do("GET", path, nil) }
