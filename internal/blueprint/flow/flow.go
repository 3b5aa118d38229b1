package flow

import "github.com/uefs/uefs/internal/blueprint/bytecode"

// A Kind says what a Node does.
type Kind uint8

// The kinds of Node.
const (
	Do           Kind = iota // runs Expr
	If                       // runs Body if Expr holds, and otherwise Else
	While                    // runs Body while Expr holds, or for ever if Expr is nil
	Break                    // leaves the innermost While
	Continue                 // starts its next turn
	Return                   // with Expr, if that is not nil
	Mark                     // is where Label leads
	Goto                     // jumps to Label
	ComputedGoto             // jumps to the Label that Expr gives
	Push                     // saves Label on the flow stack
	Pop                      // jumps to the Label last saved, or returns if there is none
)

// A Label names a position. It is the offset of a statement, so that an
// expression of the kind bytecode.Offset is one too.
type Label uint32

// A Node is a statement of structured code. Control returns at the end of a Section.
type Node struct {
	Kind       Kind
	Label      Label
	Expr       *bytecode.Expr
	Body, Else []Node
}

// A Section is code that is entered only at its top.
type Section struct {
	Label Label
	Body  []Node
}

// A Program is a script, structured.
type Program struct {
	// Entries has a Section for each entry, in the order given.
	Entries []Section
	// Shared are those that several sections jump to, and Unreached those that
	// nothing leads to.
	Shared, Unreached []Section
	// Carried holds the locals that may take a value from one block to another.
	Carried map[string]bool
}

// Names tells the passes what only the package knows.
type Names struct {
	// IsTemporary reports whether a local is the compiler's.
	IsTemporary func(local string) bool
	// IsOutput reports whether a call seems to write a local that is passed to it.
	IsOutput func(call *bytecode.Expr, local string) bool
	// WritesVariables reports whether a call seems to change the object's variables.
	WritesVariables func(call *bytecode.Expr) bool
	// IsInequality reports whether an expression tests that two values differ.
	IsInequality func(e *bytecode.Expr) bool
}

// Function structures an ordinary script, which has one entry, and changes its
// expressions as it does so. If it returns false, the script jumps in ways that
// it cannot follow, and is unchanged.
func Function(script []bytecode.Statement, names Names) (Program, bool) {
	g, ok := build(script, nil, false)
	if !ok {
		return Program{}, false
	}
	return g.program(names), true
}

// EventGraph is Function for an event graph. Each entry must be the offset of a statement.
func EventGraph(script []bytecode.Statement, entries []Label, names Names) (Program, bool) {
	g, ok := build(script, entries, true)
	if !ok {
		return Program{}, false
	}
	return g.program(names), true
}

func (g *graph) program(names Names) Program {
	g.findUnreached()
	g.resolvePops()
	g.simplify()
	carried := g.inline(names)
	g.findDominators()
	p := g.structure(names)
	p.Carried = carried
	return p
}

// Listing returns a script as it is stored, with a Mark before every statement.
func Listing(script []bytecode.Statement) []Node {
	nodes := make([]Node, 0, 2*len(script))
	for _, s := range script {
		node := Node{Label: Label(s.Bits)}
		switch s.Op {
		case bytecode.Jump:
			node.Kind = Goto
		case bytecode.JumpUnless:
			node = Node{Kind: If, Expr: negate(s.Args[0]), Body: []Node{{Kind: Goto, Label: node.Label}}}
		case bytecode.ComputedJump:
			node = Node{Kind: ComputedGoto, Expr: s.Args[0]}
		case bytecode.Push:
			node.Kind = Push
		case bytecode.Pop:
			node.Kind = Pop
		case bytecode.PopUnless:
			node = Node{Kind: If, Expr: negate(s.Args[0]), Body: []Node{{Kind: Pop}}}
		case bytecode.Return:
			node = Node{Kind: Return, Expr: resultOf(s.Expr)}
		default:
			node = Node{Kind: Do, Expr: s.Expr}
		}
		nodes = append(nodes, Node{Kind: Mark, Label: Label(s.Offset)}, node)
	}
	return nodes
}

func resultOf(statement *bytecode.Expr) *bytecode.Expr {
	if len(statement.Args) == 0 {
		return nil
	}
	return statement.Args[0]
}

func negate(condition *bytecode.Expr) *bytecode.Expr {
	if condition.Op == bytecode.Not {
		return condition.Args[0]
	}
	return &bytecode.Expr{Op: bytecode.Not, Args: []*bytecode.Expr{condition}}
}
