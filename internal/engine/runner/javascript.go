package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"assay/internal/engine/pattern"
	"assay/internal/engine/process"
)

// JavaScript tests run by whole files: a name is often put together at run time.

func (s *session) jest(ctx context.Context) error {
	return s.runFiles(ctx, s.readJestReport, func(files []string) process.Command {
		args := s.withWorkers("--maxWorkers", "--ci", "--bail=0", "--watchAll=false", "--json", "--outputFile="+s.reportPath())
		if len(files) > 0 {
			args = append(append(args, "--runTestsByPath"), files...)
		}
		return s.command("jest", args...)
	})
}

// unhandled matches the line of Vitest's summary that counts errors outside any test. Its JSON has no place for them.
var unhandled = pattern.Lazy(`(?m)^\s*Errors\s+\d+ errors?\s*$`)

func (s *session) vitest(ctx context.Context) error {
	read := func(exit process.Exit) ([]Result, error) {
		results, err := s.readJestReport(exit)
		if err == nil && unhandled.MatchString(exit.Tail) {
			err = errors.New("an error was thrown outside any test")
		}
		return results, err
	}
	return s.runFiles(ctx, read, func(files []string) process.Command {
		args := s.withWorkers("--maxWorkers", "--run", "--bail=0", "--reporter=default", "--reporter=json", "--outputFile.json="+s.reportPath())
		command := s.command("vitest", append(args, files...)...)
		// Outside CI, Vitest writes a missing snapshot and passes.
		command.Env["CI"], command.Env["NO_COLOR"] = "true", "1"
		return command
	})
}

func (s *session) nodeTest(ctx context.Context) error {
	reporter, err := s.install("reporter.mjs")
	if err != nil {
		return err
	}
	// Node's own search would also take the test files of other runners, and miss those that a script names.
	if len(s.ids) > 0 && s.config.Runner == "" {
		listed := *s.job
		listed.all, s.job = false, &listed
	}
	read := func(process.Exit) ([]Result, error) {
		results, err := s.takeLines()
		top := s.abs()
		for i := range results {
			results[i].ID = relative(results[i].ID, top)
		}
		return results, err
	}
	return s.runFiles(ctx, read, func(files []string) process.Command {
		args := s.withWorkers("--test-concurrency", "--test", "--test-reporter=spec", "--test-reporter-destination=stdout",
			"--test-reporter="+reporter, "--test-reporter-destination="+s.reportPath())
		return s.command("node", append(args, files...)...)
	})
}

func (s *session) runFiles(ctx context.Context, read func(process.Exit) ([]Result, error), command func(files []string) process.Command) error {
	err := s.eachBatch(func(files []string) error { return s.collect(ctx, command(files), 1, read) })
	if err == nil && !s.all {
		s.require(s.files())
	}
	return err
}

// jestReport is the JSON that Jest and Vitest both write.
type jestReport struct {
	TestResults []struct {
		Name, Status, Message string
		AssertionResults      []struct {
			AncestorTitles, FailureMessages []string
			Title, Status                   string
			Duration                        float64
		}
	}
}

func (s *session) readJestReport(process.Exit) (results []Result, err error) {
	content, err := s.takeReport()
	if err != nil {
		return nil, err
	}
	var report jestReport
	if err := json.Unmarshal(content, &report); err != nil {
		return nil, fmt.Errorf("its report cannot be read: %w", err)
	}
	for _, file := range report.TestResults {
		name, start := s.local(file.Name), len(results)
		for _, test := range file.AssertionResults {
			status := Skipped
			switch test.Status {
			case "passed":
				status = Pass
			case "failed":
				status = Fail
			}
			id := joinID(slices.Concat([]string{name}, test.AncestorTitles, []string{test.Title})...)
			results = append(results, Result{ID: id, Status: status, Seconds: test.Duration / 1000, Log: paragraphs(test.FailureMessages...)})
		}
		if file.Status == "failed" && len(Failures(results[start:])) == 0 {
			results = append(results, incomplete(name, file.Message))
		}
	}
	return results, nil
}
