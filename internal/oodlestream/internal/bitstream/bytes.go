// Package bitstream reads the byte-aligned fields and the high-first bit
// streams of the Oodle format.
package bitstream

import "errors"

var (
	// ErrTruncated reports a field that passes the end of what contains it.
	ErrTruncated = errors.New("data cut short")
	// ErrLeftOver reports data that nothing used.
	ErrLeftOver = errors.New("data left over")
)

// Bytes is input that is consumed from the front.
type Bytes []byte

// Take consumes n bytes. The result keeps the capacity behind it, which tells
// fast loops how far they may read ahead.
func (b *Bytes) Take(n int) (taken Bytes, ok bool) {
	if uint(n) > uint(len(*b)) {
		return nil, false
	}
	taken, *b = (*b)[:n], (*b)[n:]
	return taken, true
}

// BigEndian consumes an integer of up to three bytes.
func (b *Bytes) BigEndian(size int) (value int, ok bool) {
	field, ok := b.Take(size)
	for _, c := range field {
		value = value<<8 | int(c)
	}
	return value, ok
}

// LittleEndian consumes an integer of up to three bytes.
func (b *Bytes) LittleEndian(size int) (value int, ok bool) {
	field, ok := b.Take(size)
	for i, c := range field {
		value |= int(c) << (8 * i & 31)
	}
	return value, ok
}

// HighBitNext reports whether there is a next byte and it has bit 7 set, which
// is how the format chooses between layouts.
func (b Bytes) HighBitNext() bool {
	return len(b) > 0 && b[0] >= 0x80
}
