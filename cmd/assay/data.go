package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"assay/internal/app"
)

// dataFlag is where the server's data is.
type dataFlag struct{ dir, database, blobs string }

func (d *dataFlag) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&d.dir, "data", "", "the server's data `DIR` (default: $ASSAY_DATA, or assay-data)")
	cmd.Flags().StringVar(&d.database, "database", "", "a postgres:// `URL` (default: $ASSAY_DATABASE, or SQLite in the data folder)")
	cmd.Flags().StringVar(&d.blobs, "blobs", "", "an s3:// `URL` for artifacts and bundles (default: $ASSAY_BLOBS, or the data folder)")
}

// options fills in from the environment what the flags leave out.
func (d *dataFlag) options() app.Options {
	return app.Options{
		Dir:       cmp.Or(d.dir, os.Getenv("ASSAY_DATA"), "assay-data"),
		Database:  cmp.Or(d.database, os.Getenv("ASSAY_DATABASE")),
		Blobs:     cmp.Or(d.blobs, os.Getenv("ASSAY_BLOBS")),
		SecretKey: os.Getenv("ASSAY_SECRET_KEY"),
	}
}

// with opens the installation for as long as use runs.
func (d *dataFlag) with(cmd *cobra.Command, use func(*app.App) error) error {
	options := d.options()
	if _, err := os.Stat(options.Dir); errors.Is(err, fs.ErrNotExist) && options.Database == "" && d.dir == "" && os.Getenv("ASSAY_DATA") == "" {
		fmt.Fprintf(progress(cmd), "Starting a new installation in ./%s. To use another, give --data or set ASSAY_DATA.\n", options.Dir)
	}
	return withInstallation(cmd, options, use)
}

func withInstallation(cmd *cobra.Command, options app.Options, use func(*app.App) error) error {
	installation, err := app.OpenWith(cmd.Context(), options)
	if err != nil {
		return err
	}
	return errors.Join(use(installation), installation.Close())
}
