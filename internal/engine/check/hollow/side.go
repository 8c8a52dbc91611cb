package hollow

import (
	"context"
	"errors"
	"sync"

	"assay/internal/engine/git"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
	"assay/internal/engine/syntax/languages"
	"assay/internal/engine/syntax/resolve"
)

// side is the base or the head. It parses a file when a question first needs it.
type side struct {
	tree       *git.Tree
	newProgram func(*syntax.Language) *resolve.Program
	programs   map[*syntax.Language]*resolve.Program
	sources    map[string]*source
	// helpers holds, by name, every function of a dialect that is there for tests.
	helpers map[*dialect]map[string][]*function
	// known holds the functions of which it is settled whether they can fail.
	known map[visit]bool
}

func newSide(ctx context.Context, tree *git.Tree, cache *resolve.Cache) *side {
	return &side{
		tree:       tree,
		newProgram: func(l *syntax.Language) *resolve.Program { return resolve.New(ctx, tree, l, cache) },
		programs:   map[*syntax.Language]*resolve.Program{},
		sources:    map[string]*source{},
		helpers:    map[*dialect]map[string][]*function{},
		known:      map[visit]bool{},
	}
}

func (s *side) program(language *syntax.Language) *resolve.Program {
	if s.programs[language] == nil {
		s.programs[language] = s.newProgram(language)
	}
	return s.programs[language]
}

// failure is any failure to read the tree, after which no answer can be trusted.
func (s *side) failure() (err error) {
	for _, program := range s.programs {
		err = errors.Join(err, program.Err())
	}
	return err
}

// source returns a parsed file, or nil if the path holds no code that the check reads.
func (s *side) source(path string) *source { return s.open(path, true) }

// testSource is source for the files that hold tests or are named like their helpers, and nil for the rest.
func (s *side) testSource(path string) *source { return s.open(path, supportsTests(path)) }

func (s *side) open(path string, always bool) *source {
	if known := s.sources[path]; known != nil {
		if always || known.searched {
			return known
		}
		return nil
	}
	d, language := dialectFor(path), languages.For(path)
	file, exists := s.tree.Lookup(path)
	if d == nil || language == nil || !exists || !file.IsRegular() {
		return nil
	}
	text := sync.OnceValue(func() []byte {
		if s.tree.Size(file) > cst.MaxBytes {
			return nil
		}
		return s.program(language).Text(path)
	})
	opened := &source{dialect: d, path: path, language: language, searched: d.holdsTests(path, text)}
	switch {
	case !always && !opened.searched:
		return nil
	case s.tree.Size(file) > cst.MaxBytes:
		opened.refusal = cst.ErrTooLarge
	default:
		opened.read(text())
	}
	s.sources[path] = opened
	return opened
}

// testSources lists the files of a dialect for which testSource answers.
func (s *side) testSources(d *dialect) []*source {
	var sources []*source
	for _, file := range s.tree.Files() {
		if dialectFor(file.Path) != d {
			continue
		}
		if found := s.testSource(file.Path); found != nil {
			sources = append(sources, found)
		}
	}
	return sources
}
