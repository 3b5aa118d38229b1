package flow

// statesPerBlock bounds the search for the targets of pops. Real scripts need
// fewer than three.
const statesPerBlock = 32

// A state is a block that runs while the flow stack has, on top, what the block
// top has pushed. top is nil if the stack is empty.
type state struct{ at, top *block }

// A popSearch finds which pushes each pop can undo. Only the top of the stack
// is part of a state: what lies below a push matters only once that is popped.
type popSearch struct {
	seen    map[state]bool
	pending []state
	steps   int
	// below holds the tops that each push covers, and popped those pushes that
	// some pop undoes.
	below  map[*block][]*block
	popped map[*block]bool
	// undoes holds the tops that each pop meets, and undoneBy the reverse.
	undoes, undoneBy map[*block][]*block
}

// resolvePops turns each pop that has one target into a jump, and drops the
// pushes that only such pops undo. Past its limit it changes nothing.
func (g *graph) resolvePops() {
	s := &popSearch{
		seen: make(map[state]bool, len(g.blocks)), below: map[*block][]*block{}, popped: map[*block]bool{},
		undoes: map[*block][]*block{}, undoneBy: map[*block][]*block{},
	}
	if g.bottom == nil || s.run(g.roots, statesPerBlock*(len(g.blocks)+len(g.roots))) {
		g.replacePops(s)
	}
	for _, b := range g.blocks {
		if b.exit == exitPush {
			b.other.pinned = true
		}
	}
}

func (s *popSearch) visit(at, top *block) {
	s.steps++
	if !s.seen[state{at, top}] {
		s.seen[state{at, top}] = true
		s.pending = append(s.pending, state{at, top})
	}
}

// run reports whether the search ended within limit steps.
func (s *popSearch) run(roots []*block, limit int) bool {
	for _, root := range roots {
		s.visit(root, nil)
	}
	for len(s.pending) > 0 && s.steps <= limit {
		now := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		s.step(now.at, now.top)
	}
	return len(s.pending) == 0
}

func (s *popSearch) step(b, top *block) {
	for _, resume := range b.resumes {
		s.visit(resume, nil)
	}
	switch b.exit {
	case exitJump:
		s.visit(b.next, top)
	case exitBranch:
		s.visit(b.next, top)
		s.visit(b.other, top)
	case exitPush:
		s.below[b] = append(s.below[b], top)
		s.visit(b.next, b)
		if s.popped[b] {
			s.visit(b.other, top)
		}
	case exitPop:
		s.undoes[b] = append(s.undoes[b], top)
		if top == nil {
			return
		}
		s.undoneBy[top] = append(s.undoneBy[top], b)
		if !s.popped[top] {
			s.popped[top] = true
			for _, uncovered := range s.below[top] {
				s.visit(top.other, uncovered)
			}
		}
	}
}

// targetOf returns where a pop leads that meets top.
func (g *graph) targetOf(top *block) *block {
	if top == nil {
		return g.bottom
	}
	return top.other
}

// kept returns the pops with several targets, and the pushes and pops that
// pair with those at any remove. The stack must still hold their offsets.
func (g *graph) kept(s *popSearch) map[*block]bool {
	kept := map[*block]bool{}
	var pending []*block
	keep := func(b *block) {
		if b != nil && !kept[b] {
			kept[b] = true
			pending = append(pending, b)
		}
	}
	for pop, tops := range s.undoes {
		for _, top := range tops {
			if g.targetOf(top) != g.targetOf(tops[0]) {
				keep(pop)
			}
		}
	}
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, push := range s.undoes[b] {
			keep(push)
		}
		for _, pop := range s.undoneBy[b] {
			keep(pop)
		}
	}
	return kept
}

func (g *graph) replacePops(s *popSearch) {
	kept := g.kept(s)
	for pop, tops := range s.undoes {
		if !kept[pop] {
			pop.exit = exitJump
			pop.next = g.targetOf(tops[0])
		}
	}
	// A push that nothing undoes stays, or the code that it saves would be lost.
	for push := range s.popped {
		if !kept[push] {
			push.exit = exitJump
			push.other = nil
		}
	}
}
