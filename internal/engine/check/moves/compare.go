package moves

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/languages"
	"assay/internal/engine/syntax/resolve"
)

// Compare judges whether head only relocates the code of base. Ignored paths may change freely.
func Compare(ctx context.Context, parsed *index.Cache, base, head *git.Tree, ignored func(path string) bool) (*Report, error) {
	retired := retiredNames{}
	report, err := compareEach(ctx, parsed, base, head, ignored, retired.add)
	if err != nil {
		return nil, err
	}
	// A bystander that cannot be read stands in the way of a proof, but not of a refusal.
	if err := retired.search(ctx, head, ignored, report); err != nil && (len(report.Findings) == 0 || ctx.Err() != nil) {
		return nil, err
	}
	report.tidy()
	return report, nil
}

// compareEach hands the finished comparison of each language to judged.
func compareEach(ctx context.Context, parsed *index.Cache, base, head *git.Tree, ignored func(path string) bool, judged func(*comparison)) (*Report, error) {
	report := &Report{Moved: []Move{}, Findings: []check.Finding{}}
	changes := map[*syntax.Language][]git.Change{}
	for _, change := range git.Changes(base, head) {
		if ignored(change.Path) {
			continue
		}
		language := languages.For(change.Path)
		if reason := unverifiable(change, language); reason != "" {
			report.add(check.Finding{Rule: "unverified", Path: change.Path, Message: reason})
		}
		if language != nil {
			changes[language] = append(changes[language], change)
		}
	}
	cache := parsed.Parsed()
	for _, language := range languages.All() {
		if len(changes[language]) == 0 {
			continue
		}
		c := newComparison(resolve.New(ctx, base, language, cache), resolve.New(ctx, head, language, cache), report)
		c.judge(changes[language])
		c.checkDoubts()
		c.checkPaths(ignored)
		if err := errors.Join(c.base.Err(), c.head.Err()); err != nil {
			return nil, fmt.Errorf("read the %s files: %w", language.Name, err)
		}
		judged(c)
	}
	report.tidy()
	return report, nil
}

func unverifiable(change git.Change, language *syntax.Language) string {
	before, after := change.Before, change.After
	switch {
	case (before != nil && !before.IsRegular()) || (after != nil && !after.IsRegular()):
		return "A symbolic link or submodule changed, which cannot be proved a move."
	case before != nil && after != nil && before.Mode != after.Mode:
		return fmt.Sprintf("The file's mode changed from %s to %s.", before.Mode, after.Mode)
	case language == nil:
		return "This file changed, and is in no language that moves can read. Change it in a commit of its own, or list it under moves.ignore in the policy."
	}
	return ""
}

type id = resolve.UnitID

// comparison judges the changed files of one language.
type comparison struct {
	base, head *resolve.Program
	report     *Report
	// changed holds the paths that are compared; paths lists them in order.
	changed map[string]bool
	paths   []string

	// forward and backward pair each unit of the changed files with its copy.
	forward, backward map[id]id
	// edited pairs, from head to base, units that are the same symbol with other syntax.
	edited map[id]id
	// successor gives the head file that took most of a base file's units.
	successor map[string]string
	// headModules gives a changed file of each head module that has one.
	headModules map[string]string
	// faulty holds the head units that a finding concerns.
	faulty map[id]bool

	inherited     *inheritance
	patches       []patch
	doubts        []doubt
	readers       map[resolve.Cell][]reader
	importedNames map[string]bool
	byName        map[string][]id
	texts         map[textKey]string
}

func newComparison(base, head *resolve.Program, report *Report) *comparison {
	return &comparison{
		base: base, head: head, report: report, changed: map[string]bool{},
		forward: map[id]id{}, backward: map[id]id{}, edited: map[id]id{}, successor: map[string]string{},
		faulty: map[id]bool{}, readers: map[resolve.Cell][]reader{}, texts: map[textKey]string{},
	}
}

