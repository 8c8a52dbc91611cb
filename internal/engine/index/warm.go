package index

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"assay/internal/engine/git"
	"assay/internal/engine/index/pack"
	"assay/internal/engine/syntax/cst"
	"assay/internal/engine/syntax/languages"
	"assay/internal/engine/syntax/resolve"
)

// Status says how much of a tree the cache holds. Symbols and TestFunctions are those of the warm files.
type Status struct {
	Stale     bool `json:"stale"`
	FilesWarm int  `json:"files_warm"`
	FilesCold int  `json:"files_cold"`
	// AgeSeconds is the time since the last write, or 0 with no cache.
	AgeSeconds    float64 `json:"cache_age_seconds"`
	Symbols       int     `json:"symbols"`
	TestFunctions int     `json:"test_functions"`
	// Cause says why files are cold.
	Cause string `json:"cause"`
}

// Status parses nothing.
func (x *Index) Status() Status {
	status, _ := x.survey()
	return status
}

func keyOf(file git.File) resolve.Key { return resolve.KeyOf(languages.For(file.Path), file) }

type coldFile struct {
	git.File
	size int64
}

// survey also lists the cold files.
func (x *Index) survey() (status Status, cold []coldFile) {
	stored := x.cache.entries
	if stored != nil {
		stored.packs().Refresh()
	}
	for _, file := range x.Tree.Files() {
		if !file.IsRegular() || languages.For(file.Path) == nil {
			continue
		}
		if h, found := x.cache.head(file); found {
			status.FilesWarm++
			status.Symbols += int(h.Symbols)
			status.TestFunctions += int(h.Tests)
		} else if size := x.Tree.Size(file); size <= cst.MaxBytes { // a larger one is refused unread, so it needs no entry
			cold = append(cold, coldFile{file, size})
		}
	}
	var state pack.State
	if stored != nil {
		state = stored.packs().State()
	}
	if !state.Written.IsZero() {
		status.AgeSeconds = max(time.Since(state.Written), 0).Round(time.Millisecond).Seconds()
	}
	status.FilesCold, status.Stale, status.Cause = len(cold), len(cold) > 0, cause(state, len(cold))
	return status, cold
}

func cause(state pack.State, cold int) string {
	switch {
	case cold == 0:
		return ""
	case state.Damaged:
		return "the cache was damaged"
	case state.Records > 0:
		return english.Plural(cold, "file", "") + " changed"
	case state.Foreign:
		return "new extractor version"
	default:
		return "no cache yet"
	}
}

// Warm parses the files that the cache lacks, after saying so. It keeps none of them in memory.
func (x *Index) Warm() (Status, error) {
	if x.cache.entries == nil {
		return Status{}, x.Load()
	}
	status, cold := x.survey()
	if len(cold) == 0 {
		return status, nil
	}
	if notices := x.cache.options.Notices; notices != nil {
		_, _ = fmt.Fprintf(notices, "The index cache is cold: parsing %s (%s).\n", english.Plural(len(cold), "file", ""), status.Cause)
	}
	defer x.cache.entries.packs().Save()
	err := x.parseAll(cold, func(h head) {
		status.FilesWarm++
		status.FilesCold--
		status.Symbols += int(h.Symbols)
		status.TestFunctions += int(h.Tests)
	})
	status.Stale, status.AgeSeconds = status.FilesCold > 0, 0
	return status, err
}

// parseAll parses on all cores while it reads ahead. It calls kept, one call at a time, for each file that is now warm.
func (x *Index) parseAll(files []coldFile, kept func(head)) error {
	// Large files go first, so that no core is left alone with one at the end. Copies stand together.
	slices.SortFunc(files, func(a, b coldFile) int {
		if a.ID == b.ID {
			return cmp.Compare(keyOf(a.File).Grammar, keyOf(b.File).Grammar)
		}
		return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.ID, b.ID))
	})
	var (
		workers sync.WaitGroup
		mutex   sync.Mutex
		done    int
	)
	jobs := make(chan func(), runtime.GOMAXPROCS(0))
	defer workers.Wait()
	defer close(jobs)
	for range cap(jobs) {
		workers.Go(func() {
			for job := range jobs {
				job()
			}
		})
	}
	x.cache.progress(0, len(files))
	for rest := files; len(rest) > 0; {
		file, copies := rest[0].File, 1
		for copies < len(rest) && keyOf(rest[copies].File) == keyOf(file) {
			copies++
		}
		rest = rest[copies:]
		source, err := x.Tree.Content(file)
		if err = cmp.Or(x.ctx.Err(), err); err != nil {
			return fmt.Errorf("read %s: %w", file.Path, err)
		}
		jobs <- func() {
			h, warm := x.cache.fill(file, source)
			mutex.Lock()
			defer mutex.Unlock()
			for i := 0; warm && i < copies; i++ {
				kept(h)
			}
			done += copies
			x.cache.progress(done, len(files))
		}
	}
	return nil
}
