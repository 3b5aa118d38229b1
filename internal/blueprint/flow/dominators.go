package flow

import "slices"

// dominance is a block's place among the others. A block dominates those that
// cannot be reached but through it.
type dominance struct {
	predecessors []*block
	// dominator is the nearest block that dominates this one, and dominated are
	// those of which this is the nearest, in the order of flow.
	dominator *block
	dominated []*block
	// first and last span the numbers of all the blocks that it dominates.
	first, last int

	// The rest is the state of Lengauer and Tarjan's algorithm.
	number, semi           int
	parent, ancestor, best *block
	bucket                 []*block
}

func (b *block) dominates(other *block) bool { return b.first <= other.first && other.first <= b.last }

// findDominators fills in the dominance of every block, in near-linear time.
// The blocks that no other dominates start the sections, and become g.blocks.
func (g *graph) findDominators() {
	top := &block{resumes: g.roots}
	preorder, postorder := searchDepthFirst(top, len(g.blocks)+len(g.roots)+1)

	for _, b := range slices.Backward(preorder[1:]) {
		for _, from := range b.predecessors {
			b.semi = min(b.semi, from.leastAbove().semi)
		}
		semi := preorder[b.semi-1]
		semi.bucket = append(semi.bucket, b)
		b.ancestor = b.parent
		for _, waiting := range b.parent.bucket {
			waiting.dominator = b.parent
			if least := waiting.leastAbove(); least.semi < waiting.semi {
				waiting.dominator = least
			}
		}
		b.parent.bucket = nil
	}
	for _, b := range preorder[1:] {
		if b.dominator != preorder[b.semi-1] {
			b.dominator = b.dominator.dominator
		}
	}
	for _, b := range slices.Backward(postorder[:len(postorder)-1]) {
		b.dominator.dominated = append(b.dominator.dominated, b)
	}
	top.numberDominated(0)
	g.blocks = top.dominated
}

// searchDepthFirst numbers the blocks that top leads to, of which it expects
// count, and notes the predecessors of each.
func searchDepthFirst(top *block, count int) (preorder, postorder []*block) {
	preorder = make([]*block, 0, count)
	postorder = make([]*block, 0, count)
	// An edge to nil stands for the end of the search below its block.
	type edge struct{ from, to *block }
	var pending []edge
	enter := func(b *block) {
		preorder = append(preorder, b)
		b.number = len(preorder)
		b.semi = b.number
		b.best = b
		pending = append(pending, edge{from: b})
		// What is searched last comes first in the order of flow.
		for next := range b.successors() {
			pending = append(pending, edge{b, next})
		}
	}
	enter(top)
	for len(pending) > 0 {
		e := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if e.to == nil {
			postorder = append(postorder, e.from)
			continue
		}
		e.to.predecessors = append(e.to.predecessors, e.from)
		if e.to.number == 0 {
			e.to.parent = e.from
			enter(e.to)
		}
	}
	return preorder, postorder
}

// leastAbove returns the block with the least semidominator on the way to the
// root of b's tree, and shortens that way.
func (b *block) leastAbove() *block {
	if b.ancestor != nil && b.ancestor.ancestor != nil {
		if least := b.ancestor.leastAbove(); least.semi < b.best.semi {
			b.best = least
		}
		b.ancestor = b.ancestor.ancestor
	}
	return b.best
}

func (b *block) numberDominated(first int) {
	b.first = first
	b.last = first
	for _, inner := range b.dominated {
		inner.numberDominated(b.last + 1)
		b.last = inner.last
	}
}
