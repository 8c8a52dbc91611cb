package resolve

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"assay/internal/engine/git"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// heldSource is how many bytes of source a Cache with a Store keeps parsed in memory.
const heldSource = 32 << 20

// Key names all that a parse depends on, besides Assay's own code.
type Key struct{ Grammar, Content string }

// KeyOf returns the key of a source file.
func KeyOf(language *syntax.Language, file git.File) Key {
	return Key{Grammar: language.GrammarName(file.Path), Content: file.ID}
}

// Entry is the outcome of a parse. A refused file is empty.
type Entry struct {
	File    *syntax.File
	Refusal error
}

// Lasting reports whether another parse of the same bytes would end the same way.
func (e Entry) Lasting() bool {
	return e.Refusal == nil || errors.Is(e.Refusal, cst.ErrBinary) || errors.Is(e.Refusal, cst.ErrTooDeep)
}

// Store keeps entries beyond a process. It is safe for concurrent use.
type Store interface {
	Get(Key) (Entry, bool)
	Put(Key, Entry)
}

// Cache holds parsed files by content, so that programs share them. The zero Cache is ready,
// and it is safe for concurrent use.
type Cache struct {
	// Store may be nil.
	Store Store

	parses, held atomic.Int64
	mutex        sync.Mutex
	slots        map[Key]*slot
}

type slot struct {
	mutex sync.Mutex
	entry Entry
}

// Parses counts the files parsed so far.
func (c *Cache) Parses() int { return int(c.parses.Load()) }

// Forget empties the memory, and leaves the Store alone.
func (c *Cache) Forget() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.slots = nil
}

func (c *Cache) slot(key Key) *slot {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.slots[key] == nil {
		if c.slots == nil || c.Store != nil && c.held.Load() > heldSource {
			c.slots = map[Key]*slot{}
			c.held.Store(0)
		}
		const overhead = 512
		c.slots[key] = &slot{}
		c.held.Add(overhead)
	}
	return c.slots[key]
}

// get calls parse unless the entry is known. A file that parse cannot read is empty, and that is never kept.
func (c *Cache) get(key Key, parse func() (Entry, error)) Entry {
	slot := c.slot(key)
	slot.mutex.Lock()
	defer slot.mutex.Unlock()
	if slot.entry.File != nil {
		return slot.entry
	}
	var entry Entry
	if c.Store != nil {
		entry, _ = c.Store.Get(key)
	}
	if entry.File == nil {
		var err error
		if entry, err = parse(); err != nil {
			return Entry{File: &syntax.File{}}
		}
	}
	if entry.Lasting() || c.Store == nil {
		slot.entry = entry
		c.held.Add(sourceSize(entry.File))
	}
	return entry
}

// sourceSize is how far a file's units reach.
func sourceSize(file *syntax.File) int64 {
	end := 0
	for i := range file.Units {
		end = max(end, file.Units[i].End)
	}
	return int64(end)
}

// Parse reads a file's source and hands the entry to the Store. It keeps nothing in memory.
func (c *Cache) Parse(language *syntax.Language, file git.File, source []byte) Entry {
	c.parses.Add(1)
	entry := parse(language, file.Path, source)
	if c.Store != nil && entry.Lasting() {
		c.Store.Put(KeyOf(language, file), entry)
	}
	return entry
}

func parse(language *syntax.Language, path string, source []byte) (entry Entry) {
	// This may run in a goroutine of its own, where a panic would end the whole process.
	defer func() {
		if fault := recover(); fault != nil {
			entry = Entry{&syntax.File{}, fmt.Errorf("reading it crashed: %v", fault)}
		}
	}()
	file, err := language.ParseFile(path, source)
	if err != nil {
		file = &syntax.File{}
	}
	return Entry{file, err}
}
