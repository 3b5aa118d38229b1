package facts

import (
	"encoding/binary"
	"sync"
)

// A Size is what is remembered of a generated file once its content is gone.
type Size struct{ Bytes, UnixNano int64 }

// Sizes is a section with the sizes of generated files, each by a Hash of its identity.
type Sizes struct {
	section
	mu    sync.Mutex
	sizes map[Hash]Size
}

const sizeRecord = 24

// Sizes opens a section.
func (e Entry) Sizes(name, variant string) *Sizes {
	s := &Sizes{}
	s.encode = s.appendTo
	saved := e.open(&s.section, name, variant)
	s.sizes = make(map[Hash]Size, len(saved)/sizeRecord)
	for ; len(saved) >= sizeRecord; saved = saved[sizeRecord:] {
		s.sizes[Hash(binary.LittleEndian.Uint64(saved))] = Size{
			Bytes:    int64(binary.LittleEndian.Uint64(saved[8:])),
			UnixNano: int64(binary.LittleEndian.Uint64(saved[16:])),
		}
	}
	e.register(&s.section)
	return s
}

// Get returns a file's size, if it is known.
func (s *Sizes) Get(file Hash) (Size, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size, known := s.sizes[file]
	return size, known
}

// Set records a file's size.
func (s *Sizes) Set(file Hash, size Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sizes[file] = size
	s.unsaved.Store(true)
}

// Discard keeps the section from later runs, once a size in it has proved wrong.
func (s *Sizes) Discard() { s.wrong.Store(true) }

func (s *Sizes) appendTo(data []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	for file, size := range s.sizes {
		if len(data) > maxBytes/2 {
			break
		}
		data = binary.LittleEndian.AppendUint64(data, uint64(file))
		data = binary.LittleEndian.AppendUint64(data, uint64(size.Bytes))
		data = binary.LittleEndian.AppendUint64(data, uint64(size.UnixNano))
	}
	return data
}
