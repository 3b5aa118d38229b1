package place

import (
	"cmp"
	"slices"

	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
)

// A seek can have several meanings: where exports are neighbours, the return
// from one looks like the start of the next. So the search keeps the other
// meanings, and goes back to them when a later step fits none.
const (
	maxForks = 1024
	// The budget for going back, in steps.
	baseBudget    = 1 << 20
	budgetPerStep = 8
)

type moveKind uint8

const (
	// moveNone is a step without a seek.
	moveNone moveKind = iota
	moveBegin
	moveWithin
	moveReturn
)

// A move is the meaning of a step's seek.
type move struct {
	kind moveKind
	// pkg and export say what begins. twin is 1 more than the number of another
	// package that would have fitted as well.
	pkg, twin uint16
	export    int32
}

// A frame is an export in progress. Frames never change, so forks share them.
type frame struct {
	export
	end, returnTo uint32
	// outer was interrupted at outerPosition.
	outer         *frame
	outerPosition uint32
	depth         int
}

// A state is all that going back must restore.
type state struct {
	step     int
	top      *frame
	position uint32
	finished int
}

type fork struct {
	state
	others []move
}

type search struct {
	*operationPlacer
	state
	hints *hints
	// whole demands that nothing is in progress at the end.
	whole bool
	// lenient lets any export end short, which explains away too much to try first.
	lenient bool
	// positions holds, for each package but the top frame's, where it stands.
	positions []uint32
	done      []export
	forks     []fork
	budget    int
	moves     []move
	// best is the longest run of moves so far. It agrees with moves up to agreed.
	best   []move
	agreed int
}

// explain returns a move for each step, or for as many as it can.
func explain(p *operationPlacer, whole bool) (best []move) {
	hints := newHints(p.trace)
	for _, lenient := range []bool{false, true} {
		s := &search{
			operationPlacer: p, hints: hints, whole: whole, lenient: lenient,
			moves: make([]move, len(p.addresses)), budget: baseBudget + budgetPerStep*len(p.addresses),
		}
		for i, pkg := range p.Packages {
			s.positions = append(s.positions, uint32(pkg.Length()))
			clear(p.reads[i])
		}
		moves, solved := s.run()
		if solved {
			return moves
		}
		if len(moves) > len(best) {
			best = moves
		}
	}
	return best
}

func (s *search) run() (moves []move, solved bool) {
	var options []move
	for {
		if s.step == len(s.moves) && (s.top == nil || !s.whole) {
			return s.moves, true
		}
		if options = options[:0]; s.step < len(s.moves) && s.budget >= 0 {
			options = s.meanings(options, s.trace.Steps[s.step])
		}
		if len(options) == 0 {
			s.keepIfBest()
			if len(s.forks) == 0 || s.budget < 0 {
				return s.best, false
			}
			options = append(options, s.goBack()...)
		}
		if len(options) > 1 {
			if len(s.forks) == 2*maxForks {
				s.forks = slices.Delete(s.forks, 0, maxForks)
			}
			s.forks = append(s.forks, fork{s.state, slices.Clone(options[1:])})
		}
		s.make(options[0])
	}
}

func (s *search) keepIfBest() {
	if s.step > len(s.best) {
		s.best, s.agreed = append(s.best[:s.agreed], s.moves[s.agreed:s.step]...), s.step
	}
}

// goBack restores the last fork, and returns the moves not yet tried there.
func (s *search) goBack() []move {
	last := s.forks[len(s.forks)-1]
	s.forks, s.budget = s.forks[:len(s.forks)-1], s.budget-(s.step-last.step)
	for f := s.top; f != nil; f = f.outer {
		s.positions[f.pkg.Number] = uint32(f.pkg.Length())
	}
	for _, e := range s.done[last.finished:] {
		*s.timesRead(e)--
	}
	s.state, s.done, s.agreed = last.state, s.done[:last.finished], min(s.agreed, last.step)
	s.restorePositions(s.top)
	return last.others
}

func (s *search) restorePositions(f *frame) {
	if f != nil && f.outer != nil {
		s.budget--
		s.restorePositions(f.outer)
		s.positions[f.outer.pkg.Number] = f.outerPosition
	}
}

