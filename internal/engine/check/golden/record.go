package golden

import (
	"bytes"
	"context"
	"path"

	"assay/internal/engine/check"
	"assay/internal/engine/replay"
	"assay/internal/engine/replay/record"
)

// Record makes baselines for the head's scenarios with the given names or, with
// none, for all of them. It replays each twice, the second time in a fresh
// browser, and refuses one whose two records differ. It writes no file.
func Record(ctx context.Context, browser *replay.Browser, in *check.Input, names []string) ([]Recording, error) {
	// Some noise is constant within one browser process.
	fresh := browser.Fresh()
	defer fresh.Close()
	return recordIn(ctx, browser, fresh, in, names)
}

func recordIn(ctx context.Context, browser, fresh *replay.Browser, in *check.Input, names []string) ([]Recording, error) {
	chosen, err := choose(in.Head, in.Policy, names)
	if err != nil {
		return nil, err
	}
	if len(chosen) == 0 {
		return nil, requireScenarios(in, chosen)
	}
	stage, err := openStage(ctx, browser, in, chosen)
	if err != nil {
		return nil, err
	}
	defer stage.close()
	stage.isRecording = true

	recordings := each(chosen, func(e *entry) Recording {
		recording, err := stage.recordTwice(ctx, browser, fresh, in, e)
		if err != nil {
			recording = Recording{Scenario: e.failure(err)}
		}
		in.Logf("golden: %s: %s", e.name, recording.Status)
		return recording
	})
	return recordings, ctx.Err()
}

func (s *stage) recordTwice(ctx context.Context, browser, fresh *replay.Browser, in *check.Input, e *entry) (Recording, error) {
	if !e.hasScenario() {
		recording := Recording{Scenario: e.result(Removed)}
		recording.Write, recording.Remove = e.update(nil)
		return recording, nil
	}
	first, err := s.replay(ctx, browser, e)
	if err != nil {
		return Recording{}, err
	}
	recording := Recording{Scenario: first.result(e, Written), Environment: first.record.Environment.String()}
	recording.Allowances = append(recording.Allowances, first.tolerance()...)
	if objection := first.objection(); objection != nil {
		recording.Status, recording.Reason = Error, objection.Error()
		return recording, nil
	}
	second, err := s.replay(ctx, fresh, e)
	if err != nil {
		return Recording{}, err
	}
	if recording.Differences, err = compare(ctx, in, first.record, second.record, first.script.Tolerance); err != nil {
		return Recording{}, err
	}
	if len(recording.Differences) > 0 {
		recording.Status, recording.Reason = Unstable, explainUnstable(recording.Differences, first.record, second.record)
		return recording, nil
	}
	first.record.KeepFallbacksOf(second.record)
	recording.Write, recording.Remove = e.update(first.record.Files())
	return recording, nil
}

// update lists what to write and remove for the baseline's folder to hold just these files.
func (e *entry) update(files map[string][]byte) (write map[string][]byte, remove []string) {
	write = map[string][]byte{}
	for name, content := range files {
		target := path.Join(e.folder, name)
		// A file that cannot be read is written again.
		if old, _ := e.tree.Read(target); !isSameFile(name, old, content) {
			write[target] = content
		}
	}
	for _, file := range e.baseline {
		if files[path.Base(file.Path)] == nil {
			remove = append(remove, file.Path)
		}
	}
	return write, remove
}

// isSameFile lets a record keep the line endings that a checkout gave it.
func isSameFile(name string, old, content []byte) bool {
	if name == record.File {
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	}
	return bytes.Equal(old, content)
}
