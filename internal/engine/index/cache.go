package index

import (
	"io"
	"path/filepath"
	"sync"
	"sync/atomic"

	"assay/internal/engine/git"
	"assay/internal/engine/index/pack"
	"assay/internal/engine/syntax/languages"
	"assay/internal/engine/syntax/resolve"
)

// maxBytes bounds a cache's folder.
const maxBytes = 1 << 30

// Cache shares parsed files between trees. The zero Cache keeps them in memory. It is safe for concurrent use.
type Cache struct {
	parsed  resolve.Cache
	options Options
	entries *entries // nil without a folder
	used    atomic.Bool
}

// Options says where a Cache reports. Each field is optional.
type Options struct {
	// Notices is told how many files are about to be parsed, and why.
	Notices io.Writer
	// Warn is told of damage, and of a folder that cannot be written.
	Warn func(message string)
	// Progress is called as files are parsed, first with none done.
	Progress func(done, total int)
}

// OpenCache returns the cache in a folder, which is not touched until an entry is needed. It must be closed.
func OpenCache(dir string, options Options) (*Cache, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	c := &Cache{options: options}
	c.entries = &entries{packs: sync.OnceValue(func() *pack.Store {
		c.used.Store(true)
		return &pack.Store{Dir: dir, Version: version(), MaxBytes: maxBytes, Warn: options.Warn}
	})}
	c.parsed.Store = c.entries
	// Both are ready by the time that git has listed a tree.
	go version()
	go languages.All()
	return c, nil
}

// Close saves what is new.
func (c *Cache) Close() {
	if c.used.Load() {
		c.entries.packs().Close()
	}
}

// Clear drops every entry.
func (c *Cache) Clear() error {
	if c.parsed.Forget(); c.entries == nil {
		return nil
	}
	return c.entries.packs().Clear()
}

func (c *Cache) head(file git.File) (h head, found bool) {
	if c.entries != nil {
		h, _, found = c.entries.read(keyOf(file))
	}
	return h, found
}

// fill parses a file unless another run has just done so, and reports whether it now has an entry.
func (c *Cache) fill(file git.File, source []byte) (head, bool) {
	if h, found := c.head(file); found {
		return h, true
	}
	entry := c.parsed.Parse(languages.For(file.Path), file, source)
	return headOf(entry), entry.Lasting()
}

func (c *Cache) progress(done, total int) {
	if c.options.Progress != nil {
		c.options.Progress(done, total)
	}
}

// Misses counts the files parsed so far.
func (c *Cache) Misses() int { return c.Parsed().Parses() }

// Parsed is the cache as a resolve.Program takes it. A nil cache gives a new one.
func (c *Cache) Parsed() *resolve.Cache {
	if c == nil {
		return &resolve.Cache{}
	}
	return &c.parsed
}

// Cache is the cache behind the index.
func (x *Index) Cache() *Cache { return x.cache }

// Misses counts the files that the index's cache has parsed so far.
func (x *Index) Misses() int { return x.cache.Misses() }
