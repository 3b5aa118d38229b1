package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/wire"
)

// A Cursor is a wire.Cursor that also reads the paths and GUIDs of an index.
type Cursor struct {
	wire.Cursor
	text []byte // the last string that had to be converted
}

// NewCursor returns a cursor at the start of data.
func NewCursor(data []byte) Cursor { return Cursor{Cursor: wire.NewCursor(data)} }

// Items returns the bytes of count items of one size, or nil on failure.
func (c *Cursor) Items(count int64, size int) []byte {
	return c.Bytes(int(min(count*int64(size), int64(c.Len())+1)))
}

// Text reads a string as UTF-8, less its terminator if it has one. The result
// is valid until the next call.
func (c *Cursor) Text() []byte {
	raw, wide := c.StoredString()
	if len(raw) > 2*fault.MaxPathLength+2 {
		c.Fail(wire.ErrCount)
		return nil
	}
	return DecodeText(&c.text, raw, wide)
}

// DecodeText converts a stored string to UTF-8, using scratch only if it must. The
// byte form is UTF-8 from mod tools, and otherwise Latin-1.
func DecodeText(scratch *[]byte, raw []byte, wide bool) []byte {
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
				r = pair
				raw = raw[2:]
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

// startsWithPath reports whether head, the first 16 bytes of an index of the
// given size, can be the start of a mount point. It lets about one wrong key
// in two million through.
func startsWithPath(head []byte, size int64) bool {
	const longestMountPoint = 1024
	c := NewCursor(head)
	n := int64(c.I32())
	if n < 0 {
		n *= -2
	}
	return c.Err() == nil && n <= longestMountPoint && n+4 <= size
}
