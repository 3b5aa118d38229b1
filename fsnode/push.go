//go:build linux || darwin

package fsnode

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

const (
	// smallFile is the size up to which a round trip costs about as much as the data.
	smallFile = 128 << 10
	// A push is bounded in files and in bytes, as a reader waits for it.
	firstPush, maxPush = 4, 128
	maxPushBytes       = 2 << 20
	// filesPerWorker is the least that repays waking another core.
	filesPerWorker = 32
)

// A pusher saves a program that reads a folder's small files in order, as grep,
// cp and rsync do, a round trip for each: it stores the next ones in the kernel's
// cache unasked.
//
// Storing waits, unkillably, for any read of the same file. Were the daemon
// killed just then, nothing would answer that read and the mount would hang until
// Unmount frees it. So it pushes only for a lone reader, and while that reader
// waits for an answer.
type pusher struct {
	tree  *tree.Tree
	store func(node uint64, offset int64, data []byte) fuse.Status
	// reading counts the reads under way.
	reading atomic.Int32

	mu       sync.Mutex
	stopped  bool
	thread   uint32
	expected tree.Node // what a reader that goes in order will ask for next
	window   int
	files    []pushedFile
	buffers  [][]byte
	preload  preloader
}

type pushedFile struct {
	node tree.Node
	size int64
}

// notice takes note that a thread has begun to read a file.
func (p *pusher) notice(thread uint32, node tree.Node) {
	if !p.mu.TryLock() {
		return
	}
	defer p.mu.Unlock()
	const unknownThread = 0 // it is in another namespace
	count := 0
	switch {
	case p.stopped || thread == unknownThread:
		return
	case thread != p.thread || p.reading.Load() > 1:
		p.thread, p.window = thread, 0
	case node != p.expected:
		p.window /= 2
	case p.window == 0:
		p.window = firstPush
	default:
		count, p.window = p.window, min(4*p.window, maxPush)
	}
	p.preload.cancel()
	p.files, p.expected = plan(p.tree, p.files[:0], node, count)
	if !p.push() {
		p.window = 0
	}
	if count > 0 && p.window > 0 && p.expected != 0 {
		p.preload.start(p.tree, p.expected, p.window)
	}
}

// plan appends up to count files after node, and returns the first that it leaves.
func plan(t *tree.Tree, files []pushedFile, node tree.Node, count int) (planned []pushedFile, left tree.Node) {
	var total int64
	for next, size := range t.StoredAfter(node) {
		total += size
		if len(files) == count || size > smallFile || total > maxPushBytes {
			return files, next
		}
		files = append(files, pushedFile{next, size})
	}
	return files, t.FirstOfNextFolder(node)
}

// push leaves a file that fails to the read that asks for it, which reports why.
func (p *pusher) push() bool {
	if len(p.files) == 0 {
		return true
	}
	workers := min(parallel.Cores(), len(p.files)/filesPerWorker+1)
	for len(p.buffers) < workers {
		p.buffers = append(p.buffers, make([]byte, smallFile))
	}
	var failed atomic.Bool
	parallel.Workers(workers, len(p.files), func(worker, i int) {
		if failed.Load() || p.reading.Load() > 1 {
			failed.Store(true)
			return
		}
		data := p.buffers[worker][:p.files[i].size]
		n, err := p.tree.ReadAt(context.Background(), p.files[i].node, data, 0)
		if n < len(data) || err != nil && !errors.Is(err, io.EOF) || !p.store(uint64(p.files[i].node), 0, data).Ok() {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// stop waits for a push that is under way, so that the process may end.
func (p *pusher) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.preload.cancel()
	p.preload.wait()
}
