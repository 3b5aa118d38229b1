package tree

import (
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
)

const (
	// scoutRange is how many directories ahead of a walk the scout may be.
	scoutRange = 64
	// walkStreak is how many listings in walk order tell find from ls, which
	// must not start reading the whole game.
	walkStreak = 3
	// parallelFrom is the directory size from which sharing the work pays.
	parallelFrom = 16
)

// The scout settles which files the views apply to. That can take a read of
// every package, so it uses all cores, and runs ahead of a depth-first walk.
type scout struct {
	mu       sync.Mutex
	expected Stored // the directory that a walk would list next
	streak   int
	claimed  map[Stored]bool
	runners  int
	running  sync.WaitGroup
	stopped  atomic.Bool
}

// prepare settles a directory that is about to be listed.
func (s *scout) prepare(dir Stored, views []View) {
	d := dir.directory()
	s.notice(dir, views)
	if d.settled.Load() {
		return
	}
	// Backwards, to meet a runner that is working forwards through the same files.
	last := d.first + d.count - 1
	workers := parallel.Cores()
	if d.count < parallelFrom {
		workers = 1
	}
	parallel.Workers(workers, int(d.count), func(_, i int) { settle(Stored{dir.index, last - uint32(i)}, views) })
	d.settled.Store(true)
}

func settle(file Stored, views []View) {
	for i := range views {
		views[i].appliesTo(file)
	}
}

func (s *scout) notice(dir Stored, views []View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.streak++; dir != s.expected {
		s.streak = 0
	}
	s.expected = nextInWalk(dir)
	if s.streak >= walkStreak && s.runners < parallel.Cores()-1 && !s.stopped.Load() {
		s.runners++
		s.running.Go(func() { s.run(views) })
	}
}

func (s *scout) run(views []View) {
	for dir, found := s.claim(Stored{}); found; dir, found = s.claim(dir) {
		d := dir.directory()
		for file := range dir.Children() {
			if d.settled.Load() || s.stopped.Load() {
				break
			}
			settle(file, views)
		}
		d.settled.Store(true)
	}
}

// claim releases a runner's last directory and finds it the nearest open one.
func (s *scout) claim(finished Stored) (Stored, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.claimed, finished)
	dir := s.expected
	for ahead := 0; ahead < scoutRange && dir.index != nil && s.streak >= walkStreak && !s.stopped.Load(); ahead++ {
		if !dir.directory().settled.Load() && !s.claimed[dir] {
			if s.claimed == nil {
				s.claimed = map[Stored]bool{}
			}
			s.claimed[dir] = true
			return dir, true
		}
		dir = nextInWalk(dir)
	}
	s.runners--
	return Stored{}, false
}

func (s *scout) stop() {
	s.mu.Lock()
	s.stopped.Store(true)
	s.mu.Unlock()
	s.running.Wait()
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
