// Package wire reads the little-endian fields of which Unreal's formats are made.
package wire

import (
	"encoding/binary"
	"errors"
)

// The ways in which a Cursor fails. They are fixed values, since decoding by
// trial fails often and must not allocate to do so.
var (
	ErrShort = errors.New("the data ends too soon")
	ErrCount = errors.New("a count exceeds the bytes present")
	ErrBool  = errors.New("a boolean is neither 0 nor 1")
)

// A Cursor reads fields from a slice. After the first failure every read gives
// zero and Err gives the cause, so a parser checks once. A copy of a Cursor is
// a bookmark: assigning it back also undoes a failure.
type Cursor struct {
	data []byte
	pos  int
	err  error
}

// NewCursor starts at the first byte of data.
func NewCursor(data []byte) Cursor { return Cursor{data: data} }

// Err returns the first failure.
func (c *Cursor) Err() error { return c.err }

// Fail records err unless there is a failure already, and leaves no bytes to read.
func (c *Cursor) Fail(err error) {
	if c.err == nil {
		c.err = err
		c.data = c.data[:c.pos]
	}
}

// Pos returns the number of bytes consumed.
func (c *Cursor) Pos() int { return c.pos }

// Len returns the number of bytes left.
func (c *Cursor) Len() int { return len(c.data) - c.pos }

// Rest returns the bytes left, without consuming them.
func (c *Cursor) Rest() []byte { return c.data[c.pos:] }

// SetPos moves to a position counted from the start.
func (c *Cursor) SetPos(pos int) {
	if c.err != nil || pos < 0 || pos > len(c.data) {
		c.Fail(ErrShort)
		return
	}
	c.pos = pos
}

// Bytes consumes n bytes and returns them uncopied, or nil on failure.
func (c *Cursor) Bytes(n int) []byte {
	if n < 0 || n > c.Len() {
		c.Fail(ErrShort)
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos : c.pos]
}

// Skip consumes n bytes.
func (c *Cursor) Skip(n int) { c.Bytes(n) }

// Sub consumes n bytes and returns a cursor over them alone. A later failure
// of that cursor does not affect c.
func (c *Cursor) Sub(n int) Cursor {
	data := c.Bytes(n)
	return Cursor{data: data, err: c.err}
}

// U8 reads a byte.
func (c *Cursor) U8() uint8 {
	if b := c.Bytes(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// U16 reads an unsigned 16-bit integer.
func (c *Cursor) U16() uint16 {
	if b := c.Bytes(2); len(b) == 2 {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// U32 reads an unsigned 32-bit integer.
func (c *Cursor) U32() uint32 {
	if b := c.Bytes(4); len(b) == 4 {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// U64 reads an unsigned 64-bit integer.
func (c *Cursor) U64() uint64 {
	if b := c.Bytes(8); len(b) == 8 {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// I32 reads a signed 32-bit integer.
func (c *Cursor) I32() int32 { return int32(c.U32()) }

// I64 reads a signed 64-bit integer.
func (c *Cursor) I64() int64 { return int64(c.U64()) }

// Bool32 reads four bytes that must hold 0 or 1.
func (c *Cursor) Bool32() bool {
	v := c.U32()
	if v > 1 {
		c.Fail(ErrBool)
	}
	return v == 1
}

// Count reads the length of an array, and fails unless that many items of at
// least itemSize bytes each can follow. It is safe to allocate by the result.
func (c *Cursor) Count(itemSize int) int {
	n := c.I32()
	if n < 0 || int64(n)*int64(max(itemSize, 1)) > int64(c.Len()) {
		c.Fail(ErrCount)
		return 0
	}
	return int(n)
}

// Array consumes a counted array of fixed-size items and returns their bytes.
func (c *Cursor) Array(itemSize int) []byte { return c.Bytes(c.Count(itemSize) * itemSize) }

// StoredString reads a string's length and returns its bytes, with the final NUL
// if it has one. A wide string is UTF-16.
func (c *Cursor) StoredString() (stored []byte, wide bool) {
	n := int(c.I32())
	if n < 0 {
		return c.Bytes(-2 * n), true
	}
	return c.Bytes(n), false
}
