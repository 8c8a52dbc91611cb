package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// screen is what a terminal shows after this output.
func screen(output string) string {
	var shown strings.Builder
	for line := range strings.Lines(output) {
		drafts := strings.Split(line, eraseLine)
		shown.WriteString(drafts[len(drafts)-1])
	}
	return shown.String()
}

func TestTheStatusLineStaysBelowTheLogAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := newStatusLine(&terminal)
		after := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			line.mu.Lock()
			defer line.mu.Unlock()
			if got := screen(terminal.String()); strings.NewReplacer("| ", "", "/ ", "", "- ", "", `\ `, "").Replace(got) != want {
				t.Errorf("the screen shows %q, want %q", got, want)
			}
		}
		line.setStep("Checking \x1b[2J")
		after(quickWork/2, "")
		after(time.Second, "Checking \uFFFD[2J  1s")
		line.setStep("Checking tests")
		line.setCount("Parsing", 5, 10)
		after(time.Second, "Parsing [============            ] 5/10  2s")
		line.setCount("Parsing", 10, 10)
		fmt.Fprint(line, "half a ")
		after(time.Second, "half a ")
		fmt.Fprintln(line, "line")
		after(time.Second, "half a line\nChecking tests  4s")
		line.setStep("")
		after(time.Second, "half a line\n")
	})
}
