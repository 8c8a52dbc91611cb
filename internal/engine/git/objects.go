package git

import (
	"crypto/sha1" //nolint:gosec // git's own object ids
	"encoding/hex"
	"maps"
	"os"
	"slices"
)

// objectStore is where a Tree gets its content: from git, or from memory.
type objectStore interface {
	read(id string) ([]byte, error)
	size(id string) (int64, error)
	close()
}

// Close ends the tree's git process and removes a snapshot's objects.
func (t *Tree) Close() {
	t.objects.close()
	if t.scratch != "" {
		_ = os.RemoveAll(t.scratch)
	}
}

type memoryStore map[string][]byte

func (m memoryStore) read(id string) ([]byte, error) { return m[id], nil }
func (m memoryStore) size(id string) (int64, error)  { return int64(len(m[id])), nil }
func (m memoryStore) close()                         {}

// MemoryTree makes a tree of plain files that no repository holds. With no files it is the empty tree.
func MemoryTree(files map[string]string) *Tree {
	store := memoryStore{}
	tree := &Tree{objects: store}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := []byte(files[path])
		id := hex.EncodeToString(objectID(sha1.New, "blob", content))
		store[id] = content
		tree.files = append(tree.files, File{Path: path, Mode: Regular, ID: id})
	}
	return tree
}
