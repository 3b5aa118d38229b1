package facts

import (
	"encoding/binary"
	"math/bits"
)

// A Hash is a quick digest that is the same in every run. It starts at zero.
type Hash uint64

// Number adds a number.
func (h Hash) Number(n uint64) Hash {
	const multiplier = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(uint64(h)^n^multiplier, multiplier)
	return Hash(high ^ low)
}

// Text adds a string.
func (h Hash) Text(text string) Hash {
	h = h.Number(uint64(len(text)))
	for len(text) > 0 {
		var word [8]byte
		text = text[copy(word[:], text):]
		h = h.Number(binary.LittleEndian.Uint64(word[:]))
	}
	return h
}

// Tag makes a word of a value and of 24 bits of the hash, which stand for what the
// value depends on. The word is never 0.
func (h Hash) Tag(value uint8) uint32 { return max(uint32(h>>40), 1)<<8 | uint32(value) }

// Untag returns a word's value, and whether Tag made it with this hash.
func (h Hash) Untag(word uint32) (value uint8, matches bool) {
	return uint8(word), h.Tag(uint8(word)) == word
}
