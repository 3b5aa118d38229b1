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

// huffmanTable maps the next 11 bits of a stream to a symbol and its code length.
type huffmanTable struct {
	lengths, symbols [huffmanSlots]byte
}

// huffmanCode reads the description of a code and builds its table.
type huffmanCode struct {
	table    huffmanTable
	alphabet alphabet
	// byLength lists the symbols of each code length, counts[length] of them.
	counts   [16]uint32
	byLength [16][256]byte
}

// add records the next symbol, of at most 256.
func (h *huffmanCode) add(symbol byte, length int) bool {
	n := h.counts[length&15]
	h.byLength[length&15][byte(n)] = symbol
	h.counts[length&15] = n + 1
	return uint(length-1) < maxCodeLength
}

func (h *huffmanCode) readList(r *bitstream.Reader, count int) bool {
	width := r.Bits(3)
	if width > 4 {
		return false
	}
	var seen [256]bool
	for range count {
		symbol := byte(r.Bits(8))
		if seen[symbol] || !h.add(symbol, r.Bits(width)+1) {
			return false
		}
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
			// A quotient too long for one peek gives a length that add refuses.
			word := r.Peek()
			quotient := uint(bits.LeadingZeros64(word))
			r.Position += quotient + 1 + rice
			folded := int(quotient<<rice) + int(bitstream.Top(word<<(quotient&63)<<1, rice))
			length := (estimate+2)>>2 + unfold(folded)
			estimate = length + (3*estimate+2)>>2
			if !h.add(byte(value), length) {
				return false
			}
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
		if !h.add(a.symbols[i], estimate>>2+1+change) {
			return false
		}
		estimate += change
	}
	return true
}

// reversedCodes maps an 11-bit value to its mirror image.
var reversedCodes = func() (table [huffmanSlots]uint16) {
	for i := range table {
		table[i] = bits.Reverse16(uint16(i)) >> (16 - maxCodeLength)
	}
	return table
}()

// build fills the table and reports whether the code is complete. Only then is
// every entry valid, which the decoding loops rely on.
func (h *huffmanCode) build() bool {
	// Each codeword is placed once, in a table as wide as the codeword, and the
	// table is doubled on the way to the next length.
	code := uint(0)
	for length := uint(1); length <= maxCodeLength; length++ {
		if code > 0 {
			double(&h.table.lengths, 1<<(length-1))
			double(&h.table.symbols, 1<<(length-1))
		}
		code = h.table.place(h.byLength[length][:h.counts[length]], length, code)
	}
	return code == huffmanSlots
}

// double copies the first entries of a column behind themselves. It may spoil more.
func double(column *[huffmanSlots]byte, entries uint) {
	const vector = 16
	if entries <= vector {
		*(*[vector]byte)(column[entries:]) = [vector]byte(column[:])
		return
	}
	copy(column[entries:], column[:entries])
}

// place gives symbols of one length the codewords from code on, and returns the
// next. A codeword is padded with zeros to 11 bits.
func (table *huffmanTable) place(symbols []byte, length, code uint) uint {
	step := uint(huffmanSlots) >> length
	for _, symbol := range symbols {
		slot := reversedCodes[code%huffmanSlots] % huffmanSlots
		table.lengths[slot] = byte(length)
		table.symbols[slot] = symbol
		code += step
	}
	return code
}
