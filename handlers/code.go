package handlers

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"assay/internal/engine/codediff"
	"assay/internal/engine/policy"
	"assay/internal/engine/symboldiff"
	"assay/internal/workflow/change"
	"assay/models"
	"assay/views"
)

const (
	// The first files come with the list, within these limits. The rest load as they scroll into view.
	filesAtOnce = 25
	timeAtOnce  = 300 * time.Millisecond
	// A larger file starts collapsed.
	largeFile = 256 << 10
)

func (p *Pages) openCode(c echo.Context) (*change.Code, error) {
	id, err := revisionID(c)
	if err != nil {
		return nil, err
	}
	since, err := sinceID(c)
	if err != nil {
		return nil, err
	}
	return p.App.Changes.CodeSince(c.Request().Context(), Actor(c), changeRef(c), id, since)
}

// stateOf keeps the comparison that the code was opened with.
func stateOf(c echo.Context, code *change.Code) views.CodeState {
	state := codeState(c, code.Revision.ID)
	if code.Delta != nil {
		state.Since = code.Delta.Since.ID
	}
	return state
}

func codeState(c echo.Context, revisionID int64) views.CodeState {
	return views.CodeState{
		Change: changeRef(c), Revision: revisionID, Layout: layoutOf(c), Unfolded: c.QueryParam("folds") == "off",
		Sought: views.Place{Path: c.QueryParam("path"), Line: int(number(c.QueryParam("line"))), Old: c.QueryParam("side") == "old"},
	}
}

// Files is the fragment that lists a revision's commits and changed files.
func (p *Pages) Files(c echo.Context) error {
	code, err := p.openCode(c)
	if err != nil {
		return err
	}
	defer code.Close()
	state := stateOf(c, code)
	readings, summary, err := readingsOf(c.Request().Context(), code, state)
	if err != nil {
		return err
	}
	view := views.Code{Summary: summary, IsDelta: code.Delta != nil}
	if code.Delta != nil {
		view.Conflicts = code.Delta.Conflicts
	}
	read, err := p.App.Changes.ReadFiles(c.Request().Context(), Actor(c), code)
	if err != nil {
		return err
	}
	if view.Commits, err = code.Commits(c.Request().Context()); err != nil {
		return err
	}
	sought := findSought(readings, state.Sought)
	if sought < 0 {
		view.Missing = state.Sought.Path
	}
	deadline := time.Now().Add(timeAtOnce)
	for i, reading := range readings {
		file := views.FileDiff{Reading: reading, State: state, Collapsed: whyCollapsed(code, reading), Sought: i == sought}
		if Actor(c).Can(models.Reviewer) {
			file.Mark = &views.Mark{Page: PageOf(c), Read: read[reading.Path()]}
		}
		if read[reading.Path()] {
			file.Collapsed = "Read"
		}
		if file.Sought {
			file.Diff, err = seek(code, reading, state.Sought)
		} else if file.Collapsed == "" && len(view.Files) < filesAtOnce && time.Now().Before(deadline) {
			file.Diff = new(codediff.Diff)
			*file.Diff, err = codediff.CompareFolded(code.Base, code.Head, reading.File, reading.Folds, codediff.Around)
		}
		if err != nil {
			return err
		}
		if reading.Proof == "" {
			view.Files = append(view.Files, file)
		} else {
			view.Proved = append(view.Proved, file)
		}
	}
	return show(c, views.Files(view))
}

// readingsOf lists the changed files. It gives a summary only if something is folded away.
func readingsOf(ctx context.Context, code *change.Code, state views.CodeState) (readings []symboldiff.Reading, summary string, err error) {
	if state.Unfolded {
		files, err := codediff.Files(code.Base, code.Head)
		for _, file := range files {
			readings = append(readings, symboldiff.Reading{File: file})
		}
		return readings, "", err
	}
	analysis, err := code.Analyze(ctx)
	if err != nil {
		return nil, "", err
	}
	if slices.ContainsFunc(analysis.Readings, func(r symboldiff.Reading) bool { return r.Proof != "" || len(r.Folds) > 0 }) {
		summary = analysis.Report.Summary
	}
	return analysis.Readings, summary, nil
}

func whyCollapsed(code *change.Code, file symboldiff.Reading) string {
	extension := path.Ext(file.Path())
	switch {
	case file.Proof == symboldiff.Moved:
		return "Moved intact"
	case file.Proof == symboldiff.Cosmetic:
		return "Only reformatted"
	case strings.Contains("/"+path.Dir(file.Path()), "/"+policy.Dir+"golden/") && (extension == ".png" || extension == ".json"):
		return "Baseline file"
	case len(file.Folds) == 0 && file.Size(code.Base, code.Head) > largeFile:
		return "Large file"
	default:
		return ""
	}
}

// File is the fragment with one file's hunks, or with the lines of one of its folds.
func (p *Pages) File(c echo.Context) error {
	code, err := p.openCode(c)
	if err != nil {
		return err
	}
	defer code.Close()
	file, found := codediff.At(code.Base, code.Head, c.QueryParam("before"), c.QueryParam("after"))
	if !found {
		return models.Errorf(models.NotFound, "This revision has no such file.")
	}
	if c.QueryParams().Has("old") {
		diff, err := codediff.Unfold(code.Base, code.Head, file, lineRange(c.QueryParam("old")), lineRange(c.QueryParam("new")))
		if err != nil {
			return err
		}
		return show(c, views.Diff(diff, views.Unified, ""))
	}
	view := views.FileDiff{Reading: symboldiff.Reading{File: file}, State: stateOf(c, code)}
	if !view.State.Unfolded {
		analysis, err := code.Analyze(c.Request().Context())
		if err != nil {
			return err
		}
		view.Folds = analysis.FoldsOf(file)
	}
	diff, err := codediff.CompareFolded(code.Base, code.Head, file, view.Folds, linesAround(c))
	if err != nil {
		return err
	}
	return show(c, views.FileHunks(view, diff))
}

func lineRange(written string) codediff.Range {
	first, last, _ := strings.Cut(written, "-")
	return codediff.Range{First: int(number(first)), Last: int(number(last))}
}

func linesAround(c echo.Context) int {
	if c.QueryParam("lines") == "all" {
		return codediff.Whole
	}
	return codediff.Around
}

func showDiff(c echo.Context, diff codediff.Diff) error {
	return show(c, views.Diff(diff, layoutOf(c), views.WholeURL(c.Request().URL.RequestURI())))
}
