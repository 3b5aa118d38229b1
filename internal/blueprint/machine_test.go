package blueprint

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

// A machine runs scripts on values that are hashes of where they came from. Every
// call changes every variable of every object, and each local that it could
// take as an output, so a value that is read too early or late is another value.
type machine struct {
	seed   uint64
	locals map[string]uint64
	// trace lists the calls with their arguments, and the stores that outlast a run.
	trace []string
	// resumes are the offsets that latent actions were given, in order.
	resumes []flow.Label
}

// maxTrace and maxSteps end the scripts that loop for ever.
const maxTrace, maxSteps = 400, 2000

func (m *machine) hash(text string, numbers ...uint64) uint64 {
	sum := m.seed
	mix := func(n uint64) { sum = bits.RotateLeft64((sum^n+1)*0x9E3779B97F4A7C15, 29) }
	for _, c := range []byte(text) {
		mix(uint64(c))
	}
	for _, n := range numbers {
		mix(n)
	}
	return sum
}

// now counts the calls and stores so far.
func (m *machine) now() uint64 { return uint64(len(m.trace)) }

// holds is true three times in four, so that runs get deep into nested ifs.
func (m *machine) holds(condition *expr) bool {
	if condition.Op == bytecode.Not {
		return !m.holds(condition.Args[0])
	}
	return m.hash("holds", m.evaluate(condition)())%4 != 0
}

// evaluate runs the calls in e. Its result reads the variables outside them.
func (m *machine) evaluate(e *expr) func() uint64 {
	if e.Op == bytecode.Select {
		// Only one case is evaluated, so a call that moved into one would be lost.
		index := m.evaluate(e.Args[0])
		before := len(m.trace)
		cases := m.operands(e.Args[1:])
		if len(m.trace) > before {
			m.trace = append(m.trace, "a call in a case")
		}
		return func() uint64 { return m.hash("select", append(cases(), index())...) }
	}
	operands := m.operands(e.Args)
	switch {
	case e.Op == bytecode.Local:
		return func() uint64 { return m.locals[e.Name] }
	case e.Op == bytecode.Variable:
		return func() uint64 { return m.hash(e.Name, append(operands(), m.now())...) }
	case e.Op == bytecode.Offset:
		return func() uint64 {
			m.resumes = append(m.resumes, flow.Label(e.Bits))
			return e.Bits
		}
	case e.Op.HasEffect():
		result := m.call(e, operands())
		return func() uint64 { return result }
	}
	return func() uint64 { return m.hash(e.Name, append(operands(), uint64(e.Op), uint64(e.Object), e.Bits)...) }
}

func (m *machine) operands(args []*expr) func() []uint64 {
	reads := make([]func() uint64, len(args))
	for i, arg := range args {
		reads[i] = m.value(arg)
	}
	return func() []uint64 {
		values := make([]uint64, len(reads))
		for i, read := range reads {
			values[i] = read()
		}
		return values
	}
}

func (m *machine) value(e *expr) func() uint64 {
	if e.Op != bytecode.Assign {
		return m.evaluate(e)
	}
	target := e.Args[0]
	var place func() []uint64
	if target.Op != bytecode.Local {
		place = m.operands(target.Args)
	}
	value := m.value(e.Args[1])()
	if target.Op == bytecode.Local {
		m.locals[target.Name] = value
	} else {
		m.store(target, m.hash(target.Name, append(place(), value)...))
	}
	return func() uint64 { return 0 }
}

// store changes a part of a local, or else something that lasts.
func (m *machine) store(place *expr, change uint64) {
	for place.Op == bytecode.Member || place.Op == bytecode.Element {
		place = place.Args[0]
	}
	if place.Op == bytecode.Local {
		m.locals[place.Name] = m.hash("part", m.locals[place.Name], change)
		return
	}
	m.trace = append(m.trace, fmt.Sprint("store ", place.Name, change))
}

