package recent

import (
	"context"
	"errors"
)

var errLoadPanicked = errors.New("internal error while loading; please report it")

// A load is a value that one caller is making, and that others wait for.
type load[V any] struct {
	done  chan struct{}
	value V
	err   error
	// cancelled means that the error is the first caller's own.
	cancelled bool
}

// Load returns the value of a key, making it if need be. Callers that want the
// same key share one call of create. A failure is not kept. If the caller that
// is making a value is cancelled, one of those that wait takes over.
func (c *Cache[V]) Load(ctx context.Context, key uint64, create func() (value V, weight int, err error)) (V, error) {
	for {
		value, found, l, isOwn := c.getOrJoin(key)
		if found {
			return value, nil
		}
		if isOwn {
			c.run(ctx, key, l, create)
			return l.value, l.err
		}
		select {
		case <-ctx.Done():
			return value, context.Cause(ctx)
		case <-l.done:
		}
		if !l.cancelled {
			return l.value, l.err
		}
	}
}

func (c *Cache[V]) getOrJoin(key uint64) (value V, found bool, l *load[V], isOwn bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, found = c.use(key)
	if found || c.loading[key] != nil {
		return value, found, c.loading[key], false
	}
	l = &load[V]{done: make(chan struct{}), err: errLoadPanicked}
	c.loading[key] = l
	return value, false, l, true
}

func (c *Cache[V]) run(ctx context.Context, key uint64, l *load[V], create func() (V, int, error)) {
	var weight int
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if l.err == nil {
			c.store(key, l.value, weight)
		}
		l.cancelled = l.err != nil && ctx.Err() != nil
		delete(c.loading, key)
		close(l.done)
	}()
	l.value, weight, l.err = create()
}
