package block

import "sync"

// cacheBudget bounds the bytes of decoded blocks that are kept.
const cacheBudget = 64 << 20

// An entry is a block that is decoded or being decoded.
type entry struct {
	block        Block
	content      *buffer
	err          error
	loaded       bool
	cached       bool // still in the map; false once it is evicted
	users        int
	newer, older *entry
}

var entries = sync.Pool{New: func() any { return new(entry) }}

// A cache keeps the most recently used blocks, and lets concurrent readers of
// one block share its load. Methods ending in Locked need mu.
type cache struct {
	mu     sync.Mutex
	loaded sync.Cond
	index  map[Block]*entry
	ring   entry // ring.older is the newest entry, and ring.newer the oldest
	bytes  int
	budget int
}

func (c *cache) init(budget int) {
	c.loaded.L = &c.mu
	c.index = make(map[Block]*entry)
	c.ring.newer, c.ring.older = &c.ring, &c.ring
	c.budget = budget
}

// acquire returns the entry of b, for release. If there is none it returns nil,
// or with create a fresh one, which the caller must load.
func (c *cache) acquire(b *Block, create bool) (e *entry, fresh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e = c.index[*b]
	if e != nil {
		e.users++
		e.unlink()
		c.linkLocked(e)
		return e, false
	}
	if !create {
		return nil, false
	}
	return c.insertLocked(b), true
}

// peek copies a few bytes from a block if it is loaded, taking the lock only once.
func (c *cache) peek(b *Block, p []byte, off int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.index[*b]
	if e == nil || !e.loaded {
		return false
	}
	copy(p, e.content.data[off:])
	return true
}

func (c *cache) insertLocked(b *Block) *entry {
	cost := 1 << sizeClass(b.Size)
	for c.bytes+cost > c.budget && c.ring.newer != &c.ring {
		c.evictLocked(c.ring.newer)
	}
	e := entries.Get().(*entry)
	*e = entry{block: *b, users: 1, cached: true}
	c.index[*b] = e
	c.bytes += cost
	c.linkLocked(e)
	return e
}

// load decodes a fresh entry. A failure is told to those who wait, but not kept.
func (c *cache) load(e *entry, near *neighbours) {
	content := newBuffer(e.block.Size)
	err := e.block.read(content.data, 0, near)
	c.mu.Lock()
	e.content, e.err, e.loaded = content, err, true
	if err != nil {
		c.evictLocked(e)
	}
	c.mu.Unlock()
	c.loaded.Broadcast()
}

// copyOut waits for an acquired entry, copies from it and releases it.
func (c *cache) copyOut(e *entry, p []byte, off int) error {
	err := c.await(e)
	if err == nil {
		copy(p, e.content.data[off:])
	}
	c.release(e, len(p))
	return err
}

func (c *cache) await(e *entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !e.loaded {
		c.loaded.Wait()
	}
	return e.err
}

// release drops a block that was taken whole: its reader, or the kernel, has it now.
func (c *cache) release(e *entry, taken int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if taken == e.block.Size {
		c.evictLocked(e)
	}
	c.releaseLocked(e)
}

func (c *cache) releaseLocked(e *entry) {
	e.users--
	e.recycleIfUnused()
}

func (c *cache) evictLocked(e *entry) {
	if !e.cached {
		return
	}
	delete(c.index, e.block)
	e.unlink()
	c.bytes -= 1 << sizeClass(e.block.Size)
	e.cached = false
	e.recycleIfUnused()
}

func (c *cache) linkLocked(e *entry) {
	e.newer, e.older = &c.ring, c.ring.older
	e.newer.older, e.older.newer = e, e
}

func (e *entry) unlink() { e.newer.older, e.older.newer = e.older, e.newer }

func (e *entry) recycleIfUnused() {
	if e.users == 0 && !e.cached {
		e.content.free()
		*e = entry{}
		entries.Put(e)
	}
}
