package block

import (
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/parallel"
)

const (
	// parallelSize is the least read that repays waking another core.
	parallelSize = 256 << 10
	// Blocks above hugeBlock are decoded hugeLoads at a time and never ahead, so
	// that many readers cannot multiply the largest block size into gigabytes.
	hugeBlock = 1 << 20
	hugeLoads = 2
)

// A Reader reads the files of any number of containers, which share its cache
// and its cores. It is safe for concurrent use.
type Reader struct {
	oodle      Decoder
	cores      int
	cache      cache
	ahead      decodeAhead
	neighbours neighbours
	// busy counts the goroutines that are in a long read.
	busy atomic.Int32
	// streams counts the files that are being streamed.
	streams atomic.Int32
	huge    chan struct{}
}

// NewReader returns a reader that decodes Oodle blocks with the given function,
// or with the built-in decoder if that is nil.
func NewReader(oodle Decoder) *Reader {
	r := &Reader{oodle: oodle, cores: parallel.Cores(), huge: make(chan struct{}, hugeLoads)}
	r.cache.init(cacheBudget)
	return r
}

// A purpose is what a read's bytes are for.
type purpose uint8

const (
	toServe    purpose = iota // more reads nearby are likely
	toStream                  // they will not be wanted again
	toClassify                // nor will they be passed on
)

// ReadAt follows the contract of io.ReaderAt. It keeps the blocks that it needs
// only in part, and decodes ahead of a reader that moves forward.
func (r *Reader) ReadAt(x Extent, p []byte, off int64) (int, error) {
	return r.readAt(x, p, off, toServe)
}

// ReadUncached is a ReadAt that keeps nothing, and stops decoding where p ends.
func (r *Reader) ReadUncached(x Extent, p []byte, off int64) (int, error) {
	return r.readAt(x, p, off, toClassify)
}

func (r *Reader) readAt(x Extent, p []byte, off int64, use purpose) (int, error) {
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	if off >= x.Size {
		return 0, io.EOF
	}
	n := int(min(int64(len(p)), x.Size-off))
	if n == 0 {
		return 0, nil
	}
	q := request{Extent: x, at: x.Start + off, size: int64(n), use: use, p: p}
	switch err := r.carryOut(&q); {
	case err != nil:
		return 0, err
	case n < len(p):
		return n, io.EOF
	}
	return n, nil
}

// A request is a range to fill, which lies within its extent.
type request struct {
	Extent
	at   int64 // where it starts in the extent's space
	size int64
	use  purpose
	// The bytes are copied to p, unless there are shares to fill, one for each block.
	p      []byte
	shares []share
}

func (q *request) first() int64 { return q.at / q.BlockSize }
func (q *request) last() int64  { return (q.at + q.size - 1) / q.BlockSize }

func (r *Reader) carryOut(q *request) error {
	helped := q.use == toServe && r.follow(q)
	if q.size >= parallelSize && !helped {
		return r.fillInParallel(*q)
	}
	return r.fill(q)
}

func (r *Reader) fill(q *request) error {
	for number, last := q.first(), q.last(); number <= last; number++ {
		if err := r.fillFrom(q, number); err != nil {
			return err
		}
	}
	return nil
}

// fillInParallel shares the blocks with as many helpers as there are idle cores.
func (r *Reader) fillInParallel(q request) error {
	var (
		next    atomic.Int64
		failure atomic.Pointer[error]
		helpers sync.WaitGroup
	)
	first, last := q.first(), q.last()
	work := func() {
		defer r.busy.Add(-1)
		for number := first + next.Add(1) - 1; number <= last && failure.Load() == nil; number = first + next.Add(1) - 1 {
			if err := r.fillFrom(&q, number); err != nil {
				failure.CompareAndSwap(nil, new(err))
			}
		}
	}
	idle := int64(r.cores) - int64(r.busy.Add(1))
	for range min(idle, (last-first)/2) {
		r.busy.Add(1)
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// fillFrom fills the part of the request that one block holds.
func (r *Reader) fillFrom(q *request, number int64) error {
	b, err := q.Layout.Block(q.File, number)
	if err != nil {
		return err
	}
	base := number * q.BlockSize
	from, to := max(q.at, base), min(q.at+q.size, base+q.BlockSize)
	if to-base > int64(b.Size) {
		return fault.In(b.File.Name(), fault.Damaged("the block at offset %d is shorter than its file needs", b.Offset))
	}
	if b.Method != nil && max(b.Size, b.Stored) > hugeBlock {
		r.huge <- struct{}{}
		defer func() { <-r.huge }()
	}
	off := int(from - base)
	if q.shares != nil {
		q.shares[number-q.first()] = share{r.acquire(&b, true), off, int(to - from)}
		return nil
	}
	p := q.p[from-q.at : to-q.at]
	if b.Method == nil {
		return b.read(p, off, &r.neighbours)
	}
	if q.use == toClassify {
		return b.readUpTo(p, off, off+len(p), &r.neighbours)
	}
	return r.readBlock(&b, p, off, q.use == toServe && len(p) < b.Size)
}

// ReadCached fills p from a block that stays in the cache, even if it is stored
// as is. It suits tables that are read a record at a time.
func (r *Reader) ReadCached(b Block, p []byte, off int) error {
	if r.cache.peek(&b, p, off) {
		return nil
	}
	return r.readBlock(&b, p, off, true)
}

func (r *Reader) readBlock(b *Block, p []byte, off int, keep bool) error {
	e := r.acquire(b, keep)
	if e == nil {
		return b.read(p, off, &r.neighbours)
	}
	return r.cache.copyOut(e, p, off)
}

// acquire returns a block's entry in the cache. If there is none it returns nil, or with
// create decodes the block. It does not wait for one that another is decoding.
func (r *Reader) acquire(b *Block, create bool) *entry {
	e, fresh := r.cache.acquire(b, create)
	if fresh {
		r.cache.load(e, &r.neighbours)
	}
	return e
}
