// Package wire reads the little-endian fields, strings and GUIDs that paks and
// IoStore containers share.
package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/uefs/uefs/container/internal/fault"
)

// A Cursor reads fields in order. Past the end it yields zeros and remembers the
// failure, so that a parser checks once for each record.
type Cursor struct {
	rest   []byte
	failed bool
	text   []byte // the last string that had to be converted
}

// NewCursor returns a cursor at the start of data.
func NewCursor(data []byte) Cursor { return Cursor{rest: data} }

// Failed reports whether any field was out of bounds.
func (c *Cursor) Failed() bool { return c.failed }

// Len counts the unread bytes.
func (c *Cursor) Len() int { return len(c.rest) }

func (c *Cursor) fail() { c.rest, c.failed = nil, true }

// Bytes returns the next n bytes without copying them, or nil.
func (c *Cursor) Bytes(n int64) []byte {
	if n < 0 || n > int64(len(c.rest)) {
		c.fail()
		return nil
	}
	taken := c.rest[:n:n]
	c.rest = c.rest[n:]
	return taken
}

// U8 reads a byte.
func (c *Cursor) U8() uint8 {
	if b := c.Bytes(1); len(b) == 1 {
		return b[0]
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

// I32 reads a signed 32-bit integer.
func (c *Cursor) I32() int32 { return int32(c.U32()) }

// U64 reads an unsigned 64-bit integer.
func (c *Cursor) U64() uint64 {
	if b := c.Bytes(8); len(b) == 8 {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Count reads the length of an array, and fails unless that many items of at
// least itemSize bytes can follow.
func (c *Cursor) Count(itemSize int) int {
	n := int64(c.U32())
	if n*int64(itemSize) > int64(len(c.rest)) {
		c.fail()
		return 0
	}
	return int(n)
}

// Array reads a counted array of items of one size.
func (c *Cursor) Array(itemSize int) []byte {
	return c.Bytes(int64(c.Count(itemSize)) * int64(itemSize))
}

// RawText reads a string as stored; wide means UTF-16.
func (c *Cursor) RawText() (raw []byte, wide bool) {
	n := int64(c.I32())
	if n < 0 {
		return c.Bytes(-2 * n), true
	}
	return c.Bytes(n), false
}

// Text reads a string as UTF-8, less its terminator if it has one. The result
// is valid until the next call.
func (c *Cursor) Text() []byte {
	raw, wide := c.RawText()
	if len(raw) > 2*fault.MaxPathLength+2 {
		c.fail()
		return nil
	}
	return Decode(&c.text, raw, wide)
}

// Decode converts a stored string to UTF-8, using scratch only if it must. The
// byte form is UTF-8 from mod tools, and otherwise Latin-1.
func Decode(scratch *[]byte, raw []byte, wide bool) []byte {
	if !wide {
		if n := len(raw); n > 0 && raw[n-1] == 0 {
			raw = raw[:n-1]
		}
		if utf8.Valid(raw) {
			return raw
		}
	}
	text := (*scratch)[:0]
	if wide {
		text = bytes.TrimSuffix(appendUTF16(text, raw), []byte{0})
	} else {
		for _, b := range raw {
			text = utf8.AppendRune(text, rune(b))
		}
	}
	*scratch = text
	return text
}

func appendUTF16(text, raw []byte) []byte {
	for ; len(raw) >= 2; raw = raw[2:] {
		r := rune(binary.LittleEndian.Uint16(raw))
		if utf16.IsSurrogate(r) && len(raw) >= 4 {
			if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(raw[2:]))); pair != utf8.RuneError {
				r, raw = pair, raw[2:]
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

// PaddedName returns a NUL-padded name of fixed width.
func PaddedName(field []byte) string {
	name, _, _ := bytes.Cut(field, []byte{0})
	return string(name)
}

// GUID reads a GUID, in the engine's text form.
func (c *Cursor) GUID() string {
	return fmt.Sprintf("%08X%08X%08X%08X", c.U32(), c.U32(), c.U32(), c.U32())
}

// StartsWithPath reports whether head, the first 16 bytes of an index of the
// given size, can be the start of a mount point. It lets about one wrong key
// in two million through.
func StartsWithPath(head []byte, size int64) bool {
	const longestMountPoint = 1024
	c := NewCursor(head)
	n := int64(c.I32())
	if n < 0 {
		n *= -2
	}
	return !c.Failed() && n <= longestMountPoint && n+4 <= size
}
