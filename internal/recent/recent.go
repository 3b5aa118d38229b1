// Package recent keeps lately used values within a budget of bytes.
package recent

import "sync"

// A Cache is safe for concurrent use. It holds two generations: when the young
// one has half the budget, the old one is dropped whole. That approximates
// least-recently-used with no list to maintain.
type Cache[V any] struct {
	mutex      sync.Mutex
	young, old map[uint64]entry[V]
	used, half int
}

type entry[V any] struct {
	value  V
	weight int
}

// New returns a cache whose weights total at most budget.
func New[V any](budget int) *Cache[V] {
	return &Cache[V]{young: map[uint64]entry[V]{}, half: budget / 2}
}

// Get returns the value of a key, if it is still held.
func (c *Cache[V]) Get(key uint64) (V, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e, found := c.young[key]
	if !found {
		if e, found = c.old[key]; found {
			c.add(key, e)
		}
	}
	return e.value, found
}

// Put stores a value, unless it weighs over half the budget.
func (c *Cache[V]) Put(key uint64, value V, weight int) {
	if weight > c.half {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.add(key, entry[V]{value, weight})
}

func (c *Cache[V]) add(key uint64, e entry[V]) {
	if c.used+e.weight > c.half {
		c.old, c.young, c.used = c.young, make(map[uint64]entry[V], len(c.young)), 0
	}
	c.young[key] = e
	c.used += e.weight
}
