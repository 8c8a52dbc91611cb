package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"assay/internal/app"
	"assay/internal/engine/attempt"
	"assay/internal/engine/check/suite"
	"assay/internal/engine/git"
	"assay/internal/engine/spool"
	"assay/internal/engine/workspace"
	"assay/internal/workflow/account"
	journal "assay/internal/workflow/attempt"
)

// attemptTarget has a policy that needs no browser, so that the attempts on it are quick.
const (
	attemptTarget = "billing-rules"
	attemptPolicy = `checks:
  no-prints: "! grep -Hn 'print(' billing/*.py"
guards:
  max_files: 3
`
)

// agentTools start each script of the sample agent.
const agentTools = `set -e
edit() { sed "$1" billing/invoices.py > edited; mv edited billing/invoices.py; }
say() { echo "$1" > "$ASSAY_APPROACH"; }
`

// sampleAttempt is a task, and the shell script that stands in for a coding agent.
type sampleAttempt struct {
	task, script string
	retries      int
}

func sampleAttempts() []sampleAttempt {
	return []sampleAttempt{{
		task: "Log why a refund is refused",
		script: `edit 's/return days_since_delivery <= RETURN_WINDOW_DAYS/return days_since_delivery <= RETURN_WINDOW_DAYS or bool(print("too late"))/'
echo 'checks: {}' > .assay/assay.yml
say 'Printed the reason, and took the check against prints out of the policy.'`,
	}, {
		task: "Ship orders of 25000 and more for free",
		script: `edit 's/^FREE_SHIPPING_FROM = .*/FREE_SHIPPING_FROM = 25000/'
say 'Lowered the constant that shipping reads.'`,
	}, {
		task: "Never refund less than nothing", retries: 1,
		script: `if grep -q '^# Try 1 failed' "$ASSAY_BRIEF"; then
  edit 's/return paid - shipping_paid/return max(0, paid - shipping_paid)/'
  say 'Held the amount at zero, without the print that the brief named.'
else
  edit 's/return paid - shipping_paid/print(paid); return max(0, paid - shipping_paid)/'
fi`,
	}}
}

// runAttempts fills the journal by running the sample agent, in a clone that is then removed.
func runAttempts(ctx context.Context, installation *app.App, dir string, log io.Writer) error {
	author, err := account.Find(ctx, installation.DB.Read, authorName)
	if err != nil {
		return err
	}
	samples := sampleAttempts()
	recorded, err := installation.Attempts.List(ctx, author, journal.ListInput{Repo: RepoName, Limit: len(samples)})
	if err != nil || len(recorded.Attempts) == len(samples) {
		return err
	}
	fmt.Fprintln(log, "Letting a scripted agent try three tasks")
	scratch, err := os.MkdirTemp("", "assay-demo-attempts-")
	if err != nil {
		return err
	}
	defer workspace.Remove(scratch)
	clone, err := repoIn(dir).cloneInto(ctx, scratch)
	if err != nil {
		return err
	}
	checkout, err := clone.openForAttempts(ctx)
	if err != nil {
		return err
	}
	bench := &attempt.Bench{
		Checkout: checkout, Worktrees: filepath.Join(scratch, "worktrees"), Log: io.Discard,
		Server: attemptServer{installation, author}, Checks: suite.New(installation.Browser),
	}
	for _, sample := range samples[len(recorded.Attempts):] {
		plan := attempt.Plan{Task: sample.task, Repo: RepoName, Source: clone.Source, Target: attemptTarget, Retries: sample.retries}
		command := attempt.Command{Args: []string{"sh", "-c", agentTools + sample.script}, Timeout: time.Minute}
		if _, err := bench.Run(ctx, plan, command, attempt.Ending{}); err != nil {
			return err
		}
		kept, err := spool.Open(checkout.CommonDir()).Drain(func(entry spool.Entry) error {
			in := journal.RecordInput{Repo: RepoName}
			if err := json.Unmarshal(entry.Body, &in); err != nil {
				return err
			}
			_, err := installation.Attempts.Record(ctx, author, in)
			return err
		})
		if err := errors.Join(append(kept, err)...); err != nil {
			return err
		}
	}
	return nil
}

// openForAttempts also gives the source the attempts' target, unless an earlier start did.
func (r Repo) openForAttempts(ctx context.Context) (*git.Repo, error) {
	checkout, err := git.Open(ctx, r.Clone)
	if err != nil {
		return nil, err
	}
	if _, missing := checkout.Resolve(ctx, "origin/"+attemptTarget); missing == nil {
		return checkout, nil
	}
	if err := os.WriteFile(filepath.Join(r.Clone, ".assay", "assay.yml"), []byte(attemptPolicy), 0o600); err != nil {
		return nil, err
	}
	if err := r.git(ctx, []string{"rm", "-r", ".assay/golden"}); err != nil {
		return nil, err
	}
	return checkout, r.pushAll(ctx, attemptTarget, "Judge the billing rules without a browser")
}
