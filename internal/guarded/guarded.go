// Package guarded gives tests memory between inaccessible pages, so that a stray
// read or write faults. Nothing else catches one made by assembly.
package guarded

import (
	"os"
	"testing"
)

// Region is memory with a guard page on either side.
type Region []byte

// New returns a zeroed region of at least size bytes, which lasts until the end of the test.
func New(t testing.TB, size int) Region {
	t.Helper()
	page := os.Getpagesize()
	return allocate(t, (size/page+1)*page, page)
}

// Cut returns size bytes that touch the guard in front, or else the one behind.
func (r Region) Cut(size int, front bool) []byte {
	if front {
		return r[:size:size]
	}
	return r[len(r)-size:]
}

// Copy is Cut with the content of data.
func (r Region) Copy(data []byte, front bool) []byte {
	placed := r.Cut(len(data), front)
	copy(placed, data)
	return placed
}
