package picture

import (
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// bandSize is the most bytes of rows in a band, unless one row of blocks is more.
	bandSize = 256 << 10
	// keptBands is how many bands all files together keep for the reads that follow.
	keptBands = 64
)

// A banded is the part of a file that holds the rows of a picture.
type banded struct {
	id     uint64
	height int
	// rows is the height of each band but the last.
	rows int
	// sizeOf returns the bytes of a band of some rows.
	sizeOf func(rows int) int
	// fill makes a band, in a dst of exactly its size.
	fill func(dst []byte, top, rows int) error
}

var lastID atomic.Uint64

func (b *banded) count() int { return (b.height + b.rows - 1) / b.rows }

func (b *banded) rowsOf(band int) int { return min(b.rows, b.height-band*b.rows) }

func (b *banded) size() int64 {
	last := b.count() - 1
	return int64(last)*int64(b.sizeOf(b.rows)) + int64(b.sizeOf(b.rowsOf(last)))
}

// ReadAt relies on its caller to stay within size.
func (b *banded) ReadAt(p []byte, off int64) (done int, err error) {
	fullSize := int64(b.sizeOf(b.rows))
	for done < len(p) {
		band := int((off + int64(done)) / fullSize)
		skip := int((off + int64(done)) % fullSize)
		size := b.sizeOf(b.rowsOf(band))
		part := p[done:][:min(len(p)-done, size-skip)]
		if len(part) == size {
			err = b.fill(part, band*b.rows, b.rowsOf(band))
		} else {
			err = b.readPart(part, band, skip)
		}
		if err != nil {
			return done, err
		}
		done += len(part)
	}
	return done, nil
}

// readPart copies from a band and keeps it, since the next read likely wants the rest.
func (b *banded) readPart(part []byte, band, skip int) error {
	key := bandKey{b.id, band}
	kept := recentBands.slotFor(key)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.holds != key {
		size := b.sizeOf(b.rowsOf(band))
		kept.holds = bandKey{}
		if cap(kept.data) > max(size, 2*bandSize) {
			kept.data = nil
		}
		kept.data = slices.Grow(kept.data[:0], size)[:size]
		if err := b.fill(kept.data, band*b.rows, b.rowsOf(band)); err != nil {
			return err
		}
		kept.holds = key
	}
	copy(part, kept.data[skip:])
	return nil
}

type bandKey struct {
	file uint64
	band int
}

// A slot holds one band. Readers of one band take turns, so it is made once.
type slot struct {
	mu    sync.Mutex
	holds bandKey
	data  []byte
}

// A bandCache reuses its memory, so reading makes no garbage.
type bandCache struct {
	mu       sync.Mutex
	clock    uint64
	assigned [keptBands]bandKey
	lastUsed [keptBands]uint64
	slots    [keptBands]slot
}

var recentBands bandCache

// slotFor returns the slot assigned to a band, or else assigns the least recently used.
func (c *bandCache) slotFor(key bandKey) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.Index(c.assigned[:], key)
	if i < 0 {
		i = slices.Index(c.lastUsed[:], slices.Min(c.lastUsed[:]))
		c.assigned[i] = key
	}
	c.clock++
	c.lastUsed[i] = c.clock
	return &c.slots[i]
}

// A generated is a part of a file that is made anew for each read.
type generated func() ([]byte, error)

func (g generated) ReadAt(p []byte, off int64) (int, error) {
	data, err := g()
	if err != nil {
		return 0, err
	}
	return copy(p, data[off:]), nil
}
