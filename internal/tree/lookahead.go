package tree

import (
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
)

const (
	// walkStreak is how many listings in walk order tell find from ls, which
	// must not start reading the whole game.
	walkStreak = 3
	// A sweep takes sweepGrowth times the files of all before it, and at least
	// firstSweep. So a walk crosses the disk only a few times, and one that is given
	// up has caused work in proportion to its own.
	firstSweep  = 256
	sweepGrowth = 2
	// parallelFrom is the number of files from which sharing the work pays.
	parallelFrom = 16
)

// A lookahead has the Generator examine files before their directory is listed. That
// can take a read of every package. So once listings look like a depth-first walk, it
// examines many directories at a time, ahead of the walk and in the order of the disk.
type lookahead struct {
	generator Generator
	running   sync.WaitGroup
	stopped   atomic.Bool

	mu sync.Mutex
	// top holds all that the walk has listed, and expected is what it would list next.
	top, expected Stored
	streak        int
	// current is the sweep that the walk is in, and next the one after. Either may be nil.
	current, next *sweep
	// swept counts the files of the walk's sweeps.
	swept int
}

// A sweep examines the files of some directories that follow each other in a walk.
type sweep struct {
	dirs map[Stored]bool
	// after is the directory that follows them, or zero.
	after Stored
	// pass gives the one over their files. It is dropped at the end, as the last sweep of
	// a walk stays.
	pass      atomic.Pointer[func() *pass]
	done      chan struct{}
	cancelled atomic.Bool
}

func (s *sweep) has(dir Stored) bool { return s != nil && s.dirs[dir] }

// prepare examines a directory that is about to be listed.
func (l *lookahead) prepare(dir Stored) {
	s := l.follow(dir)
	d := dir.directory()
	if s != nil && !d.examined.Load() {
		l.work(s)
		<-s.done
	}
	if d.examined.Load() {
		return
	}
	l.examineNow(l.appendUnexamined(nil, dir))
	d.examined.Store(true)
}

func (l *lookahead) examineNow(files []Stored) {
	if len(files) == 0 {
		return
	}
	workers := parallel.Cores()
	if len(files) < parallelFrom {
		workers = 1
	}
	p := newPass(files, l.isUnexamined)
	parallel.For(workers, func(int) {
		for i := range p.turns {
			l.generator.Examine(files[i])
		}
	})
}

func (l *lookahead) isUnexamined(s Stored) bool { return !s.IsDir() && !l.generator.IsExamined(s) }

func (l *lookahead) appendUnexamined(files []Stored, dir Stored) []Stored {
	for s := range dir.Children() {
		if l.isUnexamined(s) {
			files = append(files, s)
		}
	}
	return files
}

// follow notes a listing, and returns the sweep that covers it, if any.
func (l *lookahead) follow(dir Stored) *sweep {
	l.mu.Lock()
	defer l.mu.Unlock()
	if dir != l.expected && !l.current.has(dir) && !l.next.has(dir) {
		l.cancelSweeps()
		l.top, l.streak, l.swept = dir, 0, 0
	}
	l.streak++
	l.expected = nextInWalk(dir)
	for !l.top.holds(dir) {
		l.top = l.top.Parent()
	}
	switch {
	case l.streak <= walkStreak || l.stopped.Load():
		return nil
	case l.current.has(dir):
		return l.current
	case l.next.has(dir):
		l.current = l.next
	default:
		l.cancelSweeps()
		l.current = l.start(dir, nil)
	}
	l.next = l.start(l.current.after, l.current)
	return l.current
}

// holds reports whether an entry is a directory itself or lies below it.
func (s Stored) holds(other Stored) bool {
	for other.at > s.at { // the index is laid out breadth first
		other = other.Parent()
	}
	return other == s
}

// start begins a sweep from a directory, once an earlier one has ended. It returns nil
// if that directory is outside the walk.
func (l *lookahead) start(from Stored, earlier *sweep) *sweep {
	s := &sweep{dirs: map[Stored]bool{}, after: from, done: make(chan struct{})}
	limit := l.swept + max(firstSweep, sweepGrowth*l.swept)
	for ; l.swept < limit && s.after.index != nil && l.top.holds(s.after); s.after = nextInWalk(s.after) {
		s.dirs[s.after] = true
		l.swept += s.after.ChildCount()
	}
	if len(s.dirs) == 0 {
		return nil
	}
	s.pass.Store(new(sync.OnceValue(func() *pass { return l.passOver(s) })))
	l.running.Go(func() { l.run(s, earlier) })
	return s
}

func (l *lookahead) passOver(s *sweep) *pass {
	var files []Stored
	for dir := range s.dirs {
		if !dir.directory().examined.Load() {
			files = l.appendUnexamined(files, dir)
		}
	}
	return newPass(files, l.isUnexamined)
}

// run leaves one core to the walk, which joins in if it has to wait.
func (l *lookahead) run(s, earlier *sweep) {
	defer close(s.done)
	defer s.pass.Store(nil)
	if earlier != nil {
		<-earlier.done
	}
	workers := max(parallel.Cores()-1, 1)
	parallel.Workers(workers, workers, func(int, int) { l.work(s) })
	for dir := range s.dirs {
		if !s.cancelled.Load() {
			dir.directory().examined.Store(true)
		}
	}
}

func (l *lookahead) work(s *sweep) {
	getPass := s.pass.Load()
	if getPass == nil || s.cancelled.Load() {
		return
	}
	p := (*getPass)()
	for i := range p.turns {
		if s.cancelled.Load() {
			return
		}
		l.generator.Examine(p.files[i])
	}
}

func (l *lookahead) cancelSweeps() {
	for _, s := range [...]*sweep{l.current, l.next} {
		if s != nil {
			s.cancelled.Store(true)
		}
	}
	l.current, l.next = nil, nil
}

func (l *lookahead) stop() {
	l.mu.Lock()
	l.stopped.Store(true)
	l.cancelSweeps()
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
