package entropy

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

var (
	le = binary.LittleEndian
	be = binary.BigEndian

	errHuffmanData = errors.New("bad Huffman data")
)

// The forms of a code's description.
const (
	formList = iota
	formRuns
	formSplit
)

// decode decodes a Huffman array of one triple of streams, or of two.
func (h *huffmanCode) decode(out []byte, payload bitstream.Bytes, twoTriples bool, wanted int) error {
	r := bitstream.Reader{Region: payload}
	h.alphabet.size = 0
	ok := false
	switch r.Bits(2) {
	case formList:
		count := r.Bits(8)
		if count == 1 {
			Fill(out, byte(r.Bits(8)))
			if r.Occupied() != len(payload) {
				return errHuffmanData
			}
			return nil
		}
		ok = h.readList(&r, count)
	case formRuns:
		ok = h.readRuns(&r)
	case formSplit:
		ok = h.readSplit(&r)
	}
	if !ok || r.Occupied() > len(payload) || !h.build() {
		return errHuffmanCode
	}
	if !h.table.decode(out, payload[r.Occupied():], twoTriples, wanted) {
		return errHuffmanData
	}
	return nil
}

// decode reports whether the streams in data are valid, as far as they were read.
func (table *huffmanTable) decode(out []byte, data bitstream.Bytes, twoTriples bool, wanted int) bool {
	var triples [2]triple
	first, half := data, len(out)
	if twoTriples {
		size, _ := data.LittleEndian(3)
		first, _ = data.Take(size)
		half = (len(out) + 1) / 2
	}
	switch {
	case !triples[0].init(out[:min(half, wanted)], first):
		return false
	case wanted < half:
		triples[0].finish(table)
		return true
	case !twoTriples:
		return triples[0].finish(table)
	case !triples[1].init(out[half:], data):
		return false
	}
	startBothFast(&triples, table)
	// Both are finished whatever comes of the first, so the twins can be compared on invalid data too.
	firstValid, secondValid := triples[0].finish(table), triples[1].finish(table)
	return firstValid && secondValid
}

// huffmanRound is the symbols in a round: five, at most 55 bits, from one load of each stream.
const huffmanRound = 15

// triple is three low-first streams that take turns to supply a symbol. Streams
// 0 and 2 run forward, one after the other, and stream 1 backward from the end.
type triple struct {
	out  []byte // what is still to be decoded
	data []byte
	// positions counts bits from the start of data, or for stream 1 from its end.
	positions [3]uint
	split     uint // where stream 2 starts
}

// init starts a zero triple, and reports whether data has room for its streams.
func (t *triple) init(out []byte, data bitstream.Bytes) bool {
	split, ok := data.LittleEndian(2)
	t.out = out
	t.data = data
	t.split = uint(split)
	t.positions[2] = 8 * t.split
	return ok && split <= len(data)
}

// finish decodes the remaining symbols and reports whether each stream then
// occupies exactly its share.
func (t *triple) finish(table *huffmanTable) bool {
	t.startFast(table)
	t.wholeRounds(table)
	// What is left is less than a round, or near an end of the data.
	for out := t.out; len(out) > 0; {
		round := out[:min(len(out), huffmanRound)]
		for stream, position := range &t.positions {
			word := loadLowFirst(t.data, position, stream == 1) >> (position % 8)
			for i := stream; i < len(round); i += 3 {
				position += uint(table.lengths[word%huffmanSlots])
				word = table.take(&round[i], word)
			}
			t.positions[stream] = position
		}
		out = out[len(round):]
	}
	occupied := func(stream int) uint { return (t.positions[stream] + 7) / 8 }
	return occupied(0) == t.split && occupied(1)+occupied(2) == uint(len(t.data))
}

// wholeRounds decodes for as long as every load lies within the data. A word is
// loaded with its top bit set, so its leading zeros count the bits shifted out.
func (t *triple) wholeRounds(table *huffmanTable) {
	const marker = 1 << 63
	out, data := t.out, t.data
	p0, p1, p2 := t.positions[0], t.positions[1], t.positions[2]
	for len(out) >= huffmanRound && max(p0, p1, p2)/8+8 <= uint(len(data)) {
		w0 := (le.Uint64(data[p0/8:]) | marker) >> (p0 % 8)
		w1 := (be.Uint64(data[uint(len(data))-8-p1/8:]) | marker) >> (p1 % 8)
		w2 := (le.Uint64(data[p2/8:]) | marker) >> (p2 % 8)
		o := (*[huffmanRound]byte)(out)
		w0, w1, w2 = table.take(&o[0], w0), table.take(&o[1], w1), table.take(&o[2], w2)
		w0, w1, w2 = table.take(&o[3], w0), table.take(&o[4], w1), table.take(&o[5], w2)
		w0, w1, w2 = table.take(&o[6], w0), table.take(&o[7], w1), table.take(&o[8], w2)
		w0, w1, w2 = table.take(&o[9], w0), table.take(&o[10], w1), table.take(&o[11], w2)
		w0, w1, w2 = table.take(&o[12], w0), table.take(&o[13], w1), table.take(&o[14], w2)
		p0 = p0&^7 + uint(bits.LeadingZeros64(w0))
		p1 = p1&^7 + uint(bits.LeadingZeros64(w1))
		p2 = p2&^7 + uint(bits.LeadingZeros64(w2))
		out = out[huffmanRound:]
	}
	t.out = out
	t.positions[0], t.positions[1], t.positions[2] = p0, p1, p2
}

// take decodes one symbol from word, and returns the bits that are left.
func (table *huffmanTable) take(symbol *byte, word uint64) uint64 {
	slot := word % huffmanSlots
	word >>= table.lengths[slot] & 63
	*symbol = table.symbols[slot]
	return word
}

// loadLowFirst returns the eight bytes of a stream from the one that holds the
// given bit, the first in the low byte, and zeros for those outside the region.
func loadLowFirst(region []byte, position uint, backward bool) uint64 {
	return bits.ReverseBytes64(bitstream.Load(region, position/8, backward))
}
