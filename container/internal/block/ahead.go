package block

const (
	// followedFiles and maxWindow keep what is decoded ahead to half the cache.
	followedFiles = 16
	maxWindow     = cacheBudget / 2 / followedFiles
	// reorderSlack is how far the kernel's parallel requests may stray from order.
	reorderSlack = 1 << 20
	// sequentialAfter is how much must be read in order before more is expected.
	sequentialAfter = 128 << 10
)

// A run is one reader's progress through a file. FUSE gives no file handles, so
// readers are told apart by where they read.
type run struct {
	Extent
	end      int64 // the furthest position read, in the extent's space
	length   int64 // bytes read in order so far
	next     int64 // the first block that nobody has started on
	limit    int64 // the first block that is not wanted yet
	lastUsed uint64
}

// decodeAhead is guarded by the cache's mutex, so that a block leaves a run's
// queue and enters the cache in one step, and is never decoded twice.
type decodeAhead struct {
	runs    [followedFiles]run
	clock   uint64
	workers int
}

// follow notes a read, and starts on the blocks after it if it continues a run.
// It reports whether the read needs no helpers: its blocks were decoded ahead, or
// the other cores are taken by those after it.
func (r *Reader) follow(q *request) bool {
	if !q.Compressed || q.Size <= 2*sequentialAfter || q.BlockSize > hugeBlock || r.cores == 1 {
		return false
	}
	r.cache.mu.Lock()
	defer r.cache.mu.Unlock()
	s, continued := r.ahead.find(q)
	followed := s.next > q.last()
	end := q.at + q.size
	s.length += min(max(end-s.end, 0), q.size)
	s.end = max(s.end, end)
	s.next = max(s.next, q.last()+1)
	if !continued || s.length < sequentialAfter {
		return false
	}
	// The window grows with the run, so a reader that stops wastes no more than
	// it has read.
	window := min(s.length, maxWindow)
	horizon := min(s.end+window, s.Start+s.Size)
	s.limit = (horizon + s.BlockSize - 1) / s.BlockSize
	// Workers start on a quarter of a window at a time, as waking one costs as much as a
	// good part of a block. One core is left to the reader.
	if wanted := s.limit - s.next; wanted*s.BlockSize*4 >= horizon-s.end {
		for range min(wanted, int64(r.cores-1-r.ahead.workers)) {
			r.ahead.workers++
			go r.decodeAhead()
		}
	}
	return followed || r.ahead.workers == r.cores-1
}

// find returns the run that q continues, or starts one in place of the stalest.
func (a *decodeAhead) find(q *request) (s *run, continued bool) {
	a.clock++
	stalest := &a.runs[0]
	for i := range a.runs {
		s = &a.runs[i]
		slack := min(2*q.size, reorderSlack)
		if s.Extent == q.Extent && q.at >= s.end-reorderSlack && q.at <= s.end+slack {
			s.lastUsed = a.clock
			return s, true
		}
		if s.lastUsed < stalest.lastUsed {
			stalest = s
		}
	}
	*stalest = run{Extent: q.Extent, end: q.at, lastUsed: a.clock}
	return stalest, false
}

// decodeAhead works until no run wants a block. Failures are left for the read
// that needs the block to meet again.
func (r *Reader) decodeAhead() {
	c := &r.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for s := r.ahead.neediest(); s != nil; s = r.ahead.neediest() {
		b, err := s.Layout.Block(s.File, s.next)
		s.next++
		if err != nil || b.Method == nil || b.Stored > hugeBlock || c.index[b] != nil {
			continue
		}
		e := c.insertLocked(&b)
		c.mu.Unlock()
		c.load(e, &r.neighbours)
		c.mu.Lock()
		c.releaseLocked(e)
	}
	r.ahead.workers--
}

// neediest returns the run whose reader is closest to running dry, or nil.
func (a *decodeAhead) neediest() (best *run) {
	for i := range a.runs {
		if s := &a.runs[i]; s.next < s.limit && (best == nil || s.lead() < best.lead()) {
			best = s
		}
	}
	return best
}

func (s *run) lead() int64 { return s.next*s.BlockSize - s.end }