func (m *machine) call(e *expr, args []uint64) uint64 {
	m.trace = append(m.trace, e.Name+strconv.Itoa(int(e.Object))+" of "+strconv.FormatUint(m.hash("", args...), 16))
	for i, arg := range e.Args {
		if arg.Op == bytecode.Local && (e.Op != bytecode.Call || i > 0) {
			m.locals[arg.Name] = m.hash("output", m.now(), uint64(i))
		}
	}
	return m.hash("result", m.now())
}

// finish ends a run with its result, and what the locals hold that the author named.
func (m *machine) finish(result *expr, named []string) {
	if result != nil {
		m.trace = append(m.trace, fmt.Sprint("return ", m.value(result)()))
	}
	var state strings.Builder
	for _, name := range named {
		fmt.Fprint(&state, " ", name, "=", m.locals[name])
	}
	m.trace = append(m.trace, "end"+state.String())
}

// runStored runs a script as the engine does, and returns the statement that
// ends it, or false if none does. entry is the target of a computed jump.
func (m *machine) runStored(script []bytecode.Statement, entry flow.Label) (*expr, bool) {
	var stack []uint64
	at := 0
	jump := func(offset uint64) { at, _ = bytecode.Find(script, offset) }
	for steps := 0; steps < maxSteps && len(m.trace) < maxTrace; steps++ {
		s := script[at]
		at++
		switch s.Op {
		case bytecode.Jump:
			jump(s.Bits)
		case bytecode.JumpUnless:
			if !m.holds(s.Args[0]) {
				jump(s.Bits)
			}
		case bytecode.ComputedJump:
			jump(uint64(entry))
		case bytecode.Push:
			stack = append(stack, s.Bits)
		case bytecode.Pop, bytecode.PopUnless:
			if s.Op == bytecode.Pop || !m.holds(s.Args[0]) {
				jump(stack[len(stack)-1])
				stack = stack[:len(stack)-1]
			}
		case bytecode.Return:
			if len(s.Args) == 0 {
				return nil, true
			}
			return s.Args[0], true
		default:
			m.value(s.Expr)
		}
	}
	return nil, false
}

// A step is a node of structured code, with the steps that can follow it.
type step struct {
	node        *flow.Node
	next, other *step
}

// link turns nodes into steps that end at after, by what the notation says of each.
func link(nodes []flow.Node, after, loop, afterLoop *step, marks map[flow.Label]*step) *step {
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		s := &step{node: n, next: after}
		switch n.Kind {
		case flow.If:
			s.next = link(n.Body, after, loop, afterLoop, marks)
			s.other = link(n.Else, after, loop, afterLoop, marks)
		case flow.While:
			s.next = link(n.Body, s, s, after, marks)
			s.other = after
		case flow.Break:
			s.next = afterLoop
		case flow.Continue:
			s.next = loop
		case flow.Mark:
			marks[n.Label] = s
		}
		after = s
	}
	return after
}

// runStructured is runStored for steps. It panics at a label that has no mark.
func (m *machine) runStructured(s *step, marks map[flow.Label]*step, emptyPop *expr) (*expr, bool) {
	var stack []flow.Label
	find := func(label flow.Label) *step {
		target, found := marks[label]
		if !found {
			panic(fmt.Sprint("no mark for ", label))
		}
		return target
	}
	for steps := 0; s != nil; steps++ {
		if steps == 4*maxSteps || len(m.trace) >= maxTrace {
			return nil, false
		}
		n, next := s.node, s.next
		switch n.Kind {
		case flow.Do:
			m.value(n.Expr)
		case flow.If, flow.While:
			if n.Expr != nil && !m.holds(n.Expr) {
				next = s.other
			}
		case flow.Goto:
			next = find(n.Label)
		case flow.Push:
			stack = append(stack, n.Label)
		case flow.Pop:
			if len(stack) == 0 {
				return emptyPop, true
			}
			next = find(stack[len(stack)-1])
			stack = stack[:len(stack)-1]
		case flow.Return:
			return n.Expr, true
		}
		s = next
	}
	return nil, true
}
