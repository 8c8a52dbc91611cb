//go:build servers

package cluster

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/internal/engine/git/gittest"
	"assay/internal/engine/process/processtest"
)

const (
	rounds      = 4 // the revisions of each change
	runsPerKill = 10
	chaosPolicy = "checks:\n  verdict: sleep 0.2; grep -q pass outcome.txt\n"
)

var (
	chaosRuns = flag.Int("runs", 60, "how many runs each chaos test makes")
	chaosSeed = flag.Uint64("seed", 1, "which processes are killed")
)

// The database itself counts each write that ends a run, or changes the outcome of one that has ended.
const (
	endings       = "CREATE TABLE endings (run_id BIGINT NOT NULL);"
	sqliteTrigger = `CREATE TRIGGER ending AFTER UPDATE OF state, status, attempt ON runs WHEN 'done' IN (old.state, new.state)
		BEGIN INSERT INTO endings VALUES (new.id); END`
	postgresTrigger = `CREATE FUNCTION ending() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO endings VALUES (new.id); RETURN NULL; END';
		CREATE TRIGGER ending AFTER UPDATE OF state, status, attempt ON runs FOR EACH ROW WHEN ('done' IN (old.state, new.state)) EXECUTE FUNCTION ending()`
)

func TestChaosOnPostgres(t *testing.T) {
	t.Parallel()
	runChaos(t, onPostgres(t), postgresTrigger)
}

func TestChaosOnSQLite(t *testing.T) {
	t.Parallel()
	runChaos(t, onSQLite(t), sqliteTrigger)
}

// story is a team that pushes, waits for each run and gives a verdict, whatever happens to the servers.
type story struct {
	admin, reviewer client
	source          *gittest.Repo

	mu sync.Mutex
	// acknowledged holds the revision of each verdict that a server confirmed, by its body.
	acknowledged map[string]int64
}

func outcomeOf(number, round int) string { return []string{"fail", "pass", "pass"}[(number+round)%3] }

func runChaos(t *testing.T, c *cluster, trigger string) {
	s := &story{admin: c.addUser("admin"), reviewer: c.addUser("reviewer"), source: gittest.New(t), acknowledged: map[string]int64{}}
	_, err := c.db.ExecContext(t.Context(), endings+trigger)
	must(t, err)
	heads := s.commitAll(*chaosRuns / rounds)
	c.start(2, 3)
	s.admin.post("/repos", object{"name": "shop", "source": s.source.Dir}, nil)

	limited, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	team, ctx := errgroup.WithContext(limited)
	for i := range heads {
		team.Go(func() error { return s.review(ctx, i, heads[i]) })
	}
	go func() { _ = team.Wait() }()
	kills := c.wreck(ctx)
	must(t, team.Wait())

	processtest.Eventually(t, "every run ends", func() bool { return c.count("runs WHERE state != 'done'") == 0 })
	for _, p := range c.processes {
		p.requireRunning()
	}
	s.verify(t, len(heads)*rounds)
	t.Logf("%d runs, of which %d started over, under %d kills; %d verdicts", c.count("runs"), c.count("runs WHERE attempt > 1"), kills, len(s.acknowledged))
}

// commitAll gives each change's revisions, which no branch holds yet.
func (s *story) commitAll(changes int) (heads [][]string) {
	s.source.Commit("Start", map[string]string{".assay/assay.yml": chaosPolicy, "outcome.txt": "pass\n"})
	s.source.Git("switch", "--quiet", "--detach")
	trees := map[string]string{}
	for _, outcome := range []string{"pass", "fail"} {
		trees[outcome] = s.source.Commit("Edit", map[string]string{"outcome.txt": outcome + ", edited\n"}) + "^{tree}"
	}
	heads = make([][]string, changes)
	for i := range changes {
		for round := range rounds {
			heads[i] = append(heads[i], s.source.Git("commit-tree", "-p", "main", "-m", fmt.Sprint("Edit ", i, round), trees[outcomeOf(i, round)]))
		}
	}
	return heads
}

