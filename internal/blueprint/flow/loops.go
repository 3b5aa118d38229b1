package flow

import "github.com/uefs/uefs/internal/blueprint/bytecode"

// loopOf returns the blocks from which jumps lead back to header, or nil if
// header starts no loop.
func loopOf(header *block) map[*block]bool {
	var inside map[*block]bool
	pending := []*block{header}
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, from := range b.predecessors {
			if inside[from] || !header.dominates(from) || !from.jumpsTo(b) {
				continue
			}
			if inside == nil {
				inside = map[*block]bool{}
			}
			inside[from] = true
			if from != header {
				pending = append(pending, from)
			}
		}
	}
	return inside
}

// placeLoop adds a While if header starts a loop, and reports whether it does.
func (s *structurer) placeLoop(l *layout, header *block) bool {
	inside := loopOf(header)
	if !inside[header] {
		return false
	}
	var inner, outer []*block
	for _, b := range header.dominated {
		if inside[b] {
			inner = append(inner, b)
		} else {
			outer = append(outer, b)
		}
	}
	l.placeNext(outer...)
	around := l.here()
	body := &layout{scope: around.deeper()}
	body.after = header
	body.loop = header
	body.afterLoop = around.after

	condition, stay, leave := header.loopTest(inside)
	if condition == nil {
		s.place(body, header, inner)
		l.add(Node{Kind: While, Body: s.finish(body)})
		return true
	}
	body.afterLoop = leave
	body.placeNext(inner...)
	body.nodes = s.transfer(stay, body.here())
	l.add(Node{Kind: While, Expr: condition, Body: s.finish(body)})
	l.nodes = append(l.nodes, s.transfer(leave, around)...)
	return true
}

// loopTest returns the condition of a header that only chooses between staying
// in its loop and leaving it, and else nil.
func (b *block) loopTest(inside map[*block]bool) (condition *bytecode.Expr, stay, leave *block) {
	switch {
	case b.exit != exitBranch || len(b.body) > 0 || inside[b.next] == inside[b.other]:
		return nil, nil, nil
	case inside[b.next]:
		return b.value, b.next, b.other
	}
	return negate(b.value), b.other, b.next
}
