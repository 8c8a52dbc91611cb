// Command pages is the app of Assay's own golden scenarios. It serves the newest fixture with its clock stopped and no worker,
// so a page changes only when the code does.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"assay/internal/app"
	"assay/internal/fixture"
	"assay/internal/workflow/account"
	"assay/models"
	"assay/web"
)

func main() {
	if err := serve(context.Background(), os.Getenv("ASSAY_SCRATCH"), os.Getenv("PORT")); err != nil {
		fmt.Fprintln(os.Stderr, "pages:", err)
		os.Exit(1)
	}
}

func serve(ctx context.Context, scratch, port string) error {
	if scratch == "" || port == "" {
		return errors.New("set ASSAY_SCRATCH to an empty folder, and PORT to a free port")
	}
	dir, versions := filepath.Join(scratch, "data"), fixture.Versions()
	record, err := versions[len(versions)-1].Unpack(ctx, dir)
	if err != nil {
		return err
	}
	installation, err := app.OpenWith(ctx, app.Options{Dir: dir})
	if err != nil {
		return err
	}
	defer installation.Close()
	installation.DB.Now = func() time.Time { return record.Written }

	options := web.Options{LoopbackOnly: true, Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))}
	for _, role := range models.Roles() {
		sample, err := account.Find(ctx, installation.DB.Read, string(role))
		if err != nil {
			return err
		}
		options.SampleSignIns = append(options.SampleSignIns, sample)
	}
	server := http.Server{Addr: "127.0.0.1:" + port, Handler: web.New(installation, options), ReadHeaderTimeout: time.Minute}
	return server.ListenAndServe()
}
