package index

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"assay/internal/engine/index/codec"
	"assay/internal/engine/index/pack"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
	"assay/internal/engine/syntax/resolve"
)

// entries keeps parsed files as records: a head that can be read alone, then the file.
type entries struct {
	// packs does its set-up on first use, so a command that parses nothing reads no pack.
	packs   func() *pack.Store
	unknown sync.Once
}

// head is the start of a record.
type head struct {
	Symbols, Tests uint32
	// Refusal is an index into refusals.
	Refusal uint8
}

const headSize = 9

var refusals = []error{nil, cst.ErrBinary, cst.ErrTooDeep}

func packKey(key resolve.Key) pack.Key {
	sum := sha256.Sum256([]byte(key.Grammar + "\x00" + key.Content))
	return pack.Key(sum[:])
}

func headOf(entry resolve.Entry) head {
	symbols, tests := map[[2]string]bool{}, uint32(0)
	for i := range entry.File.Units {
		if unit := &entry.File.Units[i]; unit.Name != "" {
			symbols[[2]string{unit.Owner, unit.Name}] = true
			if unit.Test && unit.Kind != syntax.Class {
				tests++
			}
		}
	}
	refusal := slices.IndexFunc(refusals, func(err error) bool { return errors.Is(entry.Refusal, err) })
	return head{Symbols: uint32(len(symbols)), Tests: tests, Refusal: uint8(refusal)} //nolint:gosec // cst.MaxBytes bounds them
}

func (e *entries) Put(key resolve.Key, entry resolve.Entry) {
	body, err := codec.Encode(entry.File)
	if err != nil {
		e.unknown.Do(func() { e.packs().Warn("the index cache cannot keep a file: " + err.Error()) })
		return
	}
	h := headOf(entry)
	record := binary.LittleEndian.AppendUint32(make([]byte, 0, headSize+len(body)), h.Symbols)
	record = append(binary.LittleEndian.AppendUint32(record, h.Tests), h.Refusal)
	e.packs().Put(packKey(key), append(record, body...))
}

func (e *entries) read(key resolve.Key) (h head, body []byte, found bool) {
	record := e.packs().Get(packKey(key))
	if len(record) < headSize {
		return head{}, nil, false
	}
	h = head{binary.LittleEndian.Uint32(record), binary.LittleEndian.Uint32(record[4:]), record[8]}
	return h, record[headSize:], int(h.Refusal) < len(refusals)
}

func (e *entries) Get(key resolve.Key) (resolve.Entry, bool) {
	h, body, found := e.read(key)
	file := &syntax.File{}
	if !found || codec.Decode(body, file) != nil {
		return resolve.Entry{}, false
	}
	return resolve.Entry{File: file, Refusal: refusals[h.Refusal]}, true
}
