package tree

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
)

// maxHold bounds the bytes of one Hold.
const maxHold = 8 << 20

// A Hold is for a goroutine that copies generated files. Copy reads their inputs whole,
// to check them. A Hold does that first and keeps the bytes, which spares the
// conversions reading and decoding them again. The zero Hold is empty.
type Hold struct {
	origin Stored
	files  []Stored
	buffer []byte
}

// Take holds the inputs of a node, as far as they fit, until it is given one of
// another origin. An input that has a fault is left for Copy to report.
func (h *Hold) Take(t *Tree, n Node) {
	defer Recover(new(error))
	origin, _ := t.Stored(n) // a node that has none has no inputs
	if origin != h.origin {
		h.Release()
		h.origin = origin
	}
	for _, s := range t.Inputs(n) {
		if t.needsCheck(s) && s.Size() <= int64(maxHold-len(h.buffer)) {
			h.add(t, s)
		}
	}
}

func (h *Hold) add(t *Tree, s Stored) {
	start := len(h.buffer)
	h.buffer = slices.Grow(h.buffer, int(s.Size()))
	content := bytes.NewBuffer(h.buffer)
	if t.stream(s, content) != nil {
		return
	}
	h.buffer = content.Bytes()
	h.files = append(h.files, s)
	s.index.held.put(s.at, h.buffer[start:])
}

// Release lets reads go to the sources again.
func (h *Hold) Release() {
	for _, s := range h.files {
		s.index.held.remove(s.at)
	}
	h.files, h.buffer = h.files[:0], h.buffer[:0]
}

// heldFiles has the content of an index's files that are in a Hold, by position.
type heldFiles struct {
	// isUsed spares the lock to a program that holds nothing.
	isUsed  atomic.Bool
	mu      sync.RWMutex
	content map[uint32][]byte
}

func (f *heldFiles) put(at uint32, content []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.isUsed.Swap(true) {
		f.content = map[uint32][]byte{}
	}
	f.content[at] = content
}

// remove waits for the reads under way, so that the memory can be used again.
func (f *heldFiles) remove(at uint32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.content, at)
}

// fill serves a range that lies within a file that is held, and reports whether it did.
func (f *heldFiles) fill(at uint32, p []byte, off int64) bool {
	if !f.isUsed.Load() {
		return false
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	content := f.content[at]
	return off >= 0 && off < int64(len(content)) && copy(p, content[off:]) == len(p)
}
