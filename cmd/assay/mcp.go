package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"assay/handlers/mcp"
	"assay/internal/engine/git"
)

func mcpCommand() *cobra.Command {
	return takingRepo(&cobra.Command{
		Use:     "mcp",
		Short:   "Offer the server's tools to a coding agent, over standard input and output",
		Example: "  assay mcp --repo shop",
		Args:    cobra.NoArgs,
		RunE: withClient(func(cmd *cobra.Command, server *client, _ []string) error {
			proxy := &mcp.Proxy{
				Endpoint: server.url + mcp.Path, Client: &http.Client{Transport: refusalsAsErrors{server.credentials}},
				Repo: defaultRepo(cmd, server), Explain: explainUnanswered,
			}
			local, err := proxy.Server(cmd.Context())
			if err != nil {
				return err
			}
			if err := local.Run(cmd.Context(), &sdk.StdioTransport{}); cmd.Context().Err() == nil {
				return err
			}
			return nil
		}),
	})
}

// defaultRepo looks until it finds the repo, which may be added while the agent runs.
// In a checkout that the server lacks it fails, or the call would go to the server's only repo, which is another.
func defaultRepo(cmd *cobra.Command, server *client) func() (string, error) {
	var lock sync.Mutex
	name, _ := cmd.Flags().GetString("repo")
	_, noCheckout := git.Open(cmd.Context(), ".")
	return func() (string, error) {
		lock.Lock()
		defer lock.Unlock()
		if name != "" || noCheckout != nil {
			return name, nil // outside a checkout the server chooses
		}
		route, err := server.repoPath(cmd)
		if err != nil {
			return "", fmt.Errorf("%w\nNext: send repo, as one of the names that list_repos gives", err)
		}
		name, err = url.PathUnescape(path.Base(route))
		return name, err
	}
}

// refusalsAsErrors keeps the server's words, which the SDK would drop, and lets no redirect carry the token elsewhere.
type refusalsAsErrors struct{ next http.RoundTripper }

func (t refusalsAsErrors) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	// With 400 comes an error of the protocol, which the SDK reads.
	if err != nil || response.StatusCode < http.StatusMultipleChoices || response.StatusCode == http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	return nil, readRefusal(response)
}

func explainUnanswered(err error) error {
	if refusal, is := errors.AsType[*refusedError](err); is {
		return refusal
	}
	return fmt.Errorf("no answer from the server; check that it runs at ASSAY_URL (%w)", err)
}
