package diskfile

import (
	"container/list"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"
)

// The pool takes a quarter of the process's descriptors, within these bounds.
const (
	minDescriptors = 2
	maxDescriptors = 512
)

// A pool shares a budget of descriptors among its files, closing those that
// were used least recently.
type pool struct {
	mu     sync.Mutex
	idle   sync.Cond // a file has lost its last reader, or has been opened
	budget func() int
	open   list.List // of *File, most recently used first
	// sweeper, if set, is about to close the descriptors that no one is reading.
	sweeper *time.Timer
}

func newPool(budget func() int) *pool {
	p := &pool{budget: budget}
	p.idle.L = &p.mu
	return p
}

var processPool = newPool(func() int {
	return int(min(max(descriptorLimit()/4, minDescriptors), maxDescriptors))
})

// Open records the present version of a file. It takes no descriptor until the
// first read, and then one of a budget that the whole process shares.
func Open(path string) (*File, error) { return processPool.add(path) }

func (p *pool) add(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, describe(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, describe(path, ErrNotRegular)
	}
	absolute, err := Abs(path)
	if err != nil {
		return nil, describe(path, err)
	}
	return &File{pool: p, name: path, path: absolute, state: stateOf(info)}, nil
}

// describe puts the file's name first, in place of the system call's.
func describe(name string, err error) error {
	return fmt.Errorf("%s: %w", name, BareCause(err))
}

// acquire returns f's descriptor, which stays open until release. A reader
// holds one at a time, so waiting for another reader cannot deadlock.
func (p *pool) acquire(f *File) (*os.File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !f.closed && (f.handle == nil || f.failed) {
		if f.place != nil { // another reader is opening it, or still holds one that failed
			p.idle.Wait()
			continue
		}
		if p.open.Len() < p.budget() {
			err := p.openHandle(f)
			if err == nil {
				continue
			}
			// If the rest of the process has taken the others, make do with those held.
			if !errors.Is(err, syscall.EMFILE) || p.open.Len() == 0 {
				return nil, err
			}
		}
		if !p.closeIdle() {
			p.idle.Wait()
		}
	}
	if f.closed {
		return nil, describe(f.name, fs.ErrClosed)
	}
	f.readers++
	p.open.MoveToFront(f.place)
	return f.handle, nil
}

// release drops a descriptor that failed, since one of a network filesystem may
// stay broken after the file can be opened again.
func (p *pool) release(f *File, failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f.failed = f.failed || failed
	f.readers--
	if f.readers > 0 {
		return
	}
	if f.closed || f.failed {
		p.closeHandle(f)
	}
	if idleLimit > 0 && p.sweeper == nil {
		p.sweeper = time.AfterFunc(idleLimit, p.sweep)
	}
	p.idle.Broadcast()
}

func (p *pool) sweep() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sweeper = nil
	for closed := true; closed; {
		closed = p.closeIdle()
	}
}

// openHandle lets go of the lock while it opens, so that one slow disk does not
// stop every read of the process.
func (p *pool) openHandle(f *File) error {
	f.place = p.open.PushFront(f)
	p.mu.Unlock()
	handle, err := f.reopen()
	p.mu.Lock()
	f.handle = handle
	if err != nil || f.closed {
		p.closeHandle(f)
	}
	p.idle.Broadcast()
	return err
}

// closeIdle closes the oldest descriptor that has no reader, if there is one.
func (p *pool) closeIdle() bool {
	for e := p.open.Back(); e != nil; e = e.Prev() {
		if f := e.Value.(*File); f.readers == 0 && f.handle != nil {
			p.closeHandle(f)
			return true
		}
	}
	return false
}

func (p *pool) closeHandle(f *File) {
	if f.handle != nil {
		f.handle.Close() // nothing was written, so nothing can be lost
	}
	p.open.Remove(f.place)
	f.handle = nil
	f.place = nil
	f.failed = false
}
