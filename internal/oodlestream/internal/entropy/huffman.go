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
	startBoth(&triples, table)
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
	for rounds := t.safeRounds(); rounds > 0; rounds = t.safeRounds() {
		for i := range rounds {
			t.round(table, i)
		}
		t.skip(rounds)
	}
	// What is left is less than a round, or near an end of the data.
	for out := t.out; len(out) > 0; {
		round := out[:min(len(out), huffmanRound)]
		for stream, position := range &t.positions {
			word := loadLowFirst(t.data, position, stream == 1) >> (position % 8)
			for i := stream; i < len(round); i += 3 {
				round[i] = table.symbols[word%huffmanSlots]
				length := uint(table.lengths[word%huffmanSlots])
				word >>= length & 63
				position += length
			}
			t.positions[stream] = position
		}
		out = out[len(round):]
	}
	occupied := func(stream int) uint { return (t.positions[stream] + 7) / 8 }
	return occupied(0) == t.split && occupied(1)+occupied(2) == uint(len(t.data))
}

// startBoth advances two triples together, which hides the latency of their lookups.
func startBoth(t *[2]triple, table *huffmanTable) {
	for {
		rounds := min(t[0].safeRounds(), t[1].safeRounds())
		if rounds == 0 {
			return
		}
		for i := bothRoundsFast(t, table, rounds); i < rounds; i++ {
			t[0].round(table, i)
			t[1].round(table, i)
		}
		t[0].skip(rounds)
		t[1].skip(rounds)
	}
}

// safeRounds returns a number of rounds that stay within the output and the data.
// A round loads eight bytes from each stream, and moves it on by at most seven.
// In assembly it stores one byte more than it decodes.
func (t *triple) safeRounds() int {
	left := len(t.data) - int(max(t.positions[0], t.positions[1], t.positions[2])/8)
	return max(0, min((len(t.out)-1)/huffmanRound, (left-1)/7))
}

// skip drops the output of rounds that have been decoded.
func (t *triple) skip(rounds int) {
	t.out = t.out[rounds*huffmanRound:]
}

// round decodes the next round into its place in the output. It is written out in
// full, as the compiler spills registers when it inlines a function for one symbol.
func (t *triple) round(table *huffmanTable, index int) {
	at := index * huffmanRound
	out := (*[huffmanRound]byte)(t.out[at : at+huffmanRound : at+huffmanRound])
	p0, p1, p2 := t.positions[0], t.positions[1], t.positions[2]
	w0 := le.Uint64(wordAt(t.data, p0/8)) >> (p0 % 8)
	w1 := be.Uint64(wordAt(t.data, uint(len(t.data))-8-p1/8)) >> (p1 % 8)
	w2 := le.Uint64(wordAt(t.data, p2/8)) >> (p2 % 8)
	var n uint
	out[0], n = table.symbols[w0%huffmanSlots], uint(table.lengths[w0%huffmanSlots])
	w0, p0 = w0>>(n&63), p0+n
	out[1], n = table.symbols[w1%huffmanSlots], uint(table.lengths[w1%huffmanSlots])
	w1, p1 = w1>>(n&63), p1+n
	out[2], n = table.symbols[w2%huffmanSlots], uint(table.lengths[w2%huffmanSlots])
	w2, p2 = w2>>(n&63), p2+n
	out[3], n = table.symbols[w0%huffmanSlots], uint(table.lengths[w0%huffmanSlots])
	w0, p0 = w0>>(n&63), p0+n
	out[4], n = table.symbols[w1%huffmanSlots], uint(table.lengths[w1%huffmanSlots])
	w1, p1 = w1>>(n&63), p1+n
	out[5], n = table.symbols[w2%huffmanSlots], uint(table.lengths[w2%huffmanSlots])
	w2, p2 = w2>>(n&63), p2+n
	out[6], n = table.symbols[w0%huffmanSlots], uint(table.lengths[w0%huffmanSlots])
	w0, p0 = w0>>(n&63), p0+n
	out[7], n = table.symbols[w1%huffmanSlots], uint(table.lengths[w1%huffmanSlots])
	w1, p1 = w1>>(n&63), p1+n
	out[8], n = table.symbols[w2%huffmanSlots], uint(table.lengths[w2%huffmanSlots])
	w2, p2 = w2>>(n&63), p2+n
	out[9], n = table.symbols[w0%huffmanSlots], uint(table.lengths[w0%huffmanSlots])
	w0, p0 = w0>>(n&63), p0+n
	out[10], n = table.symbols[w1%huffmanSlots], uint(table.lengths[w1%huffmanSlots])
	w1, p1 = w1>>(n&63), p1+n
	out[11], n = table.symbols[w2%huffmanSlots], uint(table.lengths[w2%huffmanSlots])
	w2, p2 = w2>>(n&63), p2+n
	out[12], n = table.symbols[w0%huffmanSlots], uint(table.lengths[w0%huffmanSlots])
	p0 += n
	out[13], n = table.symbols[w1%huffmanSlots], uint(table.lengths[w1%huffmanSlots])
	p1 += n
	out[14], n = table.symbols[w2%huffmanSlots], uint(table.lengths[w2%huffmanSlots])
	p2 += n
	t.positions[0], t.positions[1], t.positions[2] = p0, p1, p2
}

func wordAt(b []byte, at uint) []byte { return b[at : at+8 : at+8] }

// loadLowFirst returns the eight bytes of a stream from the one that holds the
// given bit, the first in the low byte, and zeros for those outside the region.
func loadLowFirst(region []byte, position uint, backward bool) uint64 {
	return bits.ReverseBytes64(bitstream.Load(region, position/8, backward))
}
