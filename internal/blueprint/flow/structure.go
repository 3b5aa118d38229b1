package flow

import "slices"

// Limits on nesting. Deeper code is laid out flat, with gotos.
const (
	// maxNesting bounds ifs and loops within each other.
	maxNesting = 32
	// maxChain bounds them together with the else-ifs between them.
	maxChain = 1024
)

// A scope is where a list of nodes lies.
type scope struct {
	// after is the block that runs when control falls off the end of the list,
	// or nil if that returns.
	after *block
	// loop is the header of the innermost While, and afterLoop the block that
	// follows that While, or nil if the section ends there.
	loop, afterLoop *block
	nesting, chain  int
}

// A structurer lays blocks out along the tree of dominators. Every edge that
// the layout does not imply becomes a goto, so any layout is a right one.
type structurer struct {
	names Names
	// used holds the labels that are jumped to.
	used map[Label]bool
}

func (g *graph) structure(names Names) Program {
	s := &structurer{names: names, used: map[Label]bool{}}
	bodies := make(map[*block][]Node, len(g.blocks))
	for _, b := range g.blocks {
		bodies[b] = s.sequence([]*block{b}, scope{})
	}
	section := func(b *block) Section {
		s.used[b.label] = false // a jump to a section needs no mark
		body := s.tidy(bodies[b])
		delete(bodies, b)
		return Section{b.label, body}
	}
	var p Program
	for _, root := range g.roots[:g.entries] {
		p.Entries = append(p.Entries, section(root))
	}
	for _, root := range g.roots[g.entries:] {
		p.Unreached = append(p.Unreached, section(root))
	}
	for _, b := range g.blocks {
		if _, remains := bodies[b]; remains {
			p.Shared = append(p.Shared, section(b))
		}
	}
	return p
}

// A layout is a list of nodes in the making.
type layout struct {
	scope
	nodes []Node
	// pending are the blocks still to be placed in the list, the next one last.
	pending []*block
}

// add doubles a full list. By itself append grows a long one by a quarter, and
// so copies each node five times.
func (l *layout) add(nodes ...Node) {
	if len(l.nodes)+len(nodes) > cap(l.nodes) {
		l.nodes = slices.Grow(l.nodes, max(len(l.nodes), len(nodes)))
	}
	l.nodes = append(l.nodes, nodes...)
}

// placeNext puts blocks before those that are pending.
func (l *layout) placeNext(blocks ...*block) {
	for _, b := range slices.Backward(blocks) {
		l.pending = append(l.pending, b)
	}
}

// here returns the scope of the nodes that are added now.
func (l *layout) here() scope {
	in := l.scope
	if len(l.pending) > 0 {
		in.after = l.pending[len(l.pending)-1]
	}
	return in
}

func (in scope) deeper() scope {
	in.nesting++
	in.chain++
	return in
}

func (in scope) hasRoom() bool { return in.nesting < maxNesting && in.chain < maxChain }

// sequence lays out blocks, and all that they dominate.
func (s *structurer) sequence(blocks []*block, in scope) []Node {
	l := &layout{scope: in}
	l.placeNext(blocks...)
	return s.finish(l)
}

func (s *structurer) finish(l *layout) []Node {
	for len(l.pending) > 0 {
		b := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		l.add(Node{Kind: Mark, Label: b.label})
		if b.pinned {
			s.used[b.label] = true
		}
		if !l.hasRoom() || !s.placeLoop(l, b) {
			s.place(l, b, b.dominated)
		}
	}
	return l.nodes
}

// place adds a block to a layout. inner are the blocks that it dominates and
// that belong in the same list, or in its ifs.
func (s *structurer) place(l *layout, b *block, inner []*block) {
	for _, e := range b.body {
		l.add(Node{Kind: Do, Expr: e})
	}
	if b.exit == exitBranch {
		s.placeBranch(l, b, inner)
		return
	}
	l.placeNext(inner...)
	switch b.exit {
	case exitPush:
		l.add(Node{Kind: Push, Label: b.other.label})
		l.add(s.transfer(b.next, l.here())...)
	case exitJump:
		l.add(s.transfer(b.next, l.here())...)
	case exitPop:
		l.add(Node{Kind: Pop})
	case exitReturn:
		if b.value != nil || l.here().after != nil {
			l.add(Node{Kind: Return, Expr: b.value})
		}
	}
}

// transfer returns the nodes that lead to a block which is placed elsewhere.
func (s *structurer) transfer(to *block, in scope) []Node {
	switch to {
	case in.after:
		return nil
	case in.loop:
		return []Node{{Kind: Continue}}
	case in.afterLoop:
		return []Node{{Kind: Break}}
	}
	s.used[to.label] = true
	return []Node{{Kind: Goto, Label: to.label}}
}

// belongsTo reports whether the one way into b, but for its own loops, is from owner.
func (b *block) belongsTo(owner *block) bool {
	ways := 0
	for _, from := range b.predecessors {
		if !b.dominates(from) {
			ways++
		}
	}
	return ways == 1 && b.dominator == owner && !b.pinned
}

// A side is one way out of a branch.
type side struct {
	to *block
	// nested is set if the block can go inside the if.
	nested bool
}

// isShort reports whether a side takes at most a jump or a return.
func (side side) isShort() bool { return !side.nested || side.to.onlyLeaves() }

// fallsOff reports whether a side takes no node at all.
func (side side) fallsOff(in scope) bool {
	returns := side.nested && side.to.onlyReturns() && side.to.value == nil
	return side.to == in.after || returns && in.after == nil
}

// isBareBranch reports whether a side can be an else-if.
func (side side) isBareBranch() bool {
	return side.nested && side.to.exit == exitBranch && len(side.to.body) == 0
}

func (s *structurer) placeBranch(l *layout, b *block, inner []*block) {
	sideOf := func(to *block) side {
		return side{to, slices.Contains(inner, to) && to.belongsTo(b) && (l.hasRoom() || to.onlyLeaves())}
	}
	condition := b.value
	yes := sideOf(b.next)
	no := sideOf(b.other)
	swap := func() {
		condition = negate(condition)
		yes, no = no, yes
	}
	l.placeNext(slices.DeleteFunc(slices.Clone(inner), func(later *block) bool {
		return yes.nested && later == yes.to || no.nested && later == no.to
	})...)
	in := l.here()
	switch {
	case no.fallsOff(in):
	case yes.fallsOff(in), no.isShort() && !yes.isShort():
		swap()
	case !yes.isShort() && s.names.IsInequality(condition):
		swap() // a switch is compiled to a chain of these
	}
	if yes.isShort() && !no.isShort() {
		// A side that leaves at once guards the other, which needs no else.
		l.placeNext(no.to)
		l.add(Node{Kind: If, Expr: condition, Body: s.side(yes, l.here().deeper())})
		return
	}
	node := Node{Kind: If, Expr: condition, Body: s.side(yes, in.deeper())}
	inElse := in.deeper()
	if no.isBareBranch() && len(no.to.predecessors) == 1 {
		inElse.nesting--
	}
	node.Else = s.side(no, inElse)
	l.add(node)
}

func (s *structurer) side(side side, in scope) []Node {
	if side.nested {
		return s.sequence([]*block{side.to}, in)
	}
	return s.transfer(side.to, in)
}

// tidy drops the marks that nothing jumps to.
func (s *structurer) tidy(nodes []Node) []Node {
	kept := nodes[:0]
	for _, n := range nodes {
		n.Body = s.tidy(n.Body)
		n.Else = s.tidy(n.Else)
		if n.Kind != Mark || s.used[n.Label] {
			kept = append(kept, n)
		}
	}
	return kept
}
