package main

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/workflow/forge"
)

const maxForgeToken = 8 << 10

func forgeConnectCommand() *cobra.Command {
	var in forge.ConnectInput
	cmd := &cobra.Command{
		Use: "connect NAME URL --kind KIND", Short: "Connect a repo, adding it if need be, or replace its token", Args: cobra.ExactArgs(2),
		Long: "Connect a repo to the repository at URL, adding it if need be, or replace its token.\n\n" +
			"The access token is read from $ASSAY_FORGE_TOKEN, or else from standard input, so that no process list shows it.\n" +
			"The webhook's secret is made for you, unless $ASSAY_WEBHOOK_SECRET sets it.",
		Example: "  assay repo forge connect shop https://example.com/team/shop --kind gitea < token.txt",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) (err error) {
			in.URL, in.WebhookSecret = args[1], os.Getenv("ASSAY_WEBHOOK_SECRET")
			if in.Token, err = forgeToken(cmd); err != nil {
				return err
			}
			var overview forge.Overview
			if err := server.send(cmd.Context(), http.MethodPut, "/repos/"+url.PathEscape(args[0])+"/forge", in, &overview); err != nil {
				return err
			}
			return answer(cmd, overview, func(w io.Writer) { writeForge(w, overview) })
		}),
	}
	cmd.Flags().StringVar(&in.Kind, "kind", "", "the `KIND` of forge: github, gitea, forgejo or gitlab")
	cmd.Flags().StringVar(&in.Server, "server", "", "the forge's own `URL`, for a GitLab that is served below a path")
	return cmd
}

func forgeToken(cmd *cobra.Command) (string, error) {
	if token := os.Getenv("ASSAY_FORGE_TOKEN"); token != "" {
		return token, nil
	}
	missing := errors.New("give the forge's access token in $ASSAY_FORGE_TOKEN, or on standard input")
	if info, err := os.Stdin.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		return "", missing // a terminal would show it as it is typed
	}
	token, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxForgeToken))
	if err == nil && strings.TrimSpace(string(token)) == "" {
		return "", missing
	}
	return string(token), err
}
