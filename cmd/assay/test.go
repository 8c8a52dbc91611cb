package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"assay/internal/engine/check"
	"assay/internal/engine/check/tests"
	"assay/internal/engine/selection"
)

// testOptions are the flags of `assay test`.
type testOptions struct {
	ends                     span
	symbols                  []string
	dryRun, all, cacheStatus bool
	workers                  int
	timeout                  time.Duration
}

// testSelection is the answer of a dry run, and the start of a run's.
type testSelection struct {
	CacheHit    bool `json:"cache_hit"`
	CacheMisses int  `json:"cache_misses"`
	selection.Selection
}

func testCommand() *cobra.Command {
	var o testOptions
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Run the tests that a change can affect",
		Long: `Run the tests that a change can affect. With no --base, the change is what the working tree adds to HEAD.

The exit status is 0 for a pass, 1 for a failed test, and 2 when the tests could not run.`,
		Example: `  assay test
  assay test --base main --dry-run
  assay test --symbol shop/cart.py::Cart.total`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case o.cacheStatus:
				return cacheStatus(cmd)
			case o.workers < 1 && cmd.Flags().Changed("workers"):
				return errors.New("--workers must be 1 or more")
			case o.timeout <= 0 && cmd.Flags().Changed("timeout"):
				return errors.New("--timeout must be a length of time, such as 90s")
			case o.all && len(o.symbols) > 0:
				return errors.New("--all and --symbol do not go together; choose one")
			}
			o.ends.sinceCommit = !o.all && len(o.symbols) == 0
			return o.ends.with(cmd, func(in *check.Input) error { return o.test(cmd, in) })
		},
	}
	o.ends.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.dryRun, "dry-run", false, "list the tests and why each is selected, and run none")
	flags.BoolVar(&o.all, "all", false, "run every test")
	flags.StringArrayVar(&o.symbols, "symbol", nil, "run the tests that an edit to this `ANCHOR` could affect; may be repeated")
	flags.IntVar(&o.workers, "workers", 0, "run `N` files or packages at once (default: the policy's, or the runner's own)")
	flags.DurationVar(&o.timeout, "timeout", 0, "end a runner after this `TIME`, such as 90s (default: the policy's timeout)")
	flags.BoolVar(&o.cacheStatus, "cache-status", false, "say how much of the index is cached, and parse nothing")
	return cmd
}

func (o testOptions) test(cmd *cobra.Command, in *check.Input) error {
	showStep(cmd, "Selecting tests")
	chosen, err := o.choose(cmd, in)
	if err != nil {
		return err
	}
	misses := in.Index.Misses()
	selected := testSelection{CacheHit: misses == 0, CacheMisses: misses, Selection: chosen}
	if o.dryRun {
		return answer(cmd, selected, selected.writeText)
	}
	return o.run(cmd, in, selected)
}

func (o testOptions) choose(cmd *cobra.Command, in *check.Input) (selection.Selection, error) {
	ctx := cmd.Context()
	switch {
	case len(o.symbols) > 0:
		return selection.ForSymbols(in.Index.Open(ctx, in.Head), in.Policy, o.symbols)
	case o.all:
		return selection.All(in.Index.Open(ctx, in.Head), in.Policy)
	}
	return tests.Select(ctx, in)
}

func (s testSelection) writeText(w io.Writer) {
	for _, test := range s.Tests {
		fmt.Fprintf(w, "%s\n    %s\n", test.ID, test.Reason)
	}
	s.writeCount(w)
}

func (s testSelection) writeCount(w io.Writer) {
	for _, sentence := range s.Widened {
		fmt.Fprintln(w, "Widened:", sentence)
	}
	fmt.Fprintf(w, "%d of %s selected.\n", len(s.Tests), english.Plural(s.Total, "test", ""))
}
