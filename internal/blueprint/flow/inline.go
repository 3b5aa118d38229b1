package flow

import (
	"slices"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// maxInlinedSize bounds, in expressions, a statement that takes in another. It
// keeps lines readable and the pass linear.
const maxInlinedSize = 120

// A local is what is known of one local variable.
type local struct {
	isTemporary bool
	// crossesBlocks is set if some block may read it before writing it.
	crossesBlocks bool
	writes        int
	// block is the last that was seen to use it. reads counts its reads there up
	// to the next write, and the last of them is at slot, within statement.
	block     *block
	reads     int
	slot      **bytecode.Expr
	statement *statement
}

// A statement is one that is kept, with its number of expressions.
type statement struct {
	root **bytecode.Expr
	size int
}

// An inliner moves the values of temporaries to where they are read.
type inliner struct {
	names      Names
	persistent bool
	locals     map[string]*local
}

// inline returns the locals that cross blocks.
func (g *graph) inline(names Names) map[string]bool {
	in := &inliner{names: names, persistent: g.persistent, locals: map[string]*local{}}
	for _, b := range g.blocks {
		in.survey(b)
	}
	carried := map[string]bool{}
	for name, l := range in.locals {
		l.block = nil
		if l.crossesBlocks {
			carried[name] = true
		}
	}
	for _, b := range g.blocks {
		b.returnDirectly(g.persistent)
		in.inline(b)
	}
	return carried
}

func (in *inliner) local(name string) *local {
	l := in.locals[name]
	if l == nil {
		l = &local{isTemporary: in.names.IsTemporary(name)}
		in.locals[name] = l
	}
	return l
}

// assignedLocal returns the name of the local that a statement overwrites whole.
func assignedLocal(e *bytecode.Expr) (string, bool) {
	if e.Op != bytecode.Assign || e.Args[0].Op != bytecode.Local {
		return "", false
	}
	return e.Args[0].Name, true
}

// survey finds the locals that a block reads without having written them.
func (in *inliner) survey(b *block) {
	read := func(root *bytecode.Expr) {
		for e := range root.All() {
			if e.Op == bytecode.Local {
				l := in.local(e.Name)
				l.crossesBlocks = l.crossesBlocks || l.block != b
			}
		}
	}
	for _, e := range b.body {
		name, assigns := assignedLocal(e)
		if !assigns {
			read(e)
			continue
		}
		read(e.Args[1])
		l := in.local(name)
		l.block = b
		l.writes++
	}
	if b.value != nil {
		read(b.value)
	}
}

// returnDirectly turns "ReturnValue = x; return ReturnValue" into "return x".
func (b *block) returnDirectly(persistent bool) {
	if persistent || b.exit != exitReturn || b.value == nil || !isResult(b.value) || len(b.body) == 0 {
		return
	}
	last := b.body[len(b.body)-1]
	if name, assigns := assignedLocal(last); assigns && name == b.value.Name {
		b.value = last.Args[1]
		b.body = b.body[:len(b.body)-1]
	}
}

// noteReads counts the reads at and below slot, and returns the number of expressions there.
func (in *inliner) noteReads(b *block, slot **bytecode.Expr, within *statement) int {
	e := *slot
	if e.Op == bytecode.Local {
		l := in.local(e.Name)
		if l.block != b {
			l.block = b
			l.reads = 0
		}
		l.reads++
		l.slot = slot
		l.statement = within
	}
	size := 1
	for i := range e.Args {
		size += in.noteReads(b, &e.Args[i], within)
	}
	return size
}

// inline works backwards, so that a statement takes in its operands last first.
func (in *inliner) inline(b *block) {
	var next *statement
	keep := func(root, read **bytecode.Expr) {
		next = &statement{root: root}
		next.size = in.noteReads(b, read, next)
	}
	if b.value != nil {
		keep(&b.value, &b.value)
	}
	for i, e := range slices.Backward(b.body) {
		name, assigns := assignedLocal(e)
		if !assigns {
			keep(&b.body[i], &b.body[i])
			continue
		}
		l := in.local(name)
		reads := 0
		if l.block == b {
			reads = l.reads
		}
		l.reads = 0
		value := e.Args[1]
		switch private := l.isTemporary && !l.crossesBlocks; {
		case private && reads == 0 && (value.Op == bytecode.Call || value.Op == bytecode.StaticCall):
			b.body[i] = value
			keep(&b.body[i], &b.body[i])
		case private && reads == 1 && in.mayMove(value, l, next):
			b.body[i] = nil
			*l.slot = value
			into := l.statement
			into.size += in.noteReads(b, l.slot, into)
		default:
			keep(&b.body[i], &e.Args[1])
		}
	}
	b.body = slices.DeleteFunc(b.body, func(e *bytecode.Expr) bool { return e == nil })
}
