package e2e

import (
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assay/internal/engine/forge"
	"assay/internal/engine/forge/forgetest"
	"assay/internal/engine/git/gittest"
	"assay/internal/engine/process/processtest"
)

// TestClientScripts runs each file in testdata/client against one server. Besides the commands of TestScripts they have:
//
//	as ACCOUNT       use that account's token
//	clone NAME       commit this folder, add a bare copy as the repo NAME, and go to a new branch "refund"
//	audited NAME     wait for the run of that repo's first change
//	forge            start a stand-in for GitHub, and set FORGE_URL and FORGE_TOKEN
//	newest VAR       set VAR to the highest verdict id that the last command printed
//	printed VAR RE   set VAR to the first group of RE in what the last command printed
func TestClientScripts(t *testing.T) {
	t.Parallel()
	s := startServer(t, "serve")
	accounts := map[string]client{"admin": s.addUser("admin")}
	for _, role := range []string{"author", "reviewer", "maintainer"} {
		accounts[role] = s.addUser(role)
	}
	s.command(new(any), "user", "add", "agent", "--role", "reviewer", "--agent", "--owner", "maintainer")
	accounts["agent"] = s.client("agent")

	testscript.Run(t, testscript.Params{
		Dir: "testdata/client",
		Setup: func(env *testscript.Env) error {
			err := setUpScript(env)
			env.Setenv("ASSAY_URL", s.url)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "commit": commit, "newest": newestVerdict, "printed": printed,
			"as": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("ASSAY_TOKEN", accounts[args[0]].token)
			},
			"clone": func(ts *testscript.TestScript, _ bool, args []string) {
				commit(ts, false, []string{"Start"})
				source := ts.MkAbs("../source.git")
				ts.Check(ts.Exec("git", "clone", "--quiet", "--bare", ".", source))
				ts.Check(ts.Exec("git", "remote", "add", "origin", source))
				ts.Check(ts.Exec("git", "switch", "--quiet", "--create", "refund"))
				ts.Setenv("ASSAY_TOKEN", accounts["admin"].token)
				exits(ts, false, []string{"0", "repo", "add", args[0], source})
			},
			"forge": func(ts *testscript.TestScript, _ bool, _ []string) {
				standIn, source := forgetest.New(t, forge.GitHub), gittest.New(t)
				source.Commit("Start", map[string]string{"cart.txt": "1"})
				standIn.Push("contributor", source, "main")
				ts.Setenv("FORGE_URL", standIn.WebURL())
				ts.Setenv("FORGE_TOKEN", standIn.Token)
			},
			"audited": func(ts *testscript.TestScript, _ bool, args []string) {
				processtest.Eventually(t, "the run is done", func() bool {
					ts.Check(ts.Exec(program, "change", "get", "1", "--json", "--repo", args[0]))
					var found change
					ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &found))
					return found.Run.State == "done"
				})
			},
		},
	})
}

func printed(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing printed matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func newestVerdict(ts *testscript.TestScript, _ bool, args []string) {
	newest := 0
	for _, match := range regexp.MustCompile(`(?m)^Verdict (\d+):`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		id, err := strconv.Atoi(match[1])
		ts.Check(err)
		newest = max(newest, id)
	}
	ts.Setenv(args[0], strconv.Itoa(newest))
}

func TestSendingTheWorkingTreeLeavesEveryByteOfTheCheckout(t *testing.T) {
	t.Parallel()
	s := startServer(t, "serve")
	admin := s.addUser("admin")
	source := gittest.New(t)
	source.Commit("Start", map[string]string{"staged.txt": "1", "gone.txt": "1", ".gitignore": "*.log\n"})
	dir := source.Git("rev-parse", "--show-toplevel")
	assay := func(args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "ASSAY_URL="+s.url, "ASSAY_TOKEN="+admin.token)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("assay %v: %v\n%s", args, err, out)
		}
	}
	assay("repo", "add", "shop")
	source.Git("switch", "--create", "refund")
	source.Write(map[string]string{"staged.txt": "2"})
	source.Git("add", "staged.txt")
	noise := make([]byte, 3<<20) // past the limit of every other request, even when packed
	_, _ = rand.Read(noise)
	source.Write(map[string]string{"staged.txt": "3\r\n", "new.bin": string(noise), "ignored.log": "1"})
	must(t, os.Remove(filepath.Join(dir, "gone.txt")))

	before := filesUnder(t, dir)
	assay("change", "open", "--working-tree")
	if _, read := before[".git/index"]; !read || !maps.Equal(before, filesUnder(t, dir)) {
		t.Error("the checkout or its git folder changed")
	}

	source.Git("add", "--all")
	if _, sent := admin.call("GET", "/repos/shop/changes/1", nil); !strings.Contains(string(sent), source.Git("write-tree")) {
		t.Errorf("the revision's tree is not the one that a commit would have: %s", sent)
	}
}

func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = string(content)
		return err
	}))
	return files
}
