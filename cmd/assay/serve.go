package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"assay/internal/app"
	"assay/internal/workflow/account"
	"assay/web"
)

const (
	defaultAddress  = "127.0.0.1:8080"
	shutdownTimeout = 10 * time.Second
)

func serveCommand() *cobra.Command {
	var (
		data               dataFlag
		address, publicURL string
		work               app.WorkOptions
		signIn             ssoFlags
		logs               logFlags
		proxies            []string
		drain              time.Duration
	)
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve the pages and the API, and carry out runs",
		Example: "  assay serve --data /var/lib/assay --addr 127.0.0.1:8080 --public-url https://assay.example.com",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkServeFlags(publicURL, work); err != nil {
				return err
			}
			work.NoRuns = work.Runs == 0
			logger, err := logs.start(cmd)
			if err != nil {
				return err
			}
			trusted, err := parseProxies(proxies)
			if err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --addr", err)
			}
			defer func() { _ = listener.Close() }()
			options := web.Options{PublicURL: strings.TrimSuffix(cmp.Or(publicURL, "http://"+listener.Addr().String()), "/")}
			options.Logger, options.TrustedProxies, options.Drain = logger, trusted, drain
			provider, err := signIn.settings(options.PublicURL)
			if err != nil {
				return err
			}
			return data.with(cmd, func(installation *app.App) error {
				installation.Accounts.SSO = provider
				if public, err := url.Parse(publicURL); err == nil {
					installation.Accounts.PublicHost = public.Host
				}
				if err := announce(cmd, installation, options.PublicURL); err != nil {
					return err
				}
				return serve(cmd, installation, listener, options, work)
			})
		},
	}
	data.addFlag(cmd)
	signIn.addFlags(cmd)
	logs.addFlags(cmd)
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "listen on `HOST:PORT`")
	cmd.Flags().StringVar(&publicURL, "public-url", "", "the `URL` at which people reach the server, when it is behind a proxy")
	cmd.Flags().StringSliceVar(&proxies, "trusted-proxy", nil, "believe X-Forwarded-For from this `ADDRESS` or range (repeatable)")
	cmd.Flags().DurationVar(&drain, "drain", 0, "go on serving for this `TIME`, with /readyz failing, once told to stop")
	cmd.Flags().IntVar(&work.Runs, "runs", app.DefaultRuns, "carry out `N` runs at once; 0 leaves them to workers")
	cmd.Flags().DurationVar(&work.SyncEvery, "sync-every", app.DefaultSyncEvery, "the `TIME` between fetches of each repo")
	return cmd
}

func checkServeFlags(publicURL string, work app.WorkOptions) error {
	if work.Runs < 0 || work.SyncEvery < time.Second {
		return errors.New("--runs must be at least 0, and --sync-every at least 1s")
	}
	if publicURL == "" {
		return nil
	}
	parsed, err := url.Parse(publicURL)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.Trim(parsed.Path, "/") != "" {
		return errors.New("--public-url must be a scheme and a host with no path, such as https://assay.example.com")
	}
	return nil
}

func announce(cmd *cobra.Command, installation *app.App, publicURL string) error {
	secret, err := installation.Accounts.FirstAdminLink(cmd.Context())
	if err != nil {
		return err
	}
	reply := map[string]string{"url": publicURL}
	if secret != "" {
		reply["link"] = publicURL + account.LinkPath(secret)
	}
	return answer(cmd, reply, func(w io.Writer) {
		fmt.Fprintln(w, "Assay is at", publicURL)
		if secret != "" {
			fmt.Fprintln(w, "Create the first admin at this link, which works once:", reply["link"])
		}
	})
}

// serve answers requests and works on jobs until the command is interrupted.
func serve(cmd *cobra.Command, installation *app.App, listener net.Listener, options web.Options, work app.WorkOptions) error {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
	work.Logger = options.Logger
	slog.SetDefault(options.Logger)
	recordURL := func() error { return installation.Accounts.SetPublicURL(cmd.Context(), options.PublicURL) }
	if err := installation.DB.ThroughOutage(cmd.Context(), recordURL); err != nil {
		return err
	}
	tasks, ctx := errgroup.WithContext(cmd.Context())
	options.Stopping = ctx.Done()
	server := &http.Server{
		Handler: web.New(installation, options), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	options.Logger.Info("serving", "address", listener.Addr().String())
	defer options.Logger.Info("stopped")
	go shrinkWhenIdle(ctx)
	tasks.Go(func() error { return installation.Work(ctx, work) })
	tasks.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	tasks.Go(func() error {
		<-ctx.Done()
		options.Logger.Info("stopping")
		time.Sleep(options.Drain)
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		if server.Shutdown(closing) != nil {
			return server.Close()
		}
		return nil
	})
	return tasks.Wait()
}
