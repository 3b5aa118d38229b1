// Package value is the one model of decoded data, shared by every decoder and
// every writer. A value is a flat run of nodes in depth-first order, so that a
// row costs no allocation and a failed trial is undone by cutting a slice.
package value

import (
	"encoding/binary"
	"iter"
	"math"
)

// Kind says what a Node holds, and in which of its fields.
type Kind uint8

// The kinds without children.
const (
	Null       Kind = iota
	Bool            // Bits is 0 or 1
	Int             // Bits
	Uint            // Bits
	Float32         // Bits
	Float64         // Bits
	String          // Text
	Ordinal         // Text names the number in Bits
	Object          // Text is the path, Bits the package index
	Unresolved      // Text is the hash or id of a reference
	SoftPath        // Text is the path, Bits its length without the subpath
	Color           // Bits is 0xAARRGGBB
	GUID            // Text is 32 hex digits
	LazyObject      // Text is the GUID of an object
	DateTime        // Bits is ticks of 100 ns since the year 1
	Timespan        // Bits is ticks of 100 ns
	Numbers         // an array, still packed in Text; see Pack
)

// The kinds with children.
const (
	Array        Kind = iota + Numbers + 1
	Struct            // named fields; Bits may be IsPerPlatform
	Map               // keys and values by turns
	Enum              // class, value and, for a Blueprint enum, display
	LinearColor       // R, G, B, A
	Vector            // the named parts of a vector or one of its kin; Bits may be IsQuaternion
	Delegates         // the functions that a multicast delegate calls
	Carrier           // the carried struct's type, then its fields
	Text              // Bits is a TextForm; Text is a StringTable's path
	ComposedText      // the name of a text's history, then the fields of that
	MissingText       // the StringTable and key of a text that is not found
	FieldPath         // an array of names, then the owner
	Undecoded         // Text is the type; its children are the bytes, and a struct's name
)

// The marks, in Bits, of structs that FModel shows with more than their fields.
const (
	IsQuaternion = 1 + iota
	IsPerPlatform
)

// The places of an Enum's children within its Value.
const (
	EnumClass = 1 + iota
	EnumMember
)

// CarriedKey names the one field of a Carrier whose struct has no fields to show.
const CarriedKey = "$value"

// TextForm says where a Text comes from.
type TextForm = uint64

// The forms of Text. An empty one has no children.
const (
	TextEmpty TextForm = iota
	TextInvariant
	TextKeyed
	TextFromTable
)

// The places of a Text's children within its Value.
const (
	TextNamespace = 1 + iota
	TextKey
	TextSource
	TextShown
)

// A Node is one value, without its children.
type Node struct {
	// Name is set where the parent is a struct.
	Name string
	Text string
	Bits uint64
	// Span is the number of nodes below this one.
	Span int32
	// Slot is the place in a fixed-size array, counted from 1; else 0.
	Slot uint16
	Kind Kind
}

// Float returns the number in a Float32 or Float64.
func (n *Node) Float() float64 {
	if n.Kind == Float32 {
		return float64(math.Float32frombits(uint32(n.Bits)))
	}
	return math.Float64frombits(n.Bits)
}

// FloatSize returns the number of bits that a Float32 or Float64 is stored in.
func (n *Node) FloatSize() int {
	if n.Kind == Float32 {
		return 32
	}
	return 64
}

// A Value is a node followed by all the nodes below it.
type Value []Node

// Cut splits a run of values after the first.
func (v Value) Cut() (first, rest Value) {
	n := 1 + v[0].Span
	return v[:n], v[n:]
}

// Children yields the values directly below v.
func (v Value) Children() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for child, rest := Value(nil), v[1:]; len(rest) > 0; {
			if child, rest = rest.Cut(); !yield(child) {
				return
			}
		}
	}
}

// Pairs yields the keys and values of a Map.
func (v Value) Pairs() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for key, item, rest := Value(nil), Value(nil), v[1:]; len(rest) > 0; {
			key, rest = rest.Cut()
			if item, rest = rest.Cut(); !yield(key, item) {
				return
			}
		}
	}
}

// Field returns the first child of a name, or nil.
func (v Value) Field(name string) Value {
	for child := range v.Children() {
		if child[0].Name == name {
			return child
		}
	}
	return nil
}

// Pack makes an array of numbers that are each width bytes long. Large arrays
// are nearly all of this sort, and a node for each item would dwarf them.
func Pack(item Kind, width int, data []byte) Node {
	return Node{Kind: Numbers, Text: string(data), Bits: uint64(item)<<8 | uint64(width)}
}

// Unpack yields the items of a Numbers node.
func (n *Node) Unpack() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		item, width := Kind(n.Bits>>8), int(n.Bits&0xFF)
		for rest := n.Text; len(rest) > 0; rest = rest[width:] {
			if !yield(Number(item, []byte(rest[:width]))) {
				return
			}
		}
	}
}

// Number makes a number from up to eight little-endian bytes.
func Number(kind Kind, data []byte) Node {
	var wide [8]byte
	unused := 64 - 8*copy(wide[:], data)
	bits := binary.LittleEndian.Uint64(wide[:])
	if kind == Int {
		bits = uint64(int64(bits<<unused) >> unused)
	}
	return Node{Kind: kind, Bits: bits}
}
