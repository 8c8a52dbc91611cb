package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
)

func indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Parse the source files that the cache does not hold yet",
		Example: "  assay index\n  assay index --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return warmIndex(cmd) },
	}
	cmd.AddCommand(indexSummaryCommand(), indexRelevantCommand(),
		indexRebuildCommand(),
	)
	return cmd
}

// openCache returns the cache in the git directory.
func openCache(cmd *cobra.Command, repo *git.Repo) (*index.Cache, error) {
	return index.OpenCache(filepath.Join(repo.CommonDir(), "assay", "index"), cacheOptions(cmd))
}

// withIndex opens the working tree, or the command's --head, for as long as use runs.
func withIndex(cmd *cobra.Command, use func(*git.Repo, *index.Index) error) error {
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return err
	}
	showStep(cmd, "Reading the code")
	tree, err := headTree(cmd, repo)
	if err != nil {
		return err
	}
	defer tree.Close()
	cache, err := openCache(cmd, repo)
	if err != nil {
		return err
	}
	defer cache.Close()
	return use(repo, cache.Open(cmd.Context(), tree))
}

func headTree(cmd *cobra.Command, repo *git.Repo) (*git.Tree, error) {
	if !cmd.Flags().Changed("head") {
		return repo.WorkingTree(cmd.Context())
	}
	commit, err := repo.Resolve(cmd.Context(), cmd.Flag("head").Value.String())
	if err != nil {
		return nil, fmt.Errorf("--head: %w", err)
	}
	return repo.Tree(cmd.Context(), commit)
}
