package upk

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"strings"
	"sync"
)

const (
	// maxOuters ends a chain of outers that goes round.
	maxOuters = 64
	maxPath   = 200
)

var (
	className = Name{"Class", "class"}
	coreName  = Name{"Core", "core"}
)

// Describe returns an object's name and outer. A null or stray reference has neither.
func (h *Header) Describe(r Ref) (name Name, outer Ref, found bool) {
	switch i := int(r); {
	case i > 0 && i <= len(h.Exports):
		return h.Names[h.Exports[i-1].Name], h.Exports[i-1].Outer, true
	case i < 0 && i >= -len(h.Imports):
		return h.Names[h.Imports[-i-1].Name], h.Imports[-i-1].Outer, true
	}
	return Name{}, 0, false
}

// Chain appends an object's name, then those of its outers. For an import, the
// last is its package.
func (h *Header) Chain(names []Name, r Ref) []Name {
	for range maxOuters {
		name, outer, found := h.Describe(r)
		if !found {
			break
		}
		names, r = append(names, name), outer
	}
	return names
}

// Top returns the last name of an object's chain.
func (h *Header) Top(r Ref) Name {
	if chain := h.Chain(make([]Name, 0, 4), r); len(chain) > 0 {
		return chain[len(chain)-1]
	}
	return Name{}
}

// Path is an export's dotted name inside the package. One that is too long for a
// file's name loses its start.
func (h *Header) Path(export int) string {
	chain := h.Chain(make([]Name, 0, 4), Ref(export+1))
	path := chain[0].Text
	for _, outer := range chain[1:] {
		if len(path) < maxPath {
			path = outer.Text + "." + path
		}
	}
	if len(path) > maxPath {
		return strings.Clone(strings.ToValidUTF8(path[len(path)-maxPath:], ""))
	}
	return path
}

// ClassOf names an export's class.
func (h *Header) ClassOf(export int) Name {
	if h.Exports[export].Class == 0 {
		return className
	}
	name, _, _ := h.Describe(h.Exports[export].Class)
	return name
}

// ClassPackageOf gives the key of the package that has an export's class. own is this package's.
func (h *Header) ClassPackageOf(export int, own string) string {
	switch class := h.Exports[export].Class; {
	case class == 0:
		return coreName.Key
	case class < 0:
		return h.Top(class).Key
	}
	return own
}

// Named appends the exports whose name has a key, in table order.
func (h *Header) Named(exports []int32, key string) []int32 {
	index := h.byName()
	for link := *index.head(key); link > 0; link = index.next[link-1] {
		if h.Names[h.Exports[link-1].Name].Key == key {
			exports = append(exports, link-1)
		}
	}
	return exports
}

// A nameIndex is a hash table with no pointers, which is several times quicker to
// fill than a map. Its links are exports counted from 1.
type nameIndex struct{ heads, next []int32 }

var nameSeed = maphash.MakeSeed()

func (x nameIndex) head(key string) *int32 {
	return &x.heads[maphash.String(nameSeed, key)&uint64(len(x.heads)-1)]
}

func (h *Header) indexNames() nameIndex {
	index := nameIndex{make([]int32, 1<<bits.Len(uint(len(h.Exports)))), make([]int32, len(h.Exports))}
	for i := len(h.Exports) - 1; i >= 0; i-- {
		head := index.head(h.Names[h.Exports[i].Name].Key)
		index.next[i], *head = *head, int32(i+1)
	}
	return index
}

// A Shelf gives all the replays of a disc one Header for equal bytes, so that
// the maps share memory and equal headers are equal pointers. The zero value is
// ready, and safe for concurrent use.
type Shelf struct {
	mu      sync.Mutex
	byStart map[[shelfKey]byte][]*Header
}

// shelfKey covers the summary's counts and offsets.
const shelfKey = 36

// Parse is the package's Parse, with memory.
func (s *Shelf) Parse(stream []byte) (*Header, error) {
	var key [shelfKey]byte
	copy(key[:], stream)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.byStart[key] {
		if bytes.HasPrefix(stream, h.Stored) {
			return h, nil
		}
	}
	h, err := Parse(stream)
	if err != nil {
		return nil, err
	}
	if s.byStart == nil {
		s.byStart = map[[shelfKey]byte][]*Header{}
	}
	s.byStart[key] = append(s.byStart[key], h)
	return h, nil
}
