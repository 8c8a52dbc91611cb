package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"assay/internal/engine/report"
)

const (
	// quickWork is how long a command may take without showing a status line.
	quickWork = 400 * time.Millisecond
	redrawn   = 120 * time.Millisecond
	barWidth  = 24
	eraseLine = "\r\x1b[K"
)

// statusLine is standard error on a terminal. It keeps what the command is doing on the last line, below all that
// is written to it. It is safe for concurrent use.
type statusLine struct {
	mu       sync.Mutex
	terminal io.Writer
	// timer is nil unless there is work to show.
	timer   *time.Timer
	started time.Time
	step    string
	// counting is a part of the step, and takes its place until it is done.
	counting    string
	done, total int
	// drawn says that the line is on the screen, and midLine that other text has not ended its own line.
	drawn, midLine bool
}

func newStatusLine(terminal io.Writer) *statusLine { return &statusLine{terminal: terminal} }

func (s *statusLine) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(p) > 0 {
		s.erase()
		s.midLine = !bytes.HasSuffix(p, []byte("\n"))
	}
	return s.terminal.Write(p)
}

// update changes what is shown. With no step and no count, the line is gone until there is one again.
func (s *statusLine) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	switch idle := s.step == "" && s.done >= s.total; {
	case idle && s.timer != nil:
		s.timer.Stop()
		s.timer = nil
		s.erase()
	case !idle && s.timer == nil:
		s.started, s.timer = time.Now(), time.AfterFunc(quickWork, s.draw)
	}
}

func (s *statusLine) setStep(step string) { s.update(func() { s.step, s.done, s.total = step, 0, 0 }) }

func (s *statusLine) setCount(what string, done, total int) {
	s.update(func() { s.counting, s.done, s.total = what, done, total })
}

func (s *statusLine) erase() {
	if s.drawn {
		fmt.Fprint(s.terminal, eraseLine)
		s.drawn = false
	}
}

func (s *statusLine) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		return
	}
	s.timer.Reset(redrawn)
	if s.midLine {
		return
	}
	// A line that wraps could not be erased.
	line := []rune(s.text(time.Since(s.started)))
	var safe strings.Builder
	fmt.Fprint(report.Terminal(&safe), string(line[:min(len(line), cmp.Or(widthOf(s.terminal), 80)-1)]))
	fmt.Fprint(s.terminal, eraseLine+safe.String())
	s.drawn = true
}

func (s *statusLine) text(elapsed time.Duration) string {
	what := s.step
	if s.done < s.total {
		what = fmt.Sprintf("%s [%-*s] %d/%d", s.counting, barWidth, strings.Repeat("=", barWidth*s.done/s.total), s.done, s.total)
	}
	return fmt.Sprintf("%c %s  %s", `|/-\`[elapsed/redrawn%4], what, elapsed.Truncate(time.Second))
}
