package code

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"assay/internal/engine/codediff"
	"assay/internal/engine/graph"
	"assay/internal/engine/index"
	"assay/internal/engine/repomap"
	"assay/models"
)

// maxSourceLines is the most lines of a symbol that its Detail holds.
const maxSourceLines = 2000

// Detail is a symbol with its source. For a whole file, the symbol has no name or kind.
type Detail struct {
	Seen
	index.Symbol
	Source string `json:"source"`
	// Truncated is set when Source ends before the symbol does.
	Truncated bool `json:"truncated"`
	// Members are the symbols of a class or file.
	Members []index.Symbol `json:"members"`
	// Lines are Source, highlighted.
	Lines []codediff.Line `json:"-"`
}

// Symbol gives what an anchor names. It parses one file, and needs no graph.
func (s *Service) Symbol(ctx context.Context, actor *models.Account, at At, anchor string) (Detail, error) {
	v, err := s.find(ctx, actor, at)
	if err != nil {
		return Detail{}, err
	}
	return withIndex(ctx, s, v, func(x *index.Index) (Detail, error) {
		anchor, err := resolve(x, anchor)
		if err != nil {
			return Detail{}, err
		}
		return detailOf(x, v.Seen, anchor)
	})
}

func detailOf(x *index.Index, seen Seen, anchor string) (Detail, error) {
	path, name := index.SplitAnchor(anchor)
	symbol, named := x.Symbol(anchor)
	if !named {
		content, err := x.Tree.Read(path)
		if err != nil {
			return Detail{}, err
		}
		symbol = index.Symbol{Anchor: anchor, Path: path, Line: 1, EndLine: strings.Count(strings.TrimSuffix(string(content), "\n"), "\n") + 1}
	}
	detail := Detail{Seen: seen, Symbol: symbol, Members: []index.Symbol{}}
	detail.Members = append(detail.Members, slices.DeleteFunc(x.Symbols(path), func(member index.Symbol) bool {
		return named && !strings.HasPrefix(member.Name, name+".")
	})...)
	entry, _ := x.Tree.Lookup(path)
	lines := codediff.Range{First: symbol.Line, Last: min(symbol.EndLine, symbol.Line+maxSourceLines-1)}
	shown, err := codediff.Unchanged(x.Tree, codediff.File{Before: &entry, After: &entry}, lines)
	var source strings.Builder
	for _, hunk := range shown.Hunks {
		for _, line := range hunk.Lines {
			source.WriteString(line.Text)
		}
		detail.Lines = hunk.Lines
	}
	detail.Source, detail.Truncated = source.String(), shown.Withheld || lines.Last < symbol.EndLine
	return detail, err
}

// resolve refuses an unknown anchor as NotFound, with suggestions.
func resolve(x *index.Index, typed string) (string, error) {
	if err := checkLength("anchor", typed); err != nil {
		return "", err
	}
	anchor, err := repomap.Resolve(x, "", typed)
	if unknown, is := errors.AsType[*repomap.UnknownAnchorError](err); is {
		err = models.Errorf(models.NotFound, "%s", unknown)
	}
	return anchor, cmp.Or(x.Err(), err)
}

// Impact is what depends on an anchor.
type Impact struct {
	Seen
	graph.Impact
	BlastRadius int `json:"blast_radius"`
}

// Impact lists an anchor's dependants by depth, and the tests that reach it.
func (s *Service) Impact(ctx context.Context, actor *models.Account, at At, anchor string) (Impact, error) {
	v, err := s.find(ctx, actor, at)
	if err != nil {
		return Impact{}, err
	}
	m, err := s.mapOf(ctx, v)
	if err != nil {
		return Impact{}, err
	}
	impact, err := m.Graph.Impact(anchor)
	if errors.Is(err, graph.ErrUnknownAnchor) {
		if anchor, err = withIndex(ctx, s, v, func(x *index.Index) (string, error) { return resolve(x, anchor) }); err != nil {
			return Impact{}, err
		}
		impact, err = m.Graph.Impact(anchor)
	}
	return Impact{v.Seen, impact, len(impact.Dependants)}, err
}
