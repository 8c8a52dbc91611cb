package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
)

func cacheOptions(cmd *cobra.Command) index.Options {
	out := progress(cmd)
	return index.Options{Notices: out, Warn: func(message string) { fmt.Fprintln(out, "assay:", message) }, Progress: parsingProgress(cmd)}
}

func indexRebuildCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rebuild",
		Short:   "Empty the cache, and parse every source file again",
		Example: "  assay index rebuild",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withIndex(cmd, func(_ *git.Repo, x *index.Index) error {
				if err := x.Cache().Clear(); err != nil {
					return fmt.Errorf("empty the index cache: %w", err)
				}
				return warm(cmd, x)
			})
		},
	}
}

func warmIndex(cmd *cobra.Command) error {
	return withIndex(cmd, func(_ *git.Repo, x *index.Index) error { return warm(cmd, x) })
}

func warm(cmd *cobra.Command, x *index.Index) error {
	status, err := x.Warm()
	if err != nil {
		return err
	}
	result := struct {
		index.Status
		Hit    bool `json:"cache_hit"`
		Misses int  `json:"cache_misses"`
	}{status, x.Misses() == 0, x.Misses()}
	return answer(cmd, result, func(w io.Writer) {
		_, _ = fmt.Fprintf(w, "Files: %d (%d parsed now). Symbols: %d. Test functions: %d.\n",
			status.FilesWarm, result.Misses, status.Symbols, status.TestFunctions)
	})
}

// cacheStatus says what the cache holds of the tree, and parses nothing.
func cacheStatus(cmd *cobra.Command) error {
	return withIndex(cmd, func(_ *git.Repo, x *index.Index) error {
		status := x.Status()
		return answer(cmd, status, func(w io.Writer) {
			_, _ = fmt.Fprintf(w, "Files: %d warm, %d cold. Symbols: %d. Test functions: %d.\n",
				status.FilesWarm, status.FilesCold, status.Symbols, status.TestFunctions)
			if status.Stale {
				_, _ = fmt.Fprintf(w, "The cache is stale (%s); `assay index` warms it.\n", status.Cause)
			} else if status.FilesWarm > 0 {
				_, _ = fmt.Fprintf(w, "The cache is warm, and was last written %s ago.\n", time.Duration(status.AgeSeconds)*time.Second)
			}
		})
	})
}
