package asset

import (
	"hash/maphash"
	"iter"
	"maps"
	"math/bits"
	"sync"
)

// PackageIDs are ids of packages as they are stored, eight bytes each.
type PackageIDs []byte

// All yields each id.
func (ids PackageIDs) All() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for at := 0; at+8 <= len(ids); at += 8 {
			if !yield(le.Uint64(ids[at:])) {
				return
			}
		}
	}
}

func (ids PackageIDs) at(i int) uint64 { return le.Uint64(ids[8*i:]) }

// ImportLists are what a container header says that each of its packages imports.
type ImportLists struct {
	ids     PackageIDs
	entries []byte
	form    entryForm
	hashed  sync.Once
	// slots is an open-addressed table of each package's place in the header, plus 1.
	slots     []uint32
	redirects map[uint64]uint64
}

// An entryForm is the size of a package's record, and where its view of imports is.
type entryForm struct{ size, importsAt int }

func entryForms(version int32) []entryForm {
	switch {
	case version == storeUE4:
		return []entryForm{{32, 24}, {16, 8}}
	case version <= 2:
		return []entryForm{{24, 8}}
	case version <= 5:
		return []entryForm{{16, 0}}
	}
	return nil
}

// ReadImportLists reads a container header, and checks every list in it.
func ReadImportLists(f File) (*ImportLists, error) {
	if f.Main.Size() > maxStoresSize {
		return nil, unsupported("its container header is past the limit of %d bytes", maxStoresSize)
	}
	data, err := readWhole(f)
	if err != nil {
		return nil, err
	}
	c := NewCursor(data, nil)
	s := store{version: readStoreVersion(&c)}
	l := &ImportLists{}
	l.ids, l.entries = s.readPackages(&c)
	if c.Err() != nil {
		return nil, malformed("in its container header, %v", c.Err())
	}
	for _, l.form = range entryForms(s.version) {
		// Nothing marks which UE4 form is in use, but only the right one leaves no bytes over.
		if used, fits := l.measure(); fits && (s.version != storeUE4 || used == len(l.entries)) {
			s.readRedirects(&c)
			l.redirects = s.redirects
			return l, nil
		}
	}
	return nil, malformed("the lists of imports in its container header fit no known layout")
}

// readPackages reads from after the version up to the end of the store entries.
func (s *store) readPackages(c *Cursor) (ids, entries []byte) {
	c.Skip(8)
	if s.version <= 1 {
		c.Skip(4)
	}
	if s.version == storeUE4 {
		c.Array(1)
		c.Array(1)
	}
	ids = c.Array(8)
	return ids, c.Array(1)
}

func (l *ImportLists) count() int { return len(l.ids) / 8 }

// span locates the list of the package at some place in the header.
func (l *ImportLists) span(i int) (start, size int64) {
	view := i*l.form.size + l.form.importsAt
	size = 8 * int64(le.Uint32(l.entries[view:]))
	if size == 0 {
		return 0, 0
	}
	return int64(view) + int64(le.Uint32(l.entries[view+4:])), size
}

// measure adds up the records and their lists. Lists that overlap to take more room
// than there is do not fit, so the work of reading them all is bounded by the bytes.
func (l *ImportLists) measure() (used int, fits bool) {
	used = l.count() * l.form.size
	for i := 0; i < l.count() && used <= len(l.entries); i++ {
		start, size := l.span(i)
		if start+size > int64(len(l.entries)) {
			return 0, false
		}
		used += int(size)
	}
	return used, used <= len(l.entries)
}

func (l *ImportLists) hashIDs() {
	l.slots = make([]uint32, 1<<bits.Len(uint(2*l.count())))
	for place := range l.count() {
		*l.slotFor(l.ids.at(place)) = uint32(place + 1)
	}
}

// slotSeed is random, so that a header cannot choose ids that all collide.
var slotSeed = maphash.MakeSeed()

func (l *ImportLists) slotFor(id uint64) *uint32 {
	for i := maphash.Comparable(slotSeed, id); ; i++ {
		slot := &l.slots[i&uint64(len(l.slots)-1)]
		if *slot == 0 || l.ids.at(int(*slot-1)) == id {
			return slot
		}
	}
}

// Of returns what a package imports, if the header lists that package. A nil
// ImportLists lists none.
func (l *ImportLists) Of(id uint64) (PackageIDs, bool) {
	if l == nil {
		return nil, false
	}
	l.hashed.Do(l.hashIDs)
	slot := *l.slotFor(id)
	if slot == 0 {
		return nil, false
	}
	start, size := l.span(int(slot - 1))
	return l.entries[start : start+size : start+size], true
}

// Redirects yields the id of each package that another stands in for, with the other's.
func (l *ImportLists) Redirects() iter.Seq2[uint64, uint64] { return maps.All(l.redirects) }
