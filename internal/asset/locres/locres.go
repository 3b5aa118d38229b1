// Package locres reads the files that hold a game's translations.
package locres

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
)

const (
	// MaxSize bounds a file. The largest games need about a tenth of it.
	MaxSize = 256 << 20
	// maxExtra bounds the bytes that a game may add to each entry.
	maxExtra = 16
)

// A Namespace is a group of translations.
type Namespace struct {
	Name    string
	Entries []Entry
}

// An Entry is one translation.
type Entry struct{ Key, Text string }

var magic = []byte{0x0E, 0x14, 0x74, 0x75, 0x67, 0x4A, 0x03, 0xFC, 0x4A, 0x15, 0x90, 0x9D, 0xC3, 0x37, 0x7F, 0x1B}

// The format's versions, by what each added.
const (
	withSharedStrings = 1 + iota
	withKeyHashes
	newestVersion
)

// ErrIncomplete is wrapped by the one error with which Parse also returns
// translations. Those are right, so callers use them and show it as a warning.
var ErrIncomplete = errors.New("some of its translations are left out")

// A layout says what a game has added to each entry.
type layout struct {
	extra int
	// indexAt is how many of the extra bytes come before the string's index.
	indexAt int
}

type parser struct {
	asset.Cursor
	layout
	version uint8
	shared  []string
	// end is where the entries should end.
	end int

	leftOut      int
	firstLeftOut string
}

// Parse reads a whole .locres. See ErrIncomplete.
func Parse(data []byte) ([]Namespace, error) {
	p := parser{Cursor: asset.NewCursor(data, nil), end: len(data)}
	p.readHeader()
	proven := p.findLayout()
	if p.version > newestVersion && !proven {
		return nil, fmt.Errorf("its format is version %d, and the newest known is %d", p.version, newestVersion)
	}
	namespaces := p.readNamespaces()
	if p.leftOut > 0 && !proven {
		p.Fail(errors.New("a string index is out of range"))
	}
	switch {
	case p.Err() != nil:
		return nil, fmt.Errorf("it is damaged, or the game changes the format (%w)", p.Err())
	case p.leftOut > 0:
		return namespaces, fmt.Errorf("%w, as they refer to strings that it lacks: %d in all, the first being %q", ErrIncomplete, p.leftOut, p.firstLeftOut)
	}
	return namespaces, nil
}

func (p *parser) readHeader() {
	if bytes.HasPrefix(p.Rest(), magic) {
		p.Skip(len(magic))
		p.version = p.U8()
	}
	if p.version >= withSharedStrings {
		p.readSharedStrings()
	}
	if p.version >= withKeyHashes {
		p.Skip(4) // the number of entries in all
	}
}

func (p *parser) readSharedStrings() {
	const absent = -1
	offset := p.I64()
	if offset == absent {
		return
	}
	back := p.Pos()
	p.end = int(offset)
	p.SetPos(p.end)
	for n := p.Count(4); n > 0 && p.Err() == nil; n-- {
		p.shared = append(p.shared, p.FString())
		if p.version >= withKeyHashes {
			p.Skip(4) // the number of uses
		}
	}
	p.SetPos(back)
}

// findLayout reports whether some size of entry makes the entries end exactly
// where the strings start. Of the fields of such an entry, the index is the one
// that refers to the most strings, since a file holds none that is unused.
func (p *parser) findLayout() bool {
	if p.version < withSharedStrings {
		return false
	}
	for extra := range maxExtra + 1 {
		most, exact := p.try(layout{extra: extra})
		if !exact {
			continue
		}
		p.extra = extra
		for at := 1; at <= extra; at++ {
			if used, _ := p.try(layout{extra, at}); used > most {
				most = used
				p.indexAt = at
			}
		}
		return most > 0
	}
	return false
}

// try steps over the entries, and counts the distinct strings that they use.
func (p *parser) try(l layout) (used int, exact bool) {
	trial := *p
	trial.layout = l
	isUsed := make([]bool, len(p.shared))
	for n := trial.Count(8); n > 0 && trial.Err() == nil; n-- {
		trial.skipKeyHash()
		trial.StoredString()
		for n := trial.Count(12); n > 0 && trial.Err() == nil; n-- {
			trial.skipKeyHash()
			trial.StoredString()
			if i, ok := trial.readIndex(); ok && !isUsed[i] {
				isUsed[i] = true
				used++
			}
		}
	}
	return used, trial.Err() == nil && trial.Pos() == p.end
}

func (p *parser) readNamespaces() []Namespace {
	var namespaces []Namespace
	for n := p.Count(8); n > 0 && p.Err() == nil; n-- {
		p.skipKeyHash()
		namespace := Namespace{Name: p.FString()}
		for n := p.Count(12); n > 0 && p.Err() == nil; n-- {
			p.readEntry(&namespace)
		}
		namespaces = append(namespaces, namespace)
	}
	return namespaces
}

const sourceHashSize = 4

func (p *parser) readEntry(into *Namespace) {
	p.skipKeyHash()
	key := p.FString()
	if p.version < withSharedStrings {
		p.Skip(sourceHashSize)
		into.Entries = append(into.Entries, Entry{key, p.FString()})
		return
	}
	if i, ok := p.readIndex(); ok {
		into.Entries = append(into.Entries, Entry{key, p.shared[i]})
		return
	}
	if p.leftOut == 0 {
		p.firstLeftOut = key
	}
	p.leftOut++
}

func (p *parser) skipKeyHash() {
	if p.version >= withKeyHashes {
		p.Skip(4)
	}
}

// readIndex reads all that follows an entry's key.
func (p *parser) readIndex() (index uint32, inRange bool) {
	fields := p.Bytes(sourceHashSize + 4 + p.extra)
	if fields == nil {
		return 0, false
	}
	index = binary.LittleEndian.Uint32(fields[sourceHashSize+p.indexAt:])
	return index, int64(index) < int64(len(p.shared))
}
