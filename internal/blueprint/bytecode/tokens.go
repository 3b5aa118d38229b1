package bytecode

import (
	"errors"
	"fmt"
)

// The tokens that end something.
const (
	tokenEndOfArguments  = 0x16
	tokenEndOfStruct     = 0x30
	tokenEndOfArray      = 0x32
	tokenEndOfSet        = 0x3A
	tokenEndOfMap        = 0x3C
	tokenEndOfSetConst   = 0x3E
	tokenEndOfMapConst   = 0x40
	tokenEndOfScript     = 0x53
	tokenEndOfArrayConst = 0x66
)

// token reads the operands of a token. Go evaluates the calls in a list of
// arguments from left to right, which is the order of the operands.
func (d *Decoder) token(token byte) *Expr {
	for _, read := range [...]func(*Decoder, byte) *Expr{
		(*Decoder).place, (*Decoder).action, (*Decoder).constant, (*Decoder).control, (*Decoder).composite,
	} {
		if e := read(d, token); e != nil {
			return e
		}
	}
	d.in.Fail(fmt.Errorf("it has the unknown token 0x%02X, which the game may have added", token))
	return &Expr{}
}

func (d *Decoder) self() *Expr { return d.node(Expr{Op: Self}) }

// place reads a token that names storage, and returns nil for any other.
func (d *Decoder) place(token byte) *Expr {
	switch token {
	case 0x00, 0x48:
		return d.node(Expr{Op: Local, Name: d.property()})
	case 0x01, 0x6C:
		return d.node(Expr{Op: Variable, Name: d.property()}, d.self())
	case 0x02:
		return d.node(Expr{Op: Variable, Name: d.property()}, d.node(Expr{Op: Defaults}, d.self()))
	case 0x42:
		return d.node(Expr{Op: Member, Name: d.property()}, d.operand())
	case 0x6B:
		return d.node(Expr{Op: Element}, d.operand(), d.operand())
	case 0x19, 0x1A:
		return d.context(d.operand())
	case 0x12:
		return d.context(d.node(Expr{Op: Defaults}, d.operand()))
	case 0x51: // the object behind an interface
		return d.operand()
	case 0x69:
		return d.selection()
	}
	return nil
}

// context reads an expression that runs on another object, which takes the
// place of self in it.
func (d *Decoder) context(object *Expr) *Expr {
	size := d.in.U32()
	d.property()
	start := d.offset()
	e := d.operand()
	d.expectOffset(start + size)
	if (e.Op == Variable || e.Op == Call) && e.Args[0].Op == Self {
		e.Args[0] = object
		return e
	}
	return d.node(Expr{Op: Within}, object, e)
}

func (d *Decoder) selection() *Expr {
	cases := int(d.in.U16())
	end := d.in.U32()
	args := []*Expr{d.operand()}
	for i := 0; i < cases && d.in.Err() == nil; i++ {
		args = append(args, d.operand())
		next := d.in.U32()
		args = append(args, d.operand())
		d.expectOffset(next)
	}
	args = append(args, d.operand())
	d.expectOffset(end)
	return d.node(Expr{Op: Select}, args...)
}

// action reads a call or an assignment, and returns nil for any other token.
func (d *Decoder) action(token byte) *Expr {
	assign := Expr{Op: Assign}
	switch token {
	case 0x1C, 0x46:
		return d.list(Expr{Op: Call, Object: d.object()}, tokenEndOfArguments, d.self())
	case 0x1B, 0x45:
		return d.list(Expr{Op: Call, Name: d.name()}, tokenEndOfArguments, d.self())
	case 0x68:
		return d.list(Expr{Op: StaticCall, Object: d.object()}, tokenEndOfArguments)
	case 0x0F:
		d.property()
		return d.node(assign, d.operand(), d.operand())
	case 0x14, 0x5F, 0x60, 0x43, 0x44:
		return d.node(assign, d.operand(), d.operand())
	case 0x64:
		return d.node(assign, d.node(Expr{Op: GraphLocal, Name: d.property()}), d.operand())
	case 0x31:
		return d.node(assign, d.operand(), d.list(Expr{Op: Array}, tokenEndOfArray))
	case 0x39:
		return d.node(assign, d.operand(), d.counted(Set, tokenEndOfSet))
	case 0x3B:
		return d.node(assign, d.operand(), d.counted(Map, tokenEndOfMap))
	case 0x61:
		function := d.name()
		return d.node(assign, d.operand(), d.node(Expr{Op: Delegate, Name: function}, d.operand()))
	case 0x5C:
		return d.node(Expr{Op: AddDelegate}, d.operand(), d.operand())
	case 0x62:
		return d.node(Expr{Op: RemoveDelegate}, d.operand(), d.operand())
	case 0x5D:
		return d.node(Expr{Op: Command, Name: "unbindAll"}, d.operand())
	case 0x63:
		d.object() // the signature
		return d.list(Expr{Op: Command, Name: "broadcast"}, tokenEndOfArguments)
	case 0x09:
		d.in.Skip(2 + 1) // a line number, and whether only debug builds check
		return d.node(Expr{Op: Command, Name: "assert"}, d.operand())
	case 0x71:
		return d.node(Expr{Op: Command, Name: "endTransaction"}, d.integer(int64(d.in.I32())), d.integer(int64(d.in.U8())))
	case 0x72:
		return d.node(Expr{Op: Command, Name: "abortTransactionUnless"}, d.operand())
	case 0x73:
		return d.node(Expr{Op: Command, Name: "abortTransaction"})
	}
	return nil
}

// counted reads a count and then a list. The closing token is what ends it.
func (d *Decoder) counted(op Op, closing byte) *Expr {
	d.in.Skip(4)
	e := d.list(Expr{Op: op}, closing)
	if op == Map && len(e.Args)%2 != 0 {
		d.in.Fail(errors.New("a map has a key with no value"))
	}
	return e
}

// control reads a jump or a marker, and returns nil for any other token.
func (d *Decoder) control(token byte) *Expr {
	switch token {
	case 0x06:
		return d.node(Expr{Op: Jump, Bits: uint64(d.in.U32())})
	case 0x07:
		return d.node(Expr{Op: JumpUnless, Bits: uint64(d.in.U32())}, d.operand())
	case 0x4E:
		return d.node(Expr{Op: ComputedJump}, d.operand())
	case 0x4C:
		return d.node(Expr{Op: Push, Bits: uint64(d.in.U32())})
	case 0x4D:
		return d.node(Expr{Op: Pop})
	case 0x4F:
		return d.node(Expr{Op: PopUnless}, d.operand())
	case 0x04:
		result := d.operand()
		if result.Op == Nothing {
			return d.node(Expr{Op: Return})
		}
		return d.node(Expr{Op: Return}, result)
	case tokenEndOfScript:
		return d.node(Expr{Op: Return})
	case 0x70: // an aborted transaction goes on at the offset
		begin := d.node(Expr{Op: Command, Name: "transaction"}, d.integer(int64(d.in.I32())))
		return d.node(Expr{Op: JumpUnless, Bits: uint64(d.in.U32())}, begin)
	case 0x18: // an expression with its size
		d.in.Skip(4)
		return d.operand()
	case 0x0B, 0x15, 0x4A, 0x50, 0x5A, 0x5E:
	case 0x0C:
		d.in.Skip(4)
	case 0x6A:
		const namedEvent = 4
		if d.in.U8() == namedEvent {
			d.name()
		}
	default:
		return nil
	}
	return d.node(Expr{Op: Nothing})
}
