package entropy

import "math/bits"

// huffmanTable maps the next 11 bits of a stream to a symbol and its code length.
type huffmanTable struct {
	lengths, symbols [huffmanSlots]byte
}

// slotsFromEnd gives the slots of the last 256 codewords of 11 bits, the last one
// first. Shifted right, they serve shorter codewords too. A complete code needs no
// others, as each codeword that is still free needs a symbol of its own.
var slotsFromEnd = func() (slots [256]uint16) {
	for i := range slots {
		slots[i] = bits.Reverse16(^uint16(i)) >> (16 - maxCodeLength)
	}
	return slots
}()

// build fills the table and reports whether the code is complete. Only then is
// every entry valid, which the decoding loops rely on.
//
// Each codeword is placed once, in a table as wide as the codeword, and the table
// is doubled on the way to the next length.
func (h *huffmanCode) build() bool {
	if h.buildFast() {
		return true
	}
	var counts [16]int
	for i, length := range h.lengths[:h.alphabet.size] {
		count := counts[length&15]
		h.byLength[length&15][byte(count)] = h.alphabet.symbols[byte(i)]
		counts[length&15] = count + 1
	}
	free, unplaced := 1, h.alphabet.size
	for length := 1; length <= maxCodeLength; length++ {
		free *= 2
		if free > unplaced || counts[length] > free {
			return false
		}
		if unplaced < h.alphabet.size {
			double(&h.table.lengths, 1<<(length-1))
			double(&h.table.symbols, 1<<(length-1))
		}
		h.table.place(h.byLength[length][:counts[length]], length, free)
		free -= counts[length]
		unplaced -= counts[length]
	}
	return free == 0 && unplaced == 0
}

// double copies the first entries of a column behind themselves. It may spoil more.
func double(column *[huffmanSlots]byte, entries int) {
	const vector = 16
	if entries <= vector {
		*(*[vector]byte)(column[entries:]) = [vector]byte(column[:])
		return
	}
	copy(column[entries:], column[:entries])
}

// place gives symbols the first of the free codewords of their length.
func (table *huffmanTable) place(symbols []byte, length, free int) {
	shift := uint(maxCodeLength-length) & 15
	for _, symbol := range symbols {
		free--
		slot := uint(slotsFromEnd[byte(free)]) >> shift % huffmanSlots
		table.lengths[slot] = byte(length)
		table.symbols[slot] = symbol
	}
}
