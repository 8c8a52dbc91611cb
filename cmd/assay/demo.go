package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"assay/internal/app"
	"assay/internal/demo"
	"assay/internal/engine/workspace"
	"assay/internal/workflow/account"
	"assay/models"
	"assay/web"
)

// portsToTry is how far past its default port the demo looks for a free one.
const portsToTry = 100

func demoCommand() *cobra.Command {
	var address, dir string
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Serve a sample shop with changes to review",
		Example: "  assay demo\n  assay demo --addr 127.0.0.1:9000 --data ./demo-data",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tries := portsToTry
			if cmd.Flags().Changed("addr") {
				tries = 1
			}
			listener, err := listenOnLoopback(cmd.Context(), address, tries)
			if err != nil {
				return err
			}
			defer func() { _ = listener.Close() }()
			if dir == "" {
				if dir, err = os.MkdirTemp("", "assay-demo-"); err != nil {
					return err
				}
				defer workspace.Remove(dir)
			}
			return runDemo(cmd, listener, dir)
		},
	}
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "listen on this loopback `HOST:PORT`; the default gives way to the next free port")
	cmd.Flags().StringVar(&dir, "data", "", "keep the demo in `DIR`, and go on from there next time (default: start afresh, keep nothing)")
	return cmd
}

// listenOnLoopback takes the first free port of so many, starting at the address's.
func listenOnLoopback(ctx context.Context, address string, tries int) (listener net.Listener, err error) {
	at, err := netip.ParseAddrPort(strings.Replace(address, "localhost:", "127.0.0.1:", 1))
	if err != nil || !at.Addr().IsLoopback() {
		return nil, fmt.Errorf("the demo lets anyone sign in, so --addr must be a loopback address such as %s, not %q", defaultAddress, address)
	}
	for range tries {
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", at.String()); !errors.Is(err, syscall.EADDRINUSE) {
			return listener, err
		}
		at = netip.AddrPortFrom(at.Addr(), at.Port()+1)
	}
	return nil, fmt.Errorf("%w; choose another address with --addr", err)
}

func runDemo(cmd *cobra.Command, listener net.Listener, dir string) error {
	if err := demo.Claim(dir); err != nil {
		return err
	}
	showStep(cmd, "Starting the demo")
	// The sample's accounts must never reach a database that the environment names.
	return withInstallation(cmd, app.Options{Dir: dir}, func(installation *app.App) error {
		sample, err := demo.Install(cmd.Context(), installation, dir, progress(cmd))
		if err != nil {
			return err
		}
		options := web.Options{PublicURL: "http://" + listener.Addr().String(), SampleSignIns: sample.Accounts, LoopbackOnly: true}
		if err := announceDemo(cmd, installation, options.PublicURL, sample.Repo); err != nil {
			return err
		}
		return serve(cmd, installation, listener, options, app.WorkOptions{})
	})
}

func announceDemo(cmd *cobra.Command, installation *app.App, publicURL string, sample demo.Repo) error {
	secret, err := installation.Accounts.SignInLink(cmd.Context(), models.Operator(), string(models.Maintainer))
	if err != nil {
		return err
	}
	link := publicURL + account.LinkPath(secret)
	return answer(cmd, map[string]string{"url": publicURL, "link": link, "clone": sample.Clone}, func(w io.Writer) {
		fmt.Fprintf(w, `
The demo is ready, and its changes are being audited.

  Sign in as the maintainer   %s
  Or as any other role        %s/sign-in
  Commit and push from        %s

Press Ctrl+C to stop it.
`, link, publicURL, sample.Clone)
		if !cmd.Flags().Changed("data") {
			fmt.Fprintln(w, "That also deletes its data and the clone; --data DIR keeps them.")
		}
	})
}
