package runner

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"assay/internal/engine/process"
)

const (
	// maxArguments is how many bytes of paths one process gets, well under any system's limit.
	maxArguments = 100 << 10
	heartbeat    = 10 * time.Second
	// The shell's exit codes from here on are for a program that it could not start, or that a signal ended.
	notExecutable = 126
)

var errNoTests = errors.New("the runner found no tests")

// hooks are loaded into runners, to report each test under its id.
//
//go:embed hooks/*.py hooks/*.mjs
var hooks embed.FS

// session is a job as it runs.
type session struct {
	*job
	shell   *process.Shell
	scratch string
	workers int
	// first holds the files to run before the others.
	first   map[string]bool
	results []Result
}

func (s *session) logf(format string, args ...any) {
	_, _ = process.Masker(s.shell.Secrets).WriteString(cmp.Or(s.shell.Log, io.Discard), fmt.Sprintf(format, args...))
}

// command starts the runner, or what the policy gives in its place. The shell parses none of the arguments.
func (s *session) command(program string, args ...string) process.Command {
	var search []string
	for _, dir := range folders(s.dir, ".") {
		search = append(search, s.abs(dir, "node_modules/.bin"), s.abs(dir, ".venv/bin"))
	}
	start := strings.TrimSpace(cmp.Or(s.config.Command, program))
	return process.Command{
		Line: start + ` "$@"`, Label: start + " " + s.brief(args), Args: args, Dir: s.dir, StopOnError: true,
		Env: map[string]string{"PATH": pathList(append(search, s.shell.Env["PATH"])...), "PWD": s.abs(s.dir)},
	}
}

// brief is the start of a runner's arguments, for the log.
func (s *session) brief(args []string) string {
	const most = 160
	line := []rune(strings.NewReplacer(s.abs()+"/", "", s.scratch, "…").Replace(strings.Join(args, " ")))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}

func pathList(dirs ...string) string { return joinFilled(string(os.PathListSeparator), dirs) }

// abs gives a path of the checkout as runners report it, with links above the checkout resolved.
func (s *session) abs(parts ...string) string {
	top, err := filepath.EvalSymlinks(s.shell.Dir)
	if err != nil {
		top = s.shell.Dir
	}
	return filepath.Join(top, path.Join(parts...))
}

// local is the inverse of abs.
func (s *session) local(file string) string { return relative(file, s.abs()) }

func (s *session) withWorkers(flag string, args ...string) []string {
	if s.workers > 0 {
		args = append(args, flag+"="+strconv.Itoa(s.workers))
	}
	return args
}

// exec runs a command, and says now and then that it still does.
func (s *session) exec(ctx context.Context, command process.Command) (process.Exit, error) {
	var ticking sync.WaitGroup
	done, started := make(chan struct{}), time.Now()
	defer ticking.Wait()
	defer close(done)
	ticking.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(heartbeat):
				s.logf("%s: still running after %s\n", s.title(), time.Since(started).Round(time.Second))
			}
		}
	})
	return s.shell.Run(ctx, command)
}

// collect runs a command and adds what read then finds. Only a failed test explains an exit code, and only up to mostForFailure.
func (s *session) collect(ctx context.Context, command process.Command, mostForFailure int, read func(process.Exit) ([]Result, error)) error {
	exit, err := s.exec(ctx, command)
	results, unread := read(exit)
	s.results = append(s.results, results...)
	switch {
	case err != nil:
		return err
	case exit.Code < 0 || exit.Code >= notExecutable:
		return fmt.Errorf("it could not start, or was killed (exit %d); install what it needs in setup\n%s", exit.Code, exit.Tail)
	case unread != nil:
		return fmt.Errorf("%w\n%s", unread, exit.Tail)
	case exit.Code > mostForFailure:
		return fmt.Errorf("it stopped early, with exit code %d\n%s", exit.Code, exit.Tail)
	case exit.Code != 0 && len(Failures(results)) == 0:
		return fmt.Errorf("it exited with %d, though no test failed\n%s", exit.Code, exit.Tail)
	}
	return nil
}

// eachBatch calls run with the selected files, recent failures first, in as few lists as fit. For all tests the one list is empty.
func (s *session) eachBatch(run func(files []string) error) error {
	if s.all {
		return run(nil)
	}
	files := s.files()
	moveToFront(files, func(file string) bool { return s.first[file] })
	for i, file := range files {
		files[i] = s.abs(file)
	}
	return inBatches(files, run)
}

func inBatches(args []string, run func([]string) error) error {
	for len(args) > 0 {
		n := 0
		for size := 0; n < len(args) && size < maxArguments; n++ {
			size += len(args[n]) + 1
		}
		if err := run(slices.Clip(args[:n])); err != nil {
			return err
		}
		args = args[n:]
	}
	return nil
}

// require adds an error for each of the ids that no result answers.
func (s *session) require(ids []string) {
	answered, exact := map[string]bool{}, map[string]bool{}
	for _, result := range s.results {
		exact[result.ID] = true
		for _, id := range Enclosing(result.ID) {
			answered[id] = true
		}
	}
	for _, id := range ids {
		if !answered[id] && !exact[FileOf(id)] {
			answered[id] = true
			s.results = append(s.results, incomplete(id, s.runner+" never reported this test. If it is not one for this runner, list its file in tests.ignore."))
		}
	}
}

// install writes a hook into the scratch folder.
func (s *session) install(hook string) (string, error) {
	content, err := hooks.ReadFile("hooks/" + hook)
	if err != nil {
		return "", err
	}
	file := filepath.Join(s.scratch, hook)
	return file, os.WriteFile(file, content, 0o600)
}

// reportPath is where the runner writes. takeReport removes the file, so that no report is read twice.
func (s *session) reportPath() string { return filepath.Join(s.scratch, "report") }

func (s *session) takeReport() ([]byte, error) {
	file, err := os.OpenInRoot(s.scratch, filepath.Base(s.reportPath()))
	if err != nil {
		return nil, errors.New("it wrote no report")
	}
	defer func() { _ = os.Remove(file.Name()) }()
	return readReport(file)
}

func readReport(file *os.File) ([]byte, error) {
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, MaxReportSize+1))
	if len(content) > MaxReportSize {
		return nil, fmt.Errorf("its report is larger than %d MiB", MaxReportSize>>20)
	}
	return content, err
}
