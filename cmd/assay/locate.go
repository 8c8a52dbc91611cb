package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/git"
	"assay/models"
)

type repoList struct {
	Repos []*models.Repo `json:"repos"`
}

// takingRepo gives a group of commands the flag that repoPath reads.
func takingRepo(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentFlags().String("repo", "", "the repo's `NAME` on the server (default: the one that this checkout is a clone of)")
	return cmd
}

// repoPath is the route of the repo that --repo names, or else of the one whose source is this checkout or a remote of it.
func (c *client) repoPath(cmd *cobra.Command) (string, error) {
	name, _ := cmd.Flags().GetString("repo")
	return c.namedRepoPath(cmd.Context(), name)
}

// namedRepoPath is the route of the repo with this name or, for none, of the one that this checkout is a clone of.
func (c *client) namedRepoPath(ctx context.Context, name string) (string, error) {
	if name != "" {
		return "/repos/" + url.PathEscape(name), nil
	}
	checkout, err := git.Open(ctx, ".")
	if err != nil {
		return "", errors.New("this is not a git checkout; name the repo with --repo")
	}
	addresses, err := checkout.Addresses(ctx)
	if err != nil {
		return "", err
	}
	var all repoList
	if err := c.get(ctx, "/repos", &all); err != nil {
		return "", err
	}
	matching := slices.DeleteFunc(all.Repos, func(repo *models.Repo) bool {
		return !slices.ContainsFunc(addresses, func(address string) bool { return canonicalSource(address) == canonicalSource(repo.Source) })
	})
	if len(matching) != 1 {
		return "", fmt.Errorf("%d of the server's repos match this checkout; name one with --repo (see assay repo list)", len(matching))
	}
	return "/repos/" + url.PathEscape(matching[0].Name), nil
}

// canonicalSource spells alike the paths of one repository, and its https and ssh addresses.
func canonicalSource(source string) string {
	source = strings.TrimPrefix(source, "file://")
	if parsed, err := url.Parse(source); err == nil && parsed.Host != "" {
		source = strings.ToLower(parsed.Hostname() + parsed.Path)
	} else if host, path, scp := strings.Cut(source, ":"); scp && !filepath.IsAbs(source) {
		source = strings.ToLower(host[strings.LastIndex(host, "@")+1:] + "/" + strings.TrimPrefix(path, "/"))
	} else if resolved, err := filepath.EvalSymlinks(source); err == nil {
		source = resolved
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(source, "/"), ".git"), "/")
}

func currentBranch(ctx context.Context) (string, error) {
	checkout, err := git.Open(ctx, ".")
	if err != nil {
		return "", err
	}
	branch, err := checkout.CurrentBranch(ctx)
	if err == nil && branch == "" {
		err = errors.New("no branch is checked out; switch to one, or name the branch or change")
	}
	return branch, err
}

// changes lists all of a repo's changes in a state, or in any when it is empty.
func (c *client) changes(ctx context.Context, repoPath, state string) ([]api.Change, error) {
	all := []api.Change{}
	for before := 0; ; {
		var page struct {
			Changes []api.Change `json:"changes"`
			Next    int          `json:"next"`
		}
		if err := c.get(ctx, fmt.Sprintf("%s/changes?state=%s&before=%d", repoPath, url.QueryEscape(state), before), &page); err != nil {
			return nil, err
		}
		if all, before = append(all, page.Changes...), page.Next; before == 0 {
			return all, nil
		}
	}
}

// change loads the change whose number args holds, or else the open one of the current branch.
func (c *client) change(cmd *cobra.Command, args []string) (*api.ChangeDetail, error) {
	repoPath, err := c.repoPath(cmd)
	if err != nil {
		return nil, err
	}
	number, err := c.changeNumber(cmd.Context(), repoPath, args)
	if err != nil {
		return nil, err
	}
	found := &api.ChangeDetail{}
	return found, c.get(cmd.Context(), fmt.Sprintf("%s/changes/%d", repoPath, number), found)
}

func (c *client) changeNumber(ctx context.Context, repoPath string, args []string) (int, error) {
	if len(args) > 0 {
		number, err := strconv.Atoi(strings.TrimPrefix(args[0], "#"))
		if err != nil {
			return 0, fmt.Errorf("%q is not the number of a change", args[0])
		}
		return number, nil
	}
	branch, err := currentBranch(ctx)
	if err != nil {
		return 0, err
	}
	open, err := c.changes(ctx, repoPath, string(models.ChangeOpen))
	if err != nil {
		return 0, err
	}
	if open = slices.DeleteFunc(open, func(change api.Change) bool { return change.Branch != branch }); len(open) != 1 {
		return 0, fmt.Errorf("%s has %d open changes; give the change's number, or run assay change open", branch, len(open))
	}
	return open[0].Number, nil
}

func changePath(of *api.ChangeDetail) string {
	return fmt.Sprintf("/repos/%s/changes/%d", url.PathEscape(of.Repo), of.Number)
}

func isSnapshot(of *api.ChangeDetail) bool {
	return slices.ContainsFunc(of.Revisions, func(revision *models.Revision) bool { return revision.ID == of.Revision && revision.Snapshot })
}

// checkedOut reports whether this checkout holds a change's newest revision: as its HEAD or, for a snapshot, as its working tree.
func checkedOut(ctx context.Context, of *api.ChangeDetail) bool {
	checkout, err := git.Open(ctx, ".")
	if err != nil {
		return false
	}
	if !isSnapshot(of) {
		head, err := checkout.Resolve(ctx, "HEAD")
		return err == nil && head == of.Head
	}
	working, err := checkout.WorkingTree(ctx)
	if err != nil {
		return false
	}
	defer working.Close()
	return slices.ContainsFunc(of.Revisions, func(revision *models.Revision) bool { return revision.ID == of.Revision && revision.Tree == working.ID })
}

// outOfStep reports whether this checkout is on a change's branch, and does not hold its newest revision.
func outOfStep(ctx context.Context, of *api.ChangeDetail) bool {
	branch, err := currentBranch(ctx)
	return err == nil && branch == of.Branch && of.State == models.ChangeOpen && !checkedOut(ctx, of)
}

// freshChange has the server fetch first if this checkout may have just pushed to the change.
func (c *client) freshChange(cmd *cobra.Command, args []string) (*api.ChangeDetail, error) {
	found, err := c.change(cmd, args)
	if err != nil || !outOfStep(cmd.Context(), found) {
		return found, err
	}
	if _, err := c.sync(cmd); err != nil {
		fmt.Fprintln(progress(cmd), "assay: this may be out of date, since the server did not fetch:", err)
		return found, nil
	}
	return c.change(cmd, []string{strconv.Itoa(found.Number)})
}
