package bytecode

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
)

func (d *Decoder) integer(n int64) *Expr { return d.node(Expr{Op: Int, Bits: uint64(n)}) }

// constant reads a value that has no parts, and returns nil for any other token.
func (d *Decoder) constant(token byte) *Expr {
	switch token {
	case 0x17:
		return d.self()
	case 0x27:
		return d.node(Expr{Op: Bool, Bits: 1})
	case 0x28:
		return d.node(Expr{Op: Bool})
	case 0x11: // one bit of a bit field
		d.property()
		return d.node(Expr{Op: Bool, Bits: uint64(min(d.in.U8(), 1))})
	case 0x2A, 0x2D:
		return d.node(Expr{Op: Null})
	case 0x25:
		return d.integer(0)
	case 0x26:
		return d.integer(1)
	case 0x24, 0x2C:
		return d.integer(int64(d.in.U8()))
	case 0x1D:
		return d.integer(int64(d.in.I32()))
	case 0x35:
		return d.integer(d.in.I64())
	case 0x36:
		return d.node(Expr{Op: Uint, Bits: d.in.U64()})
	case 0x1E, 0x37:
		return d.real(token == 0x37)
	case 0x1F, 0x34:
		return d.node(Expr{Op: String, Name: d.terminated(token == 0x34)})
	case 0x21:
		return d.node(Expr{Op: Name, Name: d.name()})
	case 0x20:
		return d.node(Expr{Op: Object, Object: d.object()})
	case 0x33:
		return d.node(Expr{Op: Property, Name: d.property()})
	case 0x5B:
		return d.node(Expr{Op: Offset, Bits: uint64(d.in.U32())})
	}
	return nil
}

func (d *Decoder) real(wide bool) *Expr {
	if wide {
		return d.node(Expr{Op: Float64, Bits: d.in.U64()})
	}
	return d.node(Expr{Op: Float32, Bits: uint64(d.in.U32())})
}

// terminated reads a string that ends with a NUL.
func (d *Decoder) terminated(wide bool) string {
	rest := d.in.Rest()
	length := bytes.IndexByte(rest, 0)
	width := 1
	if wide {
		width = 2
		length = 0
		for length+1 < len(rest) && rest[length]|rest[length+1] != 0 {
			length += 2
		}
	}
	text := asset.RawText{Data: d.in.Bytes(length), Wide: wide}
	d.in.Skip(width)
	return text.String()
}

// composite reads a value that is made of others, and returns nil for any other token.
func (d *Decoder) composite(token byte) *Expr {
	switch token {
	case 0x23:
		return d.reals("Vector", 3, d.WideReals)
	case 0x22:
		return d.reals("Rotator", 3, d.WideReals)
	case 0x41:
		return d.reals("Vector3f", 3, false)
	case 0x2B:
		return d.node(Expr{Op: Struct, Name: "Transform"},
			d.reals("Quat", 4, d.WideReals), d.reals("Vector", 3, d.WideReals), d.reals("Vector", 3, d.WideReals))
	case 0x2F:
		structure := d.object()
		d.in.Skip(4) // its size
		return d.list(Expr{Op: Struct, Object: structure}, tokenEndOfStruct)
	case 0x65:
		d.property()
		return d.counted(Array, tokenEndOfArrayConst)
	case 0x3D:
		d.property()
		return d.counted(Set, tokenEndOfSetConst)
	case 0x3F:
		d.property()
		d.property()
		return d.counted(Map, tokenEndOfMapConst)
	case 0x29:
		return d.text()
	case 0x67:
		return d.node(Expr{Op: Builtin, Name: "soft"}, d.operand())
	case 0x6D:
		return d.node(Expr{Op: Builtin, Name: "fieldPath"}, d.operand())
	case 0x4B:
		return d.node(Expr{Op: Delegate, Name: d.name()}, d.self())
	case 0x2E, 0x52, 0x54, 0x55:
		return d.node(Expr{Op: Cast, Object: d.object()}, d.operand())
	case 0x13:
		return d.node(Expr{Op: ClassCast, Object: d.object()}, d.operand())
	case 0x38:
		return d.conversion()
	}
	return nil
}

func (d *Decoder) reals(structure string, count int, wide bool) *Expr {
	var members [4]*Expr
	for i := range count {
		members[i] = d.real(wide)
	}
	return d.node(Expr{Op: Struct, Name: structure}, members[:count]...)
}

func (d *Decoder) conversion() *Expr {
	switch kind := d.in.U8(); kind {
	case 0x01, 0x02, 0x47, 0x49:
		return d.node(Expr{Op: Builtin, Name: "bool"}, d.operand())
	case 0x03, 0x04, 0x06, 0x09:
		return d.node(Expr{Op: Resize}, d.operand())
	default:
		return d.node(Expr{Op: Builtin, Name: fmt.Sprintf("convert%d", kind)}, d.operand())
	}
}

// The kinds of text, as 5.8 numbers them. Earlier releases lack textWithNotes.
const (
	textEmpty = iota
	textTranslated
	textWithNotes
	textInvariant
	textFromString
	textFromTable
)

func (d *Decoder) text() *Expr {
	kind := int(d.in.U8())
	if !d.TextNotes && kind >= textWithNotes {
		kind++
	}
	text := Expr{Op: Builtin, Name: "text"}
	switch kind {
	case textEmpty:
		return d.node(text, d.node(Expr{Op: String}))
	case textTranslated, textWithNotes:
		source := d.stringOperand()
		key := d.stringOperand()
		namespace := d.stringOperand()
		if kind == textWithNotes {
			d.stringOperand()
		}
		return d.node(text, source, namespace, key)
	case textInvariant, textFromString:
		return d.node(text, d.stringOperand())
	case textFromTable:
		d.object()
		return d.node(Expr{Op: Builtin, Name: "tableText"}, d.stringOperand(), d.stringOperand())
	}
	d.in.Fail(errors.New("a text is of an unknown kind"))
	return &Expr{}
}

func (d *Decoder) stringOperand() *Expr {
	e := d.operand()
	if e.Op != String {
		d.in.Fail(errors.New("a part of a text is not a string"))
	}
	return e
}
