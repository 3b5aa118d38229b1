// Package recent keeps lately used values within a budget of bytes.
package recent

import (
	"sync"
	"time"
)

// pinTime is how long a pinned value outlasts its last use.
const pinTime = 5 * time.Second

// A Cache drops the least recently used values first. It is safe for concurrent use.
type Cache[V any] struct {
	budget, ceiling int

	mu      sync.Mutex
	entries map[uint64]*entry[V]
	// ring links the entries. Its older is the newest one, and its newer the oldest.
	ring    entry[V]
	used    int
	loading map[uint64]*load[V]
	// trimDue is set while a timer waits for pins to expire.
	trimDue bool
}

type entry[V any] struct {
	key          uint64
	value        V
	weight       int
	older, newer *entry[V]
	pinnedUntil  time.Time
}

// New returns a cache whose weights total at most budget. It refuses a value that
// weighs over half of that.
func New[V any](budget int) *Cache[V] { return NewElastic[V](budget, budget) }

// NewElastic returns a cache that pinned values may take past its budget, up to a
// ceiling. A value that weighs over half the budget is pinned by each use, since
// dropping it would have it made again and again.
func NewElastic[V any](budget, ceiling int) *Cache[V] {
	c := &Cache[V]{budget: budget, ceiling: ceiling, entries: map[uint64]*entry[V]{}, loading: map[uint64]*load[V]{}}
	c.ring.older, c.ring.newer = &c.ring, &c.ring
	return c
}

// Get returns the value of a key, if it is still held.
func (c *Cache[V]) Get(key uint64) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.use(key)
}

// Put stores a value.
func (c *Cache[V]) Put(key uint64, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, value, weight)
}

// Remove drops a value that will not be wanted again.
func (c *Cache[V]) Remove(key uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(c.entries[key])
}

// Pin keeps a value for a few seconds, whatever the budget.
func (c *Cache[V]) Pin(key uint64) { c.pinUntil(key, time.Now().Add(pinTime)) }

// Unpin undoes Pin.
func (c *Cache[V]) Unpin(key uint64) { c.pinUntil(key, time.Time{}) }

// Used totals the weights.
func (c *Cache[V]) Used() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

func (c *Cache[V]) pinUntil(key uint64, until time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		e.pinnedUntil = until
	}
}

func (c *Cache[V]) isLarge(weight int) bool { return weight > c.budget/2 }

func (c *Cache[V]) use(key uint64) (value V, found bool) {
	e := c.entries[key]
	if e == nil {
		return value, false
	}
	e.unlink()
	c.makeNewest(e)
	return e.value, true
}

func (c *Cache[V]) store(key uint64, value V, weight int) {
	c.drop(c.entries[key])
	if c.isLarge(weight) && c.ceiling == c.budget {
		return
	}
	e := &entry[V]{key: key, value: value, weight: weight}
	c.entries[key] = e
	c.used += weight
	c.makeNewest(e)
	c.trim(e)
}

func (c *Cache[V]) makeNewest(e *entry[V]) {
	e.older, e.newer = c.ring.older, &c.ring
	e.older.newer = e
	c.ring.older = e
	if c.isLarge(e.weight) {
		e.pinnedUntil = time.Now().Add(pinTime)
	}
}

func (e *entry[V]) unlink() {
	e.older.newer = e.newer
	e.newer.older = e.older
}

func (c *Cache[V]) drop(e *entry[V]) {
	if e != nil {
		e.unlink()
		delete(c.entries, e.key)
		c.used -= e.weight
	}
}

// trim drops the oldest values, but for the one just added.
func (c *Cache[V]) trim(added *entry[V]) {
	for e := c.ring.newer; c.used > c.budget && e != &c.ring && e != added; e = e.newer {
		isPinned := !e.pinnedUntil.IsZero() && time.Now().Before(e.pinnedUntil)
		if !isPinned || c.used > c.ceiling {
			c.drop(e)
		}
	}
	if c.used > c.budget && !c.trimDue {
		c.trimDue = true
		time.AfterFunc(pinTime, c.trimExpired)
	}
}

// trimExpired brings an idle cache back within its budget.
func (c *Cache[V]) trimExpired() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trimDue = false
	c.trim(nil)
}
