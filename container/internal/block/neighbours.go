package block

import (
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/diskfile"
)

const (
	// maxSharedRead bounds one read of several blocks, to stay in a core's cache.
	maxSharedRead = 128 << 10
	// paddingGap is the most that lies between neighbours.
	paddingGap = 256
	// maxPending bounds the memory of reads whose blocks are not all asked for.
	maxPending = 16 << 20
	// expectedCost is charged for each block, so that tiny ones are bounded too.
	expectedCost = 64
)

// neighbours lets small blocks that are about to be read share one read, as the
// system calls cost more than their bytes.
type neighbours struct {
	mu       sync.Mutex
	expected map[place]*sharedRead
	pending  int64
}

type place struct {
	file   *diskfile.File
	offset int64
}

// A sharedRead is made for the first of its blocks that is asked for, and freed after the last.
type sharedRead struct {
	diskRange
	cost int64
	// uncopied counts the blocks that are still expected, or being copied.
	uncopied atomic.Int32
	once     sync.Once
	content  *buffer // nil if the read failed
}

// expect announces blocks, in the order of the disk.
func (n *neighbours) expect(blocks []diskRange) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for whole, parts := range joined(blocks, paddingGap, maxSharedRead) {
		if len(parts) == 1 {
			continue
		}
		read := &sharedRead{diskRange: whole, cost: whole.end - whole.start + expectedCost*int64(len(parts))}
		read.uncopied.Store(int32(len(parts)))
		if n.expected == nil || n.pending+read.cost > maxPending {
			n.expected, n.pending = map[place]*sharedRead{}, 0
		}
		n.pending += read.cost
		for _, part := range parts {
			n.expected[place{part.file, part.start}] = read
		}
	}
}

// fill gives an expected block's bytes on disk, once. It reports whether it could.
func (n *neighbours) fill(p []byte, at place) bool {
	read := n.take(at)
	if read == nil {
		return false
	}
	defer n.release(read)
	read.once.Do(read.load)
	return read.content != nil && copy(p, read.content.data[at.offset-read.start:]) == len(p)
}

func (n *neighbours) take(at place) *sharedRead {
	n.mu.Lock()
	defer n.mu.Unlock()
	read := n.expected[at]
	delete(n.expected, at)
	return read
}

func (n *neighbours) release(read *sharedRead) {
	if read.uncopied.Add(-1) > 0 {
		return
	}
	if read.content != nil {
		read.content.free()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pending -= read.cost
}

// load leaves a failure for each block's own read to report.
func (r *sharedRead) load() {
	content := newBuffer(int(r.end - r.start))
	if ReadFull(r.file, content.data, r.start) == nil {
		r.content = content
	}
}
