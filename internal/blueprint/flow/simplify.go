package flow

import "slices"

// simplify follows jumps to jumps, gives each jump to a return its own copy of
// that, and joins the blocks that always run one after the other.
func (g *graph) simplify() {
	ends := map[*block]*block{}
	all := slices.Concat(g.roots, g.blocks)
	for _, b := range all {
		b.reached = false
		b.arrivals = 0
		if b.next != nil {
			b.next = endOfJumps(b.next, ends)
		}
		if b.exit == exitBranch {
			b.other = endOfJumps(b.other, ends)
		}
	}
	for _, b := range all {
		if b.next != nil {
			b.next = g.ownExit(b.next)
		}
		if b.exit == exitBranch {
			b.other = g.ownExit(b.other)
		}
	}
	var reached []*block
	for _, root := range g.roots {
		reached = reach(root, reached)
	}
	// A block with one arrival comes after the block that leads to it.
	for _, b := range reached {
		for b.reached && b.exit == exitJump && b.next.arrivals == 1 && !b.next.pinned && b.next != b {
			b.absorb(b.next)
		}
	}
	g.blocks = slices.DeleteFunc(reached, func(b *block) bool { return !b.reached })
}

// endOfJumps returns the first block from start on that does more than jump,
// or one in a cycle of jumps. ends holds the answers so far.
func endOfJumps(start *block, ends map[*block]*block) *block {
	var path []*block
	end := start
	for end.exit == exitJump && len(end.body) == 0 {
		if known := ends[end]; known != nil {
			end = known
			break
		}
		ends[end] = end
		path = append(path, end)
		end = end.next
	}
	for _, b := range path {
		ends[b] = end
	}
	return end
}

// ownExit returns a copy of a block that only returns or pops, and any other as it is.
func (g *graph) ownExit(b *block) *block {
	if !b.onlyLeaves() {
		return b
	}
	return g.newBlock(block{exit: b.exit, value: b.value})
}

// onlyLeaves reports whether b does nothing but return or pop.
func (b *block) onlyLeaves() bool { return b.onlyReturns() || b.exit == exitPop && len(b.body) == 0 }

// absorb appends the block that b jumps to.
func (b *block) absorb(next *block) {
	b.body = append(b.body, next.body...)
	b.resumes = append(b.resumes, next.resumes...)
	b.exit = next.exit
	b.value = next.value
	b.next = next.next
	b.other = next.other
	next.reached = false
}
