//go:build linux || darwin

package fsnode

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// A preloader decodes the files of the next push while the reader is busy with the
// last. It stores nothing in the kernel, so it need not run while the reader waits.
type preloader struct {
	// running is held by the one run that there may be.
	running   sync.Mutex
	cancelled atomic.Bool
	files     []pushedFile
}

// start takes a file and up to count after it, unless a slow disk holds up the last run.
func (l *preloader) start(t *tree.Tree, first tree.Node, count int) {
	if parallel.Cores() == 1 || !l.running.TryLock() {
		return
	}
	l.cancelled.Store(false)
	go func() {
		defer l.running.Unlock()
		l.load(t, first)
		l.files, _ = plan(t, l.files[:0], first, count)
		for _, file := range l.files {
			l.load(t, file.node)
		}
	}()
}

// load counts on a source keeping a block of which only a part is read.
func (l *preloader) load(t *tree.Tree, file tree.Node) {
	if !l.cancelled.Load() {
		_, _ = t.ReadAt(context.Background(), file, make([]byte, 1), 0) // the reader's own read gives the cause
	}
}

// cancel leaves the rest to the push, lest a file be decoded twice.
func (l *preloader) cancel() { l.cancelled.Store(true) }

func (l *preloader) wait() {
	l.running.Lock()
	defer l.running.Unlock()
}
