package flow

import (
	"iter"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// maxStatements bounds a script that is structured, and with it the depth of
// recursion. The longest that games ship have some thousands.
const maxStatements = 200_000

// An exit is how a block ends.
type exit uint8

const (
	exitJump   exit = iota // to next
	exitBranch             // to next if value holds, and else to other
	exitPush               // saves other, and goes on at next
	exitPop
	exitReturn // with value, if that is not nil
)

// A block is a run of statements that is entered only at its top.
type block struct {
	label       Label
	body        []*bytecode.Expr
	exit        exit
	value       *bytecode.Expr
	next, other *block
	// resumes are the blocks at which its latent actions resume.
	resumes []*block

	// pinned is set if something other than a jump leads to the block, so that
	// it must keep its label.
	pinned bool
	// reached and arrivals, the number of edges that lead here, are kept by walks.
	reached  bool
	arrivals int
	dominance
}

// successors yields the blocks that b leads to, at once or later.
func (b *block) successors() iter.Seq[*block] {
	return func(yield func(*block) bool) {
		if b.next != nil && !yield(b.next) || b.other != nil && !yield(b.other) {
			return
		}
		for _, resume := range b.resumes {
			if !yield(resume) {
				return
			}
		}
	}
}

// jumpsTo reports whether b leads straight to target.
func (b *block) jumpsTo(target *block) bool {
	return b.next == target || b.exit == exitBranch && b.other == target
}

// onlyReturns reports whether b is a return that costs nothing to repeat.
func (b *block) onlyReturns() bool {
	return b.exit == exitReturn && len(b.body) == 0 && (b.value == nil || isResult(b.value))
}

// isResult reports whether e is the local that holds a function's return value.
func isResult(e *bytecode.Expr) bool { return e.Op == bytecode.Local && e.Name == "ReturnValue" }

// A graph is a script as blocks.
type graph struct {
	// blocks holds all at first, in stored order. After simplify it holds those
	// that are reached.
	blocks []*block
	// roots are empty blocks that jump to the entries, and then to unreached code.
	roots   []*block
	entries int
	// bottom is where a pop leads if the flow stack is empty.
	bottom *block
	// persistent is set if the locals outlast a run.
	persistent bool
	// added counts the blocks that stand for no statement.
	added Label
}

// newBlock returns a block whose label is no offset.
func (g *graph) newBlock(b block) *block {
	b.label = math.MaxUint32 - g.added
	g.added++
	return &b
}

func (g *graph) addRoot(target *block) {
	g.roots = append(g.roots, g.newBlock(block{next: target}))
}

// build cuts a script into blocks. It accepts only the compiler's opening: a push
// of the final return if there are pops, and in an event graph the computed jump.
func build(script []bytecode.Statement, entries []Label, isEventGraph bool) (*graph, bool) {
	g := &graph{persistent: isEventGraph}
	first := skipMarkers(script, 0)
	bottom := -1
	if first < len(script) && script[first].Op == bytecode.Push {
		bottom, _ = bytecode.Find(script, script[first].Bits)
		bottom = skipMarkers(script, bottom)
		first = skipMarkers(script, first+1)
	}
	if first == len(script) || len(script) > maxStatements {
		return nil, false
	}
	if isEventGraph {
		if script[first].Op != bytecode.ComputedJump || script[first].Args[0].Op != bytecode.Local {
			return nil, false
		}
		first++
	} else {
		entries = []Label{Label(script[first].Offset)}
	}
	at, ok := findStarts(script, first, entries, bottom >= 0)
	if !ok || bottom >= 0 && (bottom < first || script[bottom].Op != bytecode.Return) {
		return nil, false
	}
	g.fill(script[first:], at)
	if bottom >= 0 {
		g.bottom = g.newBlock(block{exit: exitReturn, value: resultOf(script[bottom].Expr)})
		if g.bottom.value != nil && !isResult(g.bottom.value) {
			return nil, false
		}
	}
	for _, entry := range entries {
		g.addRoot(at[entry])
	}
	g.entries = len(entries)
	return g, true
}

// skipMarkers returns the first statement from i on that does something.
func skipMarkers(script []bytecode.Statement, i int) int {
	for i < len(script) && script[i].Op == bytecode.Nothing {
		i++
	}
	return i
}

// findStarts makes an empty block for each offset at which one starts. It fails
// if anything leads into the opening, which is all before the statement first.
func findStarts(script []bytecode.Statement, first int, entries []Label, mayPop bool) (map[Label]*block, bool) {
	starts := append(slices.Clone(entries), Label(script[first].Offset))
	for i := first; i < len(script); i++ {
		op := script[i].Op
		if op == bytecode.ComputedJump || !mayPop && (op == bytecode.Pop || op == bytecode.PopUnless) {
			return nil, false
		}
		if op.IsControl() && i+1 < len(script) {
			starts = append(starts, Label(script[i+1].Offset))
		}
		for e := range script[i].All() {
			if e.Op.HasTarget() {
				starts = append(starts, Label(e.Bits))
			}
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	// In one piece and in stored order, which is how most passes walk them.
	blocks := make([]block, len(starts))
	at := make(map[Label]*block, len(starts))
	for i, label := range starts {
		blocks[i].label = label
		at[label] = &blocks[i]
	}
	return at, starts[0] >= Label(script[first].Offset)
}

// fill gives the blocks their statements and exits.
func (g *graph) fill(script []bytecode.Statement, at map[Label]*block) {
	g.blocks = slices.Grow(g.blocks, len(at))
	b := at[Label(script[0].Offset)]
	for i, s := range script {
		var following *block
		if i+1 < len(script) {
			following = at[Label(script[i+1].Offset)]
		}
		for e := range s.All() {
			if e.Op == bytecode.Offset {
				at[Label(e.Bits)].pinned = true
				b.resumes = append(b.resumes, at[Label(e.Bits)])
			}
		}
		g.add(b, s.Expr, at[Label(s.Bits)], following)
		if following != nil || s.Op.IsControl() {
			g.blocks = append(g.blocks, b)
			b = following
		}
	}
}

// add puts a statement at the end of a block. following is the block that
// starts after the statement, if one does.
func (g *graph) add(b *block, statement *bytecode.Expr, target, following *block) {
	b.next = following
	switch statement.Op {
	case bytecode.Nothing:
	case bytecode.Jump:
		b.next = target
	case bytecode.JumpUnless:
		b.exit = exitBranch
		b.value = statement.Args[0]
		b.other = target
	case bytecode.PopUnless:
		b.exit = exitBranch
		b.value = statement.Args[0]
		b.other = g.newBlock(block{exit: exitPop})
		g.blocks = append(g.blocks, b.other)
	case bytecode.Push:
		b.exit = exitPush
		b.other = target
	case bytecode.Pop:
		b.exit = exitPop
		b.next = nil
	case bytecode.Return:
		b.exit = exitReturn
		b.value = resultOf(statement)
		b.next = nil
	default:
		b.body = append(b.body, statement)
	}
}

// reach marks the blocks that start leads to and that are not yet marked, adds
// them to found, and counts the edges that arrive at each.
func reach(start *block, found []*block) []*block {
	start.reached = true
	found = append(found, start)
	for i := len(found) - 1; i < len(found); i++ {
		for next := range found[i].successors() {
			next.arrivals++
			if !next.reached {
				next.reached = true
				found = append(found, next)
			}
		}
	}
	return found
}

// findUnreached adds roots for the statements that no entry leads to, since
// they are still worth reading and searching.
func (g *graph) findUnreached() {
	for _, root := range g.roots {
		reach(root, nil)
	}
	for _, b := range g.blocks {
		if !b.reached && (len(b.body) > 0 || b.value != nil && !b.onlyReturns()) {
			g.addRoot(b)
			reach(b, nil)
		}
	}
}