func (c *comparison) judge(changes []git.Change) {
	for _, change := range changes {
		c.changed[change.Path] = true
		c.paths = append(c.paths, change.Path)
	}
	var parsing sync.WaitGroup
	parsing.Go(func() { c.base.Files(c.paths...) })
	c.head.Files(c.paths...)
	parsing.Wait()
	for _, path := range c.paths {
		if err := cmp.Or(c.head.Refusal(path), c.base.Refusal(path)); err != nil {
			c.report.add(check.Finding{Rule: "unverified", Path: path, Message: fmt.Sprintf("This file was not parsed: %v.", err)})
		}
	}

	gone, fresh := c.match()
	c.checkLeftovers(gone, fresh)
	c.checkModes(changes)
	if c.head.Language.Lexical != nil {
		c.checkLexical()
		c.recordMoves()
		return
	}
	files := slices.Concat(c.paths, c.bystanders())
	for _, path := range files {
		c.checkFile(path)
	}
	c.checkDeclared(files)
	c.checkPatches()
	c.checkLoading()
	c.recordMoves()
}

// checkFile applies the rules on names to the units and imports of a head file.
func (c *comparison) checkFile(path string) {
	for _, now := range unitsOf(c.head, path) {
		was, ok := c.origin(now)
		if !ok {
			continue
		}
		c.checkReads(was, now)
		if c.head.Unit(now).Kind == syntax.Class {
			c.checkClass(was, now)
		}
		if c.changed[path] {
			c.checkPlace(was, now)
		}
	}
	c.checkImports(path)
	if c.changed[path] {
		c.checkExports(path)
	}
}

// checkModes compares the modes of a renamed file.
func (c *comparison) checkModes(changes []git.Change) {
	added := map[string]git.Mode{}
	for _, change := range changes {
		if change.Before == nil {
			added[change.Path] = change.After.Mode
		}
	}
	for _, change := range changes {
		if mode, ok := added[c.successor[change.Path]]; ok && change.After == nil && mode != change.Before.Mode {
			c.report.add(check.Finding{
				Rule: "unverified", Path: c.successor[change.Path], FromPath: change.Path,
				Message: fmt.Sprintf("The file's mode changed from %s to %s as it was renamed.", change.Before.Mode, mode),
			})
		}
	}
}

func (c *comparison) recordMoves() {
	for _, now := range unitsOf(c.head, c.paths...) {
		was, ok := c.backward[now]
		if !ok {
			continue
		}
		before, after := c.base.Unit(was), c.head.Unit(now)
		if (was.Path != now.Path || before.Owner != after.Owner) && after.Kind != syntax.Branch {
			c.report.Moved = append(c.report.Moved, Move{
				Symbol: after.Symbol(), Intact: !c.faulty[now],
				From: Place{was.Path, before.Line, before.EndLine}, To: Place{now.Path, after.Line, after.EndLine},
			})
		}
	}
}

// origin returns the base unit of which a head unit is an exact copy.
func (c *comparison) origin(now id) (id, bool) {
	if !c.changed[now.Path] {
		units := c.base.File(now.Path).Units
		// An ignored file is outside the comparison, yet may differ.
		return now, now.Index < len(units) && units[now.Index].Fingerprint == c.head.Unit(now).Fingerprint
	}
	was, ok := c.backward[now]
	return was, ok
}

// ancestor is origin, but also finds the earlier form of an edited unit, so that an edit is
// reported once and not at each of its readers.
func (c *comparison) ancestor(now id) (id, bool) {
	if was, ok := c.edited[now]; ok {
		return was, true
	}
	return c.origin(now)
}

func unitsOf(program *resolve.Program, paths ...string) []id {
	var ids []id
	for _, path := range paths {
		for index := range program.File(path).Units {
			ids = append(ids, id{Path: path, Index: index})
		}
	}
	return ids
}
