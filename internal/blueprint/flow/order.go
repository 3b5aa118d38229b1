package flow

import (
	"slices"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// A summary is what a value does when it is evaluated.
type summary struct {
	size  int
	calls []*bytecode.Expr
	// readsObject and locals are what it reads outside its calls. Once it is moved,
	// those are read only when the call or statement around it runs.
	readsObject bool
	locals      []string
}

func (s *summary) add(e *bytecode.Expr, inCall bool) {
	s.size++
	switch {
	case e.Op.HasEffect():
		s.calls = append(s.calls, e)
		inCall = true
	case inCall:
	case e.Op == bytecode.Local:
		s.locals = append(s.locals, e.Name)
	case e.Op == bytecode.Variable || e.Op == bytecode.GraphLocal:
		s.readsObject = true
	}
	for _, arg := range e.Args {
		s.add(arg, inCall)
	}
}

func (s *summary) isConstant() bool { return len(s.calls) == 0 && len(s.locals) == 0 && !s.readsObject }

// A site describes a statement from where a temporary is read in it.
type site struct {
	slot  **bytecode.Expr
	found bool
	// isTarget is set if the read is of a place that is assigned, byReference if
	// a call could assign it, and isOptional if it might not be evaluated.
	position
	// callsBefore and callsAfter say whether calls that are not around the read
	// lie before and after it, and objectBefore whether a variable does.
	callsBefore, callsAfter, objectBefore bool
	// locals are the others that the statement names.
	locals []string
}

// A position is how an expression is used by those around it.
type position struct{ isTarget, byReference, isOptional bool }

// of returns the position of operand i of e, which is itself at p.
func (p position) of(e *bytecode.Expr, i int) position {
	inner := position{isOptional: p.isOptional}
	switch {
	case e.Op == bytecode.Within:
		return position{true, true, true}
	case e.Op == bytecode.Assign:
		inner.isTarget = i == 0
	case e.Op.HasEffect():
		inner.byReference = e.Op != bytecode.Call || i > 0
	case e.Op == bytecode.Select && i > 0:
		p.isOptional = true
		return p
	case e.Op == bytecode.Member, e.Op == bytecode.Element && i == 0:
		return p
	}
	return inner
}

// scan walks a statement in the order of evaluation.
func (s *site) scan(slot **bytecode.Expr, at position) {
	if slot == s.slot {
		s.found = true
		s.position = at
		return
	}
	e := *slot
	startedAfter := s.found
	for i := range e.Args {
		s.scan(&e.Args[i], at.of(e, i))
	}
	switch {
	case e.Op == bytecode.Local:
		s.locals = append(s.locals, e.Name)
	case e.Op == bytecode.Variable && !at.isTarget:
		s.objectBefore = s.objectBefore || !s.found
	case e.Op.HasEffect():
		s.callsBefore = s.callsBefore || !s.found
		s.callsAfter = s.callsAfter || startedAfter
	}
}

// mayMove reports whether the value of a temporary can take the place of its one
// read. next is the statement that follows the assignment.
func (in *inliner) mayMove(value *bytecode.Expr, l *local, next *statement) bool {
	var moved summary
	moved.add(value, false)
	if l.statement.size+moved.size > maxInlinedSize {
		return false
	}
	// In an event graph, a call in between could run an event that assigns it too.
	mayTravel := moved.isConstant() && (!in.persistent || l.writes == 1)
	if l.statement != next && !mayTravel {
		return false
	}
	at := site{slot: l.slot}
	at.scan(l.statement.root, position{})
	switch {
	case at.isTarget, at.byReference && value.Op.IsPlace():
		return false
	case len(moved.calls) > 0 && (at.callsBefore || at.isOptional):
		return false
	case at.callsBefore || at.callsAfter:
		if moved.readsObject || slices.ContainsFunc(moved.locals, func(name string) bool { return slices.Contains(at.locals, name) }) {
			return false
		}
	}
	return !slices.ContainsFunc(moved.calls, func(call *bytecode.Expr) bool { return in.misleads(call, &at) })
}

// misleads reports whether a reader could take a statement to use a value from
// before a call that in fact writes it.
func (in *inliner) misleads(call *bytecode.Expr, at *site) bool {
	if at.objectBefore && in.names.WritesVariables(call) {
		return true
	}
	return slices.ContainsFunc(call.Args, func(arg *bytecode.Expr) bool {
		return arg.Op == bytecode.Local && slices.Contains(at.locals, arg.Name) && in.names.IsOutput(call, arg.Name)
	})
}
