package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/engine/churn"
	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/repomap"
)

var errLimit = errors.New("--limit must be at least 1")

func hotspotsCommand() *cobra.Command {
	var period string
	var limit int
	cmd := &cobra.Command{
		Use:   "hotspots [PATH]",
		Short: "Rank symbols by the commits that edited them",
		Example: `  assay hotspots
  assay hotspots --since 1y --limit 50 shop/`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			since, err := churn.ParseSince(period, time.Now())
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			if limit < 1 {
				return errLimit
			}
			return withIndex(cmd, func(repo *git.Repo, x *index.Index) error {
				ranking, err := rankHotspots(cmd, repo, x, since, strings.Join(args, ""))
				if err != nil {
					return err
				}
				ranking = ranking.Top(limit)
				return answer(cmd, ranking, func(w io.Writer) { writeHotspots(w, ranking) })
			})
		},
	}
	cmd.Flags().StringVar(&period, "since", churn.DefaultPeriod, "the `PERIOD`: 30d, 6w, 3m, 1y, or a date")
	cmd.Flags().IntVar(&limit, "limit", 20, "list at most `N` symbols")
	addHeadFlag(cmd)
	return cmd
}

func rankHotspots(cmd *cobra.Command, repo *git.Repo, x *index.Index, since time.Time, typed string) (churn.Ranking, error) {
	var under string
	if typed != "" {
		from, rest := typedIn(repo, typed)
		var found bool
		if under, found = repomap.Locate(x.Tree, from, rest); !found {
			return churn.Ranking{}, fmt.Errorf("the repository has no file or folder %q; name one, or leave it out", typed)
		}
	}
	head, err := repo.Resolve(cmd.Context(), cmp.Or(x.Tree.Commit, "HEAD"))
	if err != nil {
		return churn.Ranking{}, err
	}
	cache, err := openCache(cmd, repo)
	if err != nil {
		return churn.Ranking{}, err
	}
	defer cache.Close()
	showStep(cmd, "Reading the commits since "+since.Format(time.DateOnly))
	return churn.History{Repo: repo, Cache: cache, Head: head, Since: since}.Hotspots(cmd.Context(), x, under)
}

func writeHotspots(w io.Writer, ranking churn.Ranking) {
	if ranking.Total == 0 {
		fmt.Fprintf(w, "No symbol was edited since %s. Look further back with --since.\n", ranking.Since.Format(time.DateOnly))
	} else {
		fmt.Fprintln(w, "Commits  Added  Removed  Last edit   Symbol")
	}
	for _, spot := range ranking.Hotspots {
		fmt.Fprintf(w, "%7d  %5d  %7d  %s  %s\n", spot.Commits, spot.Added, spot.Removed, spot.Last.Format(time.DateOnly), spot.Anchor)
	}
	if more := ranking.Total - len(ranking.Hotspots); more > 0 {
		fmt.Fprintf(w, "and %d more; raise --limit to see them\n", more)
	}
	if ranking.Incomplete {
		fmt.Fprintf(w, "Part of the period is missing: the clone is shallow, or it has over %d commits.\n", churn.MaxCommits)
	}
}
