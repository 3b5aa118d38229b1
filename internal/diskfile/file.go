// Package diskfile reads files that someone else may rewrite at any moment. A
// read gives the bytes that the file had when it was opened, or an error, and
// any number of files share a bounded number of descriptors.
package diskfile

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/uefs/uefs/internal/tree"
)

// ErrNotRegular refuses folders, and the FIFOs and devices that could block a
// reader for ever.
var ErrNotRegular = errors.New("not a regular file")

var errEndsEarly = errors.New("a read stopped before the end of the file; check the disk")

// state is what tells two versions of a file apart. Times are in nanoseconds.
type state struct {
	size, modified, changed int64
	device, inode           uint64
}

// sameAs reports whether s and other are one version of the file at path.
func (s state) sameAs(other state, path string) bool {
	if s == other {
		return true
	}
	other.device, other.inode = s.device, s.inode
	return s == other && !hasStableInodes(path)
}

// A File is one version of a file on disk. It is safe for concurrent use.
type File struct {
	pool     *pool
	name     string // as given, for messages
	path     string // absolute, as a daemon may change folder before it reopens
	state    state
	outdated atomic.Bool

	// Guarded by pool.mu.
	handle  *os.File
	readers int
	place   *list.Element
	failed  bool // a read of handle gave an error
	closed  bool
}

// Name returns the path as it was given to Open.
func (f *File) Name() string { return f.name }

// Size returns the length that the file had when it was opened.
func (f *File) Size() int64 { return f.state.size }

// ModTime returns the modification time that the file had when it was opened.
func (f *File) ModTime() time.Time { return time.Unix(0, f.state.modified) }

// Stamp identifies this version of the file, from one run to the next.
func (f *File) Stamp() string {
	return fmt.Sprintf("%x-%x-%x-%x", f.state.size, f.state.modified, f.state.changed, f.state.inode)
}

// ReadAt implements io.ReaderAt. Once the file has been modified, it fails with
// an error that wraps tree.ErrChanged.
func (f *File) ReadAt(p []byte, off int64) (int, error) {
	if f.outdated.Load() {
		return 0, f.markOutdated()
	}
	handle, err := f.pool.acquire(f)
	if err != nil {
		return 0, err
	}
	n, readErr := handle.ReadAt(p, off)
	// A writer moves the times before it moves any byte, so times that are still
	// the old ones after the read vouch for all of it.
	now, err := stateOfHandle(handle)
	f.pool.release(f, err != nil || isFailure(readErr))
	switch {
	case err != nil:
		return 0, describe(f.name, err)
	case !f.state.sameAs(now, f.path):
		return 0, f.markOutdated()
	case errors.Is(readErr, io.EOF) && off+int64(n) < f.state.size:
		return 0, describe(f.name, errEndsEarly)
	}
	return n, readErr
}

func isFailure(readErr error) bool { return readErr != nil && !errors.Is(readErr, io.EOF) }

// Peek is ReadAt without the look at the file's times, which is a third of the
// cost of a small read. What it gives holds only if Changed is nil afterwards.
func (f *File) Peek(p []byte, off int64) (int, error) {
	handle, err := f.pool.acquire(f)
	if err != nil {
		return 0, err
	}
	n, err := handle.ReadAt(p, off)
	f.pool.release(f, isFailure(err))
	return n, err
}

// reopen returns a descriptor of the version of the file that was recorded.
func (f *File) reopen() (*os.File, error) {
	handle, err := openToRead(f.path)
	if err != nil {
		return nil, f.pathError(err)
	}
	now, err := stateOfHandle(handle)
	if err == nil && f.state.sameAs(now, f.path) {
		return handle, nil
	}
	handle.Close()
	return nil, f.pathError(err)
}

// pathError explains why the path did not lead to the recorded version. Only a
// file that is gone or different has changed: any other error may pass.
func (f *File) pathError(err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return f.changedError()
	}
	return describe(f.name, err)
}

// Changed returns an error that wraps tree.ErrChanged if the path no longer
// leads to the version of the file that was opened, and another if it cannot tell.
func (f *File) Changed() error {
	if f.outdated.Load() {
		return f.changedError()
	}
	info, err := os.Stat(f.path)
	if err == nil && f.state.sameAs(stateOf(info), f.path) {
		return nil
	}
	return f.pathError(err)
}

// Close releases the descriptor, as soon as reads in progress have ended.
func (f *File) Close() error {
	f.pool.mu.Lock()
	defer f.pool.mu.Unlock()
	f.closed = true
	if f.handle != nil && f.readers == 0 {
		f.pool.closeHandle(f)
	}
	return nil
}

// markOutdated is for good: a writer that restores the times changes nothing.
func (f *File) markOutdated() error {
	f.outdated.Store(true)
	return f.changedError()
}

func (f *File) changedError() error {
	return fmt.Errorf("%s: %w", f.name, tree.ErrChanged)
}
