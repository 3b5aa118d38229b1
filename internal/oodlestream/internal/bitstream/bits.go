package bitstream

import (
	"encoding/binary"
	"math/bits"
)

// MaxUnary is what Unary returns for a number too long to be valid anywhere.
const MaxUnary = 56

// Reader reads a high-first bit stream. Past the end of its region it yields
// zeros, so callers check Occupied once instead of checking every field.
type Reader struct {
	Region   []byte
	Position uint // in bits
	Backward bool
}

// Peek returns at least the next 57 bits, the first in the top bit.
func (r *Reader) Peek() uint64 {
	return Load(r.Region, r.Position/8, r.Backward) << (r.Position % 8)
}

// Load returns the eight bytes that a stream reaches after skip others, the
// first in the top byte, and zeros for those outside the region.
func Load(region []byte, skip uint, backward bool) uint64 {
	size := uint(len(region))
	switch {
	case skip >= size:
		return 0
	case size < 8:
		var word uint64
		for i := skip; i < size; i++ {
			at := i
			if backward {
				at = size - 1 - i
			}
			word |= uint64(region[at]) << (56 - 8*(i-skip))
		}
		return word
	}
	at := min(skip, size-8)
	if backward {
		return binary.LittleEndian.Uint64(region[size-8-at:]) << (8 * (skip - at) & 63)
	}
	return binary.BigEndian.Uint64(region[at:]) << (8 * (skip - at) & 63)
}

// Bits reads a field of up to 30 bits.
func (r *Reader) Bits(n int) int {
	word := r.Peek()
	r.Position += uint(n)
	return int(Top(word, uint(n)))
}

// Top returns the top n bits of word, for n from 0 to 63.
func Top(word uint64, n uint) uint64 {
	return word >> 1 >> (^n & 63)
}

// Unary reads a count of zeros and the one that ends it.
func (r *Reader) Unary() int {
	n := min(bits.LeadingZeros64(r.Peek()), MaxUnary)
	r.Position += uint(n) + 1
	return n
}

// Occupied returns the number of bytes that the bits read so far lie in.
func (r *Reader) Occupied() int {
	return int((r.Position + 7) / 8)
}

// Pair is a forward stream and a backward stream that share a region. Items
// alternate between them, so item i is in element i&1.
type Pair [2]Reader

// NewPair starts at both ends of region.
func NewPair(region []byte) Pair {
	return Pair{{Region: region}, {Region: region, Backward: true}}
}

// Met reports whether the streams have used up the region without sharing a byte.
func (p *Pair) Met() bool {
	return p[0].Occupied()+p[1].Occupied() == len(p[0].Region)
}

// Inside reports whether neither stream has left the region.
func (p *Pair) Inside() bool {
	return max(p[0].Occupied(), p[1].Occupied()) <= len(p[0].Region)
}
