package symboldiff

import (
	"slices"

	"assay/internal/engine/check"
	"assay/internal/engine/check/moves"
	"assay/internal/engine/codediff"
	"assay/internal/engine/git"
)

// folding gathers the folds of each side by path.
type folding struct {
	*comparison
	old, new map[string][]codediff.Fold
	// whole holds the paths that are judged as whole files, and so take no folds of units.
	whole map[string]bool
	// findings holds those of moves under each path that they concern.
	findings map[string][]check.Finding
}

func (c *comparison) readings(files []codediff.File) []Reading {
	f := folding{
		comparison: c, old: map[string][]codediff.Fold{}, new: map[string][]codediff.Fold{},
		whole: map[string]bool{}, findings: map[string][]check.Finding{},
	}
	for _, file := range files {
		if file.Identical() || c.cosmetic(file) || !f.parsed(file) {
			f.whole[pathOf(file.Before)], f.whole[pathOf(file.After)] = true, true
		}
	}
	for _, finding := range c.Findings {
		for _, path := range slices.Compact([]string{finding.Path, finding.FromPath}) {
			f.findings[path] = append(f.findings[path], finding)
		}
	}
	delete(f.findings, "")
	for _, pair := range c.Pairs {
		if pair.Before.Unit != nil && pair.After.Unit != nil && !f.whole[pair.Before.Path] && !f.whole[pair.After.Path] {
			f.add(pair)
		}
	}
	readings := make([]Reading, len(files))
	for i, file := range files {
		folds := slices.Concat(f.old[pathOf(file.Before)], f.new[pathOf(file.After)])
		readings[i] = Reading{File: file, Folds: folds, Proof: f.proof(file, folds)}
		if file.Identical() && f.parsed(file) {
			readings[i].Doubts = f.findings[file.Path()]
		}
	}
	return readings
}

// add folds a pair on both sides, or on neither.
func (f folding) add(pair moves.Pair) {
	before, after := f.before[pair.Before.Path], f.after[pair.After.Path]
	staying := f.staying[pair.After.Unit]
	switch {
	case pair.Before.Fingerprint == pair.After.Fingerprint && !f.intact(pair):
		return // the text is the same and its meaning is not, so all of it is to be read
	case staying && (before.code(pair.Before) == after.code(pair.After) || pair.Before.Owner != pair.After.Owner || !pair.Intact):
		return
	}
	was, wasAlone := before.passageOf(pair.Before)
	now, isAlone := after.passageOf(pair.After)
	if !wasAlone || !isAlone {
		return
	}
	proved := f.intact(pair) && was.sameSurroundings(now) && (was.code == now.code || f.sameTokens(pair))
	names := []string{pair.After.Symbol()}
	if pair.After.Name == "" {
		names = []string{""}
	}
	kind := codediff.Carried
	switch {
	case staying && proved:
		f.new[after.path] = append(f.new[after.path], codediff.Fold{Kind: codediff.Reformatted, Old: was.Range, New: now.Range, Names: names})
		return
	case staying, !proved && was.text() == now.text():
		return
	case proved:
		kind = codediff.Moved
	}
	f.old[before.path] = append(f.old[before.path], codediff.Fold{Kind: kind, Old: was.Range, OtherPath: after.path, Other: now.Range, Names: names})
	f.new[after.path] = append(f.new[after.path], codediff.Fold{Kind: kind, New: now.Range, OtherPath: before.path, Other: was.Range, Names: names})
}

func (f folding) proof(file codediff.File, folds []codediff.Fold) Change {
	oldPath, newPath := pathOf(file.Before), pathOf(file.After)
	switch {
	case f.cosmetic(file):
		return Cosmetic
	case !f.parsed(file), len(f.findings[oldPath]) > 0, len(f.findings[newPath]) > 0:
		return ""
	case file.Before == nil && file.After.Mode != git.Regular, file.Before != nil && file.After != nil && file.Before.Mode != file.After.Mode:
		return ""
	case file.Identical(), len(folds) > 0 && codediff.AllFolded(f.before[oldPath].content(), f.after[newPath].content(), folds):
		return Moved
	}
	return ""
}

// parsed reports whether each side that the file has was read as code, and can be shown.
func (f folding) parsed(file codediff.File) bool {
	return (file.Before == nil || f.before[file.Before.Path] != nil) && (file.After == nil || f.after[file.After.Path] != nil) &&
		file.Size(f.base, f.head) <= codediff.MaxBytes
}

func pathOf(file *git.File) string {
	if file == nil {
		return ""
	}
	return file.Path
}
