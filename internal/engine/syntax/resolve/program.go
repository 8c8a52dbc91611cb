// Package resolve owns what names mean across a tree: it follows imports, re-exports and
// inheritance to definitions, and parses only the files that it needs on the way.
package resolve

import (
	"context"
	"runtime"
	"sync"

	"assay/internal/engine/git"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// Program is one language's view of a tree. It is used from one goroutine.
type Program struct {
	Language *syntax.Language
	Layout   syntax.Layout
	// Scoping is the Layout if that follows names itself, and otherwise nil.
	Scoping Scoping

	ctx   context.Context //nolint:containedctx // a Program lives for one operation, and parses lazily
	tree  *git.Tree
	cache *Cache
	files map[string]*Entry

	types   *typeIndex
	scopes  map[string]*scope
	members map[Cell]Meaning
	imports map[[2]string]importResult
	classes map[UnitID][]Target
	aliases map[UnitID][]Target
	latest  map[UnitID]lateName
	events  map[string][]event

	mutex sync.Mutex
	err   error
}

// UnitID names a unit of a program.
type UnitID struct {
	Path  string
	Index int
}

// New returns a program that has parsed nothing yet.
func New(ctx context.Context, tree *git.Tree, language *syntax.Language, cache *Cache) *Program {
	p := &Program{
		Language: language, ctx: ctx, tree: tree, cache: cache,
		files: map[string]*Entry{}, scopes: map[string]*scope{}, members: map[Cell]Meaning{},
		imports: map[[2]string]importResult{}, classes: map[UnitID][]Target{}, events: map[string][]event{},
		aliases: map[UnitID][]Target{}, latest: map[UnitID]lateName{},
	}
	p.Layout = language.NewLayout(p)
	p.Scoping, _ = p.Layout.(Scoping)
	return p
}

// Err returns the first failure to read the tree. After one, no answer of the program can be trusted.
func (p *Program) Err() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.err
}

// Paths lists the tree's regular files.
func (p *Program) Paths() []string {
	var paths []string
	for _, file := range p.tree.Files() {
		if file.IsRegular() {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Has reports whether the tree has a regular file at a path.
func (p *Program) Has(path string) bool {
	file, ok := p.tree.Lookup(path)
	return ok && file.IsRegular()
}

// Text returns a file's bytes, or nil.
func (p *Program) Text(path string) []byte {
	if !p.Has(path) {
		return nil
	}
	text, _ := p.read(path)
	return text
}

// read keeps a failure for Err.
func (p *Program) read(path string) ([]byte, error) {
	text, err := p.tree.Read(path)
	if err == nil {
		err = p.ctx.Err()
	}
	if err != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.err == nil {
			p.err = err
		}
		return nil, err
	}
	return text, nil
}

// File returns a parsed file. One that is absent or refused is empty.
func (p *Program) File(path string) *syntax.File {
	if p.files[path] == nil {
		p.files[path] = p.parse(path)
	}
	return p.files[path].File
}

// Refusal says why a file could not be parsed at all, or is nil.
func (p *Program) Refusal(path string) error {
	p.File(path)
	return p.files[path].Refusal
}

// Files parses several files in parallel.
func (p *Program) Files(paths ...string) []*syntax.File {
	results := make([]*Entry, len(paths))
	var group sync.WaitGroup
	missing := make(chan int, len(paths))
	for i, path := range paths {
		if results[i] = p.files[path]; results[i] == nil {
			missing <- i
		}
	}
	close(missing)
	for range min(runtime.GOMAXPROCS(0), len(missing)) {
		group.Go(func() {
			for i := range missing {
				results[i] = p.parse(paths[i])
			}
		})
	}
	group.Wait()
	files := make([]*syntax.File, len(paths))
	for i, path := range paths {
		p.files[path], files[i] = results[i], results[i].File
	}
	return files
}

// Unit returns the unit that an id names.
func (p *Program) Unit(id UnitID) *syntax.Unit { return &p.File(id.Path).Units[id.Index] }

func (p *Program) parse(path string) *Entry {
	file, ok := p.tree.Lookup(path)
	if !ok || !file.IsRegular() {
		return &Entry{File: &syntax.File{}}
	}
	entry := p.cache.get(KeyOf(p.Language, file), func() (Entry, error) {
		if p.tree.Size(file) > cst.MaxBytes {
			return Entry{File: &syntax.File{}, Refusal: cst.ErrTooLarge}, nil
		}
		source, err := p.read(path)
		if err != nil {
			return Entry{}, err
		}
		return p.cache.Parse(p.Language, file, source), nil
	})
	return &entry
}

type importResult struct {
	module syntax.Module
	inside bool
}

// Import finds the module that a file means by a specifier. It reports false for outside code.
func (p *Program) Import(from, specifier string) (syntax.Module, bool) {
	result, known := p.imports[[2]string{from, specifier}]
	if !known {
		result.module, result.inside = p.Layout.Import(from, specifier)
		p.imports[[2]string{from, specifier}] = result
	}
	return result.module, result.inside
}
