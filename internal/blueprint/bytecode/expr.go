package bytecode

import "iter"

// An Op says what an Expr does, and which of its fields it uses.
type Op uint8

// The constants.
const (
	Nothing  Op = iota
	Self        // the object that runs the script
	Null        //
	Bool        // Bits is 0 or 1
	Int         // Bits is signed
	Uint        // Bits
	Float32     // Bits
	Float64     // Bits
	String      // Name
	Name        // Name
	Object      // Object
	Property    // Name
	Offset      // Bits is where a latent action resumes
)

// The places, which can be read, assigned and passed by reference.
const (
	Local      Op = iota + Offset + 1 // Name
	GraphLocal                        // Name is a local of the event graph, seen from outside it
	Variable                          // Name, of the object Args[0]
	Member                            // Name, of the struct Args[0]
	Element                           // Args are an array and an index
	Select                            // Args are an index, cases and their values by turns, and a default
)

// The values that are made from others, with no effect.
const (
	Struct    Op = iota + Select + 1 // Object or Name is the type; Args are the members
	Array                            // Args
	Set                              // Args
	Map                              // Args are keys and values by turns
	Builtin                          // Name says what is made of Args, such as "text"
	Delegate                         // the function Name of the object Args[0]
	Defaults                         // the default object of the class of Args[0]
	Cast                             // Args[0] as the class Object
	ClassCast                        // the class Args[0], if it derives from Object
	Resize                           // the real number Args[0] in the other precision
	Not                              // the opposite of Args[0]; no token decodes to this
)

// The operations that may have any effect.
const (
	Call           Op = iota + Not + 1 // the function Object or Name; Args are the receiver, then the arguments
	StaticCall                         // the function Object, with Args
	Command                            // Name says what the engine does with Args, such as "broadcast"
	Within                             // Args[1], evaluated with Args[0] as the object
	Assign                             // Args are a place and a value
	AddDelegate                        // Args are a dispatcher and a delegate
	RemoveDelegate                     // likewise
)

// The statements that choose what runs next. They are never operands.
const (
	Jump         Op = iota + RemoveDelegate + 1 // to Bits
	JumpUnless                                  // to Bits, unless Args[0] holds
	ComputedJump                                // to the offset Args[0]
	Push                                        // saves the offset Bits on the flow stack
	Pop                                         // jumps to the offset last saved
	PopUnless                                   // likewise, unless Args[0] holds
	Return                                      // Args holds the result, if there is one
)

// IsPlace reports whether the Op names storage.
func (op Op) IsPlace() bool { return Local <= op && op <= Select }

// HasEffect reports whether the Op may change something.
func (op Op) HasEffect() bool { return Call <= op && op <= RemoveDelegate }

// IsControl reports whether the Op chooses what runs next.
func (op Op) IsControl() bool { return op >= Jump }

// HasTarget reports whether Bits is the offset of a statement.
func (op Op) HasTarget() bool { return op == Jump || op == JumpUnless || op == Push || op == Offset }

// An Expr is an expression or a statement.
type Expr struct {
	Op Op
	// Object is a package index.
	Object int32
	Bits   uint64
	Name   string
	Args   []*Expr
}

// All yields e and every expression below it, each before its operands.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// A Statement is an expression at the top of a script.
type Statement struct {
	Offset uint32
	*Expr
}
