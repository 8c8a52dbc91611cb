package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/engine/git"
	"assay/internal/engine/policy"
	"assay/internal/workflow/issue"
	"assay/models"
)

func issueCommand() *cobra.Command {
	get := &cobra.Command{
		Use: "get NUMBER", Short: "Show an issue, with its anchors, linked changes and timeline", Args: cobra.ExactArgs(1),
		Example: "  assay issue get 12 --json",
		RunE: withIssue(func(cmd *cobra.Command, server *client, path string) error {
			var found models.IssueOverview
			if err := server.get(cmd.Context(), path, &found); err != nil {
				return err
			}
			return answer(cmd, found, func(w io.Writer) { writeIssue(w, &found) })
		}),
	}
	return takingRepo(group("issue", "Open, search and edit issues on a server",
		issueCreateCommand(), get, issueListCommand(), issueEditCommand(), issueCommentCommand(),
		issueTurnCommand("close", "Close an issue"), issueTurnCommand("reopen", "Reopen an issue"), issuePrefixCommand()))
}

var issueKey = regexp.MustCompile(`^(#|[A-Za-z][A-Za-z0-9]*-)?(\d{1,9})$`)

// withIssue makes the body of a command whose argument is an issue, as 12, #12 or A-12.
func withIssue(run func(cmd *cobra.Command, server *client, path string) error) func(*cobra.Command, []string) error {
	return withClient(func(cmd *cobra.Command, server *client, args []string) error {
		match := issueKey.FindStringSubmatch(args[0])
		if match == nil {
			return fmt.Errorf("%q is not the number of an issue", args[0])
		}
		path, err := server.repoPath(cmd)
		if err != nil {
			return err
		}
		if match[1] != "" {
			var repo models.Repo
			if err := server.get(cmd.Context(), path, &repo); err != nil {
				return err
			}
			number, _ := strconv.Atoi(match[2]) // nine digits always fit
			if key := repo.IssueKey(number); !strings.EqualFold(key, match[1]+strconv.Itoa(number)) {
				return fmt.Errorf("%s is not an issue of %s, whose issues are named as %s", args[0], repo.Name, key)
			}
		}
		return run(cmd, server, path+"/issues/"+match[2])
	})
}

func takingIssueBody(cmd *cobra.Command, what string) *cobra.Command {
	cmd.Flags().StringP("body", "m", "", what+", in `MARKDOWN`")
	cmd.Flags().StringP("body-file", "F", "", "read that from a `FILE`, or - for standard input")
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	return cmd
}

func issueBody(cmd *cobra.Command) (string, error) {
	body, _ := cmd.Flags().GetString("body")
	if !cmd.Flags().Changed("body-file") {
		return body, models.CheckBody("body", body)
	}
	name, _ := cmd.Flags().GetString("body-file")
	content, err := readReport(cmd, name)
	if err != nil {
		return "", err
	}
	text, err := policy.Text(content)
	if err != nil {
		return "", err
	}
	// The decoder marks each byte that it cannot read, and would lose it.
	if strings.Contains(string(text), "\uFFFD") && !strings.Contains(string(content), "\uFFFD") && len(text) <= models.MaxBody {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	return string(text), models.CheckBody("body", string(text))
}

// commitsMeant spells out what the checkout calls a commit, since HEAD means another on the server.
func commitsMeant(cmd *cobra.Command, written []string) (ids []string) {
	checkout, err := git.Open(cmd.Context(), ".")
	for _, rev := range written {
		if err == nil && (!cmd.Flags().Changed("repo") || strings.HasPrefix(rev, "HEAD") || strings.HasPrefix(rev, "@")) {
			id, _ := checkout.Resolve(cmd.Context(), rev) // the server may know it
			rev = cmp.Or(id, rev)
		}
		ids = append(ids, rev)
	}
	return ids
}

func issueCreateCommand() *cobra.Command {
	var in issue.CreateInput
	cmd := &cobra.Command{
		Use: "create [TITLE]", Short: "Open an issue", Args: cobra.MaximumNArgs(1),
		Example: "  assay issue create 'Refunds round down' --anchor shop/cart.py::Cart.total --commit-anchor HEAD -F notes.md",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) (err error) {
			if len(args) > 0 {
				if in.Title != "" {
					return errors.New("give the title once: as the argument, or with --title")
				}
				in.Title = args[0]
			}
			if in.Body, err = issueBody(cmd); err != nil {
				return err
			}
			path, err := server.repoPath(cmd)
			if err != nil {
				return err
			}
			in.CommitAnchors = commitsMeant(cmd, in.CommitAnchors)
			var created models.IssueOverview
			if err := server.post(cmd.Context(), path+"/issues", in, &created); err != nil {
				return err
			}
			return answer(cmd, created, func(w io.Writer) {
				fmt.Fprintf(w, "Opened %s: %s\n%s%s/issues/%d\n", created.Key, created.Title, server.url, path, created.Number)
			})
		}),
	}
	cmd.Flags().StringVar(&in.Title, "title", "", "the `TITLE`")
	cmd.Flags().StringSliceVar(&in.Labels, "label", nil, "a `LABEL`; repeat it for more")
	cmd.Flags().StringVar(&in.Assignee, "assignee", "", "an account's `NAME`")
	cmd.Flags().StringArrayVar(&in.SymbolAnchors, "anchor", nil, "`PATH::NAME` or a path, from the top of the repo; repeat it for more")
	cmd.Flags().StringArrayVar(&in.CommitAnchors, "commit-anchor", nil, "a pushed `COMMIT`; repeat it for more")
	return takingIssueBody(cmd, "the body")
}

