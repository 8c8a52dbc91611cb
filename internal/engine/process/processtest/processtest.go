// Package processtest lets a test wait for other processes, and see that they are gone.
package processtest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Eventually waits for a condition that another process brings about, and ends the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	Within(t, 5*time.Minute, what, holds)
}

// Within is Eventually with a limit of its own.
func Within(t testing.TB, limit time.Duration, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// OwnID is shell text for the id of the shell, which AwaitIDs understands even from inside a sandbox.
const OwnID = `"$(readlink /proc/self/ns/pid)$$"`

// AwaitIDs waits until commands have written count process ids to a file.
func AwaitIDs(t testing.TB, file string, count int) []string {
	t.Helper()
	var ids []string
	Eventually(t, file+" lists its processes", func() bool {
		content, _ := os.ReadFile(file) // it may not be there yet
		ids = strings.Fields(string(content))
		return len(ids) >= count
	})
	for i, id := range ids {
		if end := strings.Index(id, "]") + 1; end > 0 {
			ids[i] = outerID(t, id[:end], id[end:])
		}
	}
	return ids
}

// outerID finds the process that has an id in a namespace.
func outerID(t testing.TB, namespace, id string) string {
	t.Helper()
	inner := regexp.MustCompile(`(?m)^NSpid:.*\s` + id + `$`)
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, folder := range folders {
		if link, _ := os.Readlink(folder + "/ns/pid"); link == namespace {
			if status, _ := os.ReadFile(folder + "/status"); inner.Match(status) {
				return filepath.Base(folder)
			}
		}
	}
	t.Fatalf("no process is %s in %s", id, namespace)
	return ""
}

// Descendants lists the ids of a process's children, their children and so on.
func Descendants(t testing.TB, parent int) []string {
	t.Helper()
	listing, err := exec.CommandContext(t.Context(), "ps", "-A", "-o", "ppid=", "-o", "pid=").Output()
	if err != nil {
		t.Fatal(err)
	}
	children := map[string][]string{}
	for pair := range slices.Chunk(strings.Fields(string(listing)), 2) {
		children[pair[0]] = append(children[pair[0]], pair[1])
	}
	found := children[strconv.Itoa(parent)]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// AwaitGone waits until none of the processes runs. One that only waits to be reaped is gone.
func AwaitGone(t testing.TB, ids []string) {
	t.Helper()
	for _, id := range ids {
		Eventually(t, "process "+id+" is gone", func() bool { return !running(t, id) })
	}
}

func running(t testing.TB, id string) bool {
	state, err := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", id).CombinedOutput()
	if _, answered := errors.AsType[*exec.ExitError](err); err != nil && !answered {
		t.Fatal(err)
	}
	return len(state) > 0 && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}
