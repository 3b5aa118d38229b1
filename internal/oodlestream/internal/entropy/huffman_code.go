package entropy

import (
	"errors"
	"math/bits"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const (
	maxCodeLength = 11
	huffmanSlots  = 1 << maxCodeLength
	// splitEstimate is where the split form's running estimate of the lengths starts.
	splitEstimate = 30
)

var errHuffmanCode = errors.New("bad Huffman code")

// huffmanCode reads the description of a code and builds its table.
type huffmanCode struct {
	table huffmanTable
	// lengths is parallel to alphabet.symbols. It is build that refuses those out of range.
	lengths  [256]byte
	alphabet alphabet
	// byLength is where plain Go sorts the symbols.
	byLength [16][256]byte
}

// lengthByte keeps a length that is out of range so.
func lengthByte(length int) byte {
	return byte(min(uint(length), maxCodeLength+1))
}

// add records the next symbol, of at most 256.
func (h *huffmanCode) add(symbol byte, length int) {
	a := &h.alphabet
	a.symbols[byte(a.size)] = symbol
	h.lengths[byte(a.size)] = lengthByte(length)
	a.size++
}

func (h *huffmanCode) readList(r *bitstream.Reader, count int) bool {
	width := r.Bits(3)
	if width > 4 {
		return false
	}
	var seen [256]bool
	for range count {
		symbol := byte(r.Bits(8))
		if seen[symbol] {
			return false
		}
		h.add(symbol, r.Bits(width)+1)
		seen[symbol] = true
	}
	return true
}

func (h *huffmanCode) readRuns(r *bitstream.Reader) bool {
	rice := uint(r.Bits(2))
	estimate := 32
	for value, present := 0, r.Bits(1) == 1; value < 256; present = !present {
		width := r.Unary() + 1
		if width > 8 {
			return false
		}
		end := value + 1<<width - 1 + r.Bits(width)
		if end > 256 {
			return false
		}
		for ; present && value < end; value++ {
			// A quotient too long for one peek gives a length that build refuses.
			word := r.Peek()
			quotient := uint(bits.LeadingZeros64(word))
			r.Position += quotient + 1 + rice
			folded := int(quotient<<rice) + int(bitstream.Top(word<<(quotient&63)<<1, rice))
			length := (estimate+2)>>2 + unfold(folded)
			estimate = length + (3*estimate+2)>>2
			h.add(byte(value), length)
		}
		value = end
	}
	return true
}

func (h *huffmanCode) readSplit(r *bitstream.Reader) bool {
	rice := uint(r.Bits(2))
	a := &h.alphabet
	if !a.readCounts(r) {
		return false
	}
	remainders := *r
	r.Position += uint(a.size) * rice
	if !a.readShape(r) {
		return false
	}
	if h.addSplitFast(&remainders, rice) {
		return true
	}
	estimate := splitEstimate
	var word uint64
	for i, quotient := range a.unary[:a.size] {
		if i%16 == 0 {
			word = remainders.Peek()
			remainders.Position += 16 * rice
		}
		change := unfold(int(quotient)<<(rice&3) + int(bitstream.Top(word, rice)))
		word <<= rice & 3
		h.lengths[byte(i)] = lengthByte(estimate>>2 + 1 + change)
		estimate += change
	}
	return true
}