// wreck kills a random process after every few runs, and PostgreSQL halfway, until ctx ends.
func (c *cluster) wreck(ctx context.Context) (kills int) {
	random := rand.New(rand.NewPCG(*chaosSeed, 0))
	for ; ; kills++ {
		for c.count("endings") < (kills+1)*runsPerKill {
			select {
			case <-ctx.Done():
				return kills
			case <-time.After(200 * time.Millisecond):
			}
		}
		victim := c.processes[random.IntN(len(c.processes))]
		victim.kill()
		if c.postgres != nil && kills == *chaosRuns/runsPerKill/2 {
			c.postgres.Crash()
			time.Sleep(2 * time.Second)
			c.postgres.Start()
		}
		victim.start()
	}
}

// review takes one change through its revisions. Each is force-pushed over the one before.
func (s *story) review(ctx context.Context, i int, heads []string) error {
	branch, path := fmt.Sprint("topic-", i), ""
	for round, head := range heads {
		if out, err := exec.CommandContext(ctx, "git", "-C", s.source.Dir, "update-ref", "refs/heads/"+branch, head).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
		var now change
		err := persist(ctx, func() (err error) {
			if path == "" {
				path, err = s.open(ctx, branch)
				return errors.Join(err, errors.New("its run has not ended"))
			}
			if err = s.admin.call(ctx, http.MethodGet, path, nil, &now); err == nil && now.Head != head {
				err = s.admin.call(ctx, http.MethodPost, "/repos/shop/sync", nil, nil)
			}
			if err == nil && (now.Head != head || now.Run.State != "done") {
				err = fmt.Errorf("%s still waits: %+v", path, now)
			}
			return err
		})
		if err != nil {
			return err
		}
		if want := outcomeOf(i, round); now.Run.Status != want {
			var log struct{ Text string }
			_ = s.admin.call(ctx, http.MethodGet, fmt.Sprintf("/repos/shop/runs/%d/log", now.Run.ID), nil, &log)
			return fmt.Errorf("%s should %s: %+v\n%s", path, want, now, log.Text)
		}
		if err := persist(ctx, func() error { return s.judge(ctx, path, now.Revision) }); err != nil {
			return err
		}
	}
	return nil
}

// open finds the change too if the answer to an earlier try was lost.
func (s *story) open(ctx context.Context, branch string) (path string, err error) {
	var opened change
	err = s.admin.call(ctx, http.MethodPost, "/repos/shop/changes", object{"branch": branch, "target": "main"}, &opened)
	if errors.Is(err, errRefused) && strings.Contains(err.Error(), "already") {
		err = s.admin.db.QueryRowContext(ctx, "SELECT number FROM changes WHERE branch = $1", branch).Scan(&opened.Number)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprint("/repos/shop/changes/", opened.Number), nil
}

func (s *story) judge(ctx context.Context, path string, revision int64) error {
	body := fmt.Sprint("Verdict ", rand.Uint64())
	err := s.reviewer.call(ctx, http.MethodPost, path+"/verdicts", object{"revision": revision, "decision": "approve", "body": body}, nil)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged[body] = revision
	}
	return err
}

func (s *story) verify(t *testing.T, revisions int) {
	c := s.admin.cluster
	for query, want := range map[string]int{
		"revisions":                                 revisions,
		"runs WHERE revision_id IS NOT NULL":        revisions,
		"runs WHERE status NOT IN ('pass', 'fail')": 0,
		"runs WHERE 1 != (SELECT count(*) FROM endings WHERE run_id = runs.id)":                            0,
		"runs WHERE 1 != (SELECT count(*) FROM check_results WHERE run_id = runs.id AND name = 'verdict')": 0,
	} {
		if got := c.count(query); got != want {
			t.Errorf("%s: %d, want %d", query, got, want)
		}
	}
	if c.count("runs WHERE attempt > 1") == 0 {
		t.Error("no kill hit a run, so this shows nothing")
	}
	if len(s.acknowledged) != revisions {
		t.Errorf("%d verdicts were acknowledged, want %d", len(s.acknowledged), revisions)
	}
	for body, revision := range s.acknowledged {
		if stored := c.count(fmt.Sprintf("verdicts WHERE body = '%s' AND revision_id = %d", body, revision)); stored != 1 {
			t.Errorf("an acknowledged verdict on revision %d is stored %d times", revision, stored)
		}
	}
}
