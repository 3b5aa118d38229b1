// Package wire decodes the primitives of Unreal Engine 2.
package wire

import (
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// The ways in which a Cursor fails.
var (
	ErrShort     = errors.New("the data ends too soon")
	ErrMalformed = errors.New("a count or a string is malformed")
)

// MaxText bounds a name or a path, in characters.
const MaxText = 1024

// Compact decodes a compact integer: a sign, then 6, 7, 7, 7 and 4 bits of
// magnitude. Its width is 0 if b is too short.
func Compact(b []byte) (value, width int) {
	if len(b) == 0 {
		return 0, 0
	}
	value, width = int(b[0]&0x3F), 1
	for more, shift := b[0]&0x40 != 0, 6; more; shift += 7 {
		if width == len(b) {
			return 0, 0
		}
		next := b[width]
		if width++; width == 5 {
			value |= int(next&0x0F) << shift
			break
		}
		value |= int(next&0x7F) << shift
		more = next&0x80 != 0
	}
	if b[0]&0x80 != 0 {
		value = -value
	}
	return value, width
}

// TextSize is the length in bytes of a string whose count is n. A negative
// count means UTF-16.
func TextSize(n int) int {
	if n < 0 {
		return -2 * n
	}
	return n
}

// Text converts a stored string, Latin-1 or UTF-16, as far as its NUL.
func Text(stored []byte, wide bool) string {
	if wide {
		var units []uint16
		for ; len(stored) >= 2 && stored[0]|stored[1] != 0; stored = stored[2:] {
			units = append(units, binary.LittleEndian.Uint16(stored))
		}
		return string(utf16.Decode(units))
	}
	text := make([]byte, 0, 64)
	for _, c := range stored {
		if c == 0 {
			break
		}
		text = utf8.AppendRune(text, rune(c))
	}
	return string(text)
}

// A Cursor reads fields in turn. After the first failure it gives zeros.
type Cursor struct {
	Data []byte
	At   int
	Err  error
}

// Fail records the first failure.
func (c *Cursor) Fail(err error) {
	if c.Err == nil {
		c.Err = err
	}
}

// Take returns the next n bytes, or nil.
func (c *Cursor) Take(n int) []byte {
	if n < 0 {
		c.Fail(ErrMalformed)
	} else if n > len(c.Data)-c.At {
		c.Fail(ErrShort)
	}
	if c.Err != nil {
		return nil
	}
	c.At += n
	return c.Data[c.At-n : c.At]
}

// U32 reads four bytes, the lowest first.
func (c *Cursor) U32() uint32 {
	if b := c.Take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// Compact reads a compact integer.
func (c *Cursor) Compact() int {
	value, width := Compact(c.Data[c.At:])
	if width == 0 {
		c.Fail(ErrShort)
	}
	if c.Err != nil {
		return 0
	}
	c.At += width
	return value
}

// StoredText reads a name or a path, and leaves it as it is stored.
func (c *Cursor) StoredText() (stored []byte, wide bool) {
	n := c.Compact()
	if n > MaxText || n < -MaxText {
		c.Fail(ErrMalformed)
	}
	stored = c.Take(TextSize(n))
	if len(stored) > 0 && stored[len(stored)-1] != 0 {
		c.Fail(ErrMalformed)
	}
	return stored, n < 0
}

// Text reads a name or a path.
func (c *Cursor) Text() string { return Text(c.StoredText()) }
