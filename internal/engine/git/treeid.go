package git

import (
	"crypto/sha1" //nolint:gosec // git's own object ids
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
)

// objectID hashes an object as git does.
func objectID(newHash func() hash.Hash, kind string, content []byte) []byte {
	sum := newHash()
	_, _ = fmt.Fprintf(sum, "%s %d\x00", kind, len(content))
	sum.Write(content)
	return sum.Sum(nil)
}

// treeID is the id that `git write-tree` would give some files, which are sorted by path.
func treeID(files []File) string {
	newHash := sha1.New
	if len(files) > 0 && len(files[0].ID) == hex.EncodedLen(sha256.Size) {
		newHash = sha256.New
	}
	id, _ := hashFolder(newHash, "", files)
	return hex.EncodeToString(id)
}

// hashFolder takes the leading files whose paths start with dir, and returns the others.
func hashFolder(newHash func() hash.Hash, dir string, files []File) (id []byte, rest []File) {
	var entries []byte
	for len(files) > 0 && strings.HasPrefix(files[0].Path, dir) {
		file := files[0]
		name, _, nested := strings.Cut(file.Path[len(dir):], "/")
		if nested {
			file.Mode = "40000"
			id, files = hashFolder(newHash, dir+name+"/", files)
		} else {
			id, _ = hex.DecodeString(file.ID) // git listed it
			files = files[1:]
		}
		entries = append(append(entries, string(file.Mode)+" "+name+"\x00"...), id...)
	}
	return objectID(newHash, "tree", entries), files
}
