package tree

import (
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
)

const (
	// lookaheadRange is how many directories ahead of a walk may be examined.
	lookaheadRange = 64
	// walkStreak is how many listings in walk order tell find from ls, which
	// must not start reading the whole game.
	walkStreak = 3
	// parallelFrom is the directory size from which sharing the work pays.
	parallelFrom = 16
)

// A lookahead has the Generator examine files. That can take a read of every
// package, so it uses all cores, and runs ahead of a depth-first walk.
type lookahead struct {
	generator Generator

	mu       sync.Mutex
	expected Stored // the directory that a walk would list next
	streak   int
	claimed  map[Stored]bool
	runners  int
	running  sync.WaitGroup
	stopped  atomic.Bool
}

// prepare examines a directory that is about to be listed.
func (l *lookahead) prepare(dir Stored) {
	d := dir.directory()
	l.notice(dir)
	if d.examined.Load() {
		return
	}
	// Backwards, to meet a runner that is working forwards through the same files.
	last := d.first + d.count - 1
	workers := parallel.Cores()
	if d.count < parallelFrom {
		workers = 1
	}
	parallel.Workers(workers, int(d.count), func(_, i int) { l.generator.Examine(Stored{dir.index, last - uint32(i)}) })
	d.examined.Store(true)
}

func (l *lookahead) notice(dir Stored) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streak++
	if dir != l.expected {
		l.streak = 0
	}
	l.expected = nextInWalk(dir)
	if l.streak >= walkStreak && l.runners < parallel.Cores()-1 && !l.stopped.Load() {
		l.runners++
		l.running.Go(l.run)
	}
}

func (l *lookahead) run() {
	for dir, found := l.claim(Stored{}); found; dir, found = l.claim(dir) {
		d := dir.directory()
		for file := range dir.Children() {
			if d.examined.Load() || l.stopped.Load() {
				break
			}
			l.generator.Examine(file)
		}
		d.examined.Store(true)
	}
}

// claim releases a runner's last directory and finds it the nearest open one.
func (l *lookahead) claim(finished Stored) (Stored, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.claimed, finished)
	dir := l.expected
	for ahead := 0; ahead < lookaheadRange && dir.index != nil && l.streak >= walkStreak && !l.stopped.Load(); ahead++ {
		if !dir.directory().examined.Load() && !l.claimed[dir] {
			if l.claimed == nil {
				l.claimed = map[Stored]bool{}
			}
			l.claimed[dir] = true
			return dir, true
		}
		dir = nextInWalk(dir)
	}
	l.runners--
	return Stored{}, false
}

func (l *lookahead) stop() {
	l.mu.Lock()
	l.stopped.Store(true)
	l.mu.Unlock()
	l.running.Wait()
}

// nextInWalk returns the directory after dir in depth-first order, or the zero
// Stored after the last.
func nextInWalk(dir Stored) Stored {
	parent, from := dir, dir.directory().first
	for {
		if d := parent.directory(); d.subdirs > 0 {
			for at := from; at < d.first+d.count; at++ {
				if dir.index.entries[at].isDir {
					return Stored{dir.index, at}
				}
			}
		}
		if parent.at == 0 {
			return Stored{}
		}
		parent, from = parent.Parent(), parent.at+1
	}
}