func (s *search) positionOf(pkg *replay.Package) uint32 {
	if s.top != nil && s.top.pkg == pkg {
		return s.position
	}
	return s.positions[pkg.Number]
}

// holds reports whether an export has room for some reads. Past its end, only a
// sound reads on: its lip-sync file.
func (f *frame) holds(position, length uint32) bool {
	return length == 0 || f != nil && (length <= f.end-position || f.isSound())
}

// meanings appends the moves that fit a step, the likeliest first.
func (s *search) meanings(moves []move, step trace.Step) []move {
	top := s.top
	if !step.Seeks {
		if top.holds(s.position, step.Length) {
			moves = append(moves, move{kind: moveNone})
		}
		return moves
	}
	fromTop := top != nil && step.From == s.position
	returns := fromTop && step.To == top.returnTo && top.outer.holds(top.outerPosition, step.Length)
	if returns && s.position == top.end {
		moves = append(moves, move{kind: moveReturn})
	}
	// A beginning must end in a matching return, so if it is wrong that will show.
	if step.Reads && (top == nil || top.depth < replay.MaxDepth) {
		moves = s.beginnings(moves, step)
	}
	if fromTop && s.position < top.end && step.To >= uint32(top.row().Offset) && step.To <= top.end && top.holds(step.To, step.Length) {
		moves = append(moves, move{kind: moveWithin})
	}
	if returns && s.position < top.end && (s.lenient || top.pkg.MayEndShort(top.index)) {
		moves = append(moves, move{kind: moveReturn})
	}
	return moves
}

// beginnings appends a move for each export that a step could start.
func (s *search) beginnings(moves []move, step trace.Step) []move {
	first := len(moves)
	for _, e := range s.byOffset[step.To] {
		if s.openedAt[e.pkg.Number] <= s.step && s.positionOf(e.pkg) == step.From && (step.Length <= uint32(e.row().Size) || e.isSound()) {
			moves = append(moves, move{kind: moveBegin, pkg: uint16(e.pkg.Number), export: int32(e.index)})
		}
	}
	rivals := moves[first:]
	if len(rivals) < 2 {
		return moves
	}
	s.budget -= len(rivals) * len(rivals)
	if named := s.hints.packageAt(step); slices.ContainsFunc(rivals, func(m move) bool { return named(s.Packages[m.pkg]) }) {
		rivals = slices.DeleteFunc(rivals, func(m move) bool { return !named(s.Packages[m.pkg]) })
	}
	slices.SortStableFunc(rivals, func(a, b move) int {
		x, y := s.exportOf(a), s.exportOf(b)
		return cmp.Or(cmp.Compare(*s.timesRead(x), *s.timesRead(y)), cmp.Compare(s.hints.rank(x), s.hints.rank(y)))
	})
	for i := range rivals {
		s.markTwin(&rivals[i], rivals)
	}
	return moves[:first+len(rivals)]
}

// markTwin spots a rival that no later step could rule out, as it has the same
// size, unless the order of the queue has settled the matter.
func (s *search) markTwin(m *move, rivals []move) {
	e := s.exportOf(*m)
	for _, rival := range rivals {
		if other := s.exportOf(rival); other != e && other.row().Size == e.row().Size && s.hints.rank(e) == unranked {
			m.twin = rival.pkg + 1
			return
		}
	}
}

func (s *search) make(m move) {
	step := s.trace.Steps[s.step]
	switch m.kind {
	case moveBegin:
		e := s.exportOf(m)
		f := &frame{export: e, end: uint32(e.row().End()), returnTo: step.From, outer: s.top, outerPosition: s.position}
		if s.top != nil {
			s.positions[s.top.pkg.Number], f.depth = s.position, s.top.depth+1
		}
		s.top, s.position = f, step.To
	case moveWithin:
		s.position = step.To
	case moveReturn:
		*s.timesRead(s.top.export)++
		s.done, s.positions[s.top.pkg.Number] = append(s.done, s.top.export), s.top.returnTo
		s.top, s.position, s.finished = s.top.outer, s.top.outerPosition, len(s.done)
	}
	if s.top != nil {
		s.position += min(step.Length, s.top.end-s.position)
	}
	s.moves[s.step] = m
	s.step++
}
