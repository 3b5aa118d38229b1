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

// neighbours lets small blocks that are about to be looked at share one read, as the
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
	// untaken counts the blocks that are still expected, under the neighbours' mutex.
	untaken int
	// uncopied counts those, and the ones that are being copied.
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
		read := &sharedRead{diskRange: whole, cost: whole.end - whole.start + expectedCost*int64(len(parts)), untaken: len(parts)}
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
	read.once.Do(read.load)
	if read.content == nil {
		return false
	}
	filled := copy(p, read.content.data[at.offset-read.start:]) == len(p)
	if read.uncopied.Add(-1) == 0 {
		read.content.free()
	}
	return filled
}

func (n *neighbours) take(at place) *sharedRead {
	n.mu.Lock()
	defer n.mu.Unlock()
	read := n.expected[at]
	if read == nil {
		return nil
	}
	delete(n.expected, at)
	read.untaken--
	if read.untaken == 0 {
		n.pending -= read.cost
	}
	return read
}

// load leaves a failure for each block's own read to report.
func (r *sharedRead) load() {
	content := newBuffer(int(r.end - r.start))
	if ReadFull(r.file, content.data, r.start) == nil {
		r.content = content
	}
}