func issueListCommand() *cobra.Command {
	var labels []string
	var dangling bool
	var page, perPage int
	filters := map[string]string{
		"state": "only those in this `STATE`: open (default), closed or all", "assignee": "an account's `NAME`, or - for nobody", "author": "an account's `NAME`",
		"anchor": "a folder, file or `PATH::NAME`", "commit-anchor": "the start of a commit's `ID`", "sort": "the `ORDER`: newest (default), oldest or updated",
		"search": "`WORDS` of the title, body or comments, as the arguments are",
	}
	cmd := &cobra.Command{
		Use: "list [WORD...]", Short: "List and search a repo's issues",
		Example: "  assay issue list refund --label bug --anchor shop/cart.py",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			path, err := server.repoPath(cmd)
			if err != nil {
				return err
			}
			flag := func(name string) []string { return []string{cmd.Flag(name).Value.String()} }
			query := url.Values{
				"q": {strings.Join(append(args, flag("search")...), " ")}, "state": flag("state"), "label": labels, "assignee": flag("assignee"),
				"author": flag("author"), "anchor": flag("anchor"), "commit": flag("commit-anchor"), "sort": flag("sort"),
				"dangling": {strconv.FormatBool(dangling)}, "page": {strconv.Itoa(page)}, "per_page": {strconv.Itoa(perPage)},
			}
			var found models.IssuePage
			if err := server.get(cmd.Context(), path+"/issues?"+query.Encode(), &found); err != nil {
				return err
			}
			return answer(cmd, found, func(w io.Writer) { writeIssuePage(w, &found) })
		}),
	}
	for name, help := range filters {
		cmd.Flags().String(name, "", help)
	}
	cmd.Flags().StringSliceVar(&labels, "label", nil, "a `LABEL` that each must have; repeat it for more")
	cmd.Flags().BoolVar(&dangling, "dangling", false, "only those with an anchor that the default branch lacks")
	cmd.Flags().IntVar(&page, "page", 1, "the page's `NUMBER`")
	cmd.Flags().IntVar(&perPage, "per-page", issue.DefaultPerPage, "the `COUNT` of issues on a page")
	return cmd
}

func issueCommentCommand() *cobra.Command {
	return takingIssueBody(&cobra.Command{
		Use: "comment NUMBER", Short: "Comment on an issue", Args: cobra.ExactArgs(1),
		Example: "  assay issue comment 12 -m 'It also happens with coupons.'",
		RunE: withIssue(func(cmd *cobra.Command, server *client, path string) error {
			var event models.IssueEvent
			if err := server.postIssueComment(cmd, path+"/comments", &event); err != nil {
				return err
			}
			return answer(cmd, event, func(w io.Writer) { fmt.Fprintln(w, "Commented.") })
		}),
	}, "the comment")
}

func issueTurnCommand(verb, short string) *cobra.Command {
	return takingIssueBody(&cobra.Command{
		Use: verb + " NUMBER", Short: short, Args: cobra.ExactArgs(1),
		Example: "  assay issue " + verb + " 12 -m 'See the run of last night.'",
		RunE: withIssue(func(cmd *cobra.Command, server *client, path string) error {
			var turned models.Issue
			if err := server.postIssueComment(cmd, path+"/"+verb, &turned); err != nil {
				return err
			}
			return answer(cmd, turned, func(w io.Writer) { fmt.Fprintf(w, "%s is %s.\n", turned.Key, turned.State) })
		}),
	}, "a comment")
}

func (c *client) postIssueComment(cmd *cobra.Command, path string, reply any) error {
	body, err := issueBody(cmd)
	if err != nil {
		return err
	}
	return c.post(cmd.Context(), path, issue.CommentInput{Body: body}, reply)
}

func issuePrefixCommand() *cobra.Command {
	return &cobra.Command{
		Use: "prefix PREFIX", Short: "Name a repo's issues as PREFIX-12, and leave #12 to its forge", Args: cobra.ExactArgs(1),
		Example: "  assay issue prefix A\n  assay issue prefix ''",
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) error {
			path, err := server.repoPath(cmd)
			if err != nil {
				return err
			}
			var repo models.Repo
			if err := server.send(cmd.Context(), http.MethodPut, path+"/issue-prefix", map[string]string{"prefix": args[0]}, &repo); err != nil {
				return err
			}
			return answer(cmd, repo, func(w io.Writer) { fmt.Fprintf(w, "Issues of %s are named as %s.\n", repo.Name, repo.IssueKey(12)) })
		}),
	}
}
