//go:build (windows && !cgo) || (linux && cgo && libfuse)

package winfsp

import (
	"sync"

	"github.com/uefs/uefs/internal/tree"
)

const (
	// noHandle is given for a call about a path that is not open.
	noHandle = ^uint64(0)
	// snapshotBit marks a handle that is not simply a tree.Node.
	snapshotBit = 1 << 63
)

// A snapshot is what a volatile file held when it was opened.
type snapshot struct {
	node tree.Node
	tree.Content
}

// snapshots are the only state that an open file has.
type snapshots struct {
	mu       sync.Mutex
	byHandle map[uint64]snapshot
	count    uint64
}

func (s *snapshots) add(taken snapshot) (handle uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byHandle == nil {
		s.byHandle = map[uint64]snapshot{}
	}
	s.count++
	handle = snapshotBit | s.count
	s.byHandle[handle] = taken
	return handle
}

func (s *snapshots) get(handle uint64) (snapshot, bool) {
	if handle&snapshotBit == 0 {
		return snapshot{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	taken, found := s.byHandle[handle]
	return taken, found
}

func (s *snapshots) remove(handle uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byHandle, handle)
}
