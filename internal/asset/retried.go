package asset

import (
	"sync"
	"sync/atomic"
	"time"
)

// promptRetries is how many failed reads of a table are tried again at once. After
// that, it is tried once a second: every package would otherwise pay for a try.
const promptRetries = 64

// A retried is a table that is read on first use, and again if that read failed.
type retried[T any] struct {
	// load gives what it could read, with the first ReadError if there was one.
	load func() (T, error)

	done     atomic.Bool
	failing  atomic.Bool
	mu       sync.Mutex
	value    T
	err      error
	failures int
	failedAt time.Time
}

func (r *retried[T]) get() (T, error) {
	if r.done.Load() {
		return r.value, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done.Load() || r.failures >= promptRetries && time.Since(r.failedAt) < time.Second {
		return r.value, r.err
	}
	r.value, r.err = r.load()
	if r.err != nil {
		r.failures++
		r.failedAt = time.Now()
	}
	r.failing.Store(r.err != nil)
	r.done.Store(r.err == nil)
	return r.value, r.err
}

// readErrorOf returns err only if it is a ReadError.
func readErrorOf(err error) error {
	if IsReadError(err) {
		return err
	}
	return nil
}
