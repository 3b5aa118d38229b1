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
				word, position = table.take(&round[i], word, position)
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

// round decodes the next round into its place in the output. It takes a stream at
// a time and leaves it to the CPU to overlap them, as the compiler would spill the
// registers of three.
func (t *triple) round(table *huffmanTable, index int) {
	at := index * huffmanRound
	out := (*[huffmanRound]byte)(t.out[at : at+huffmanRound : at+huffmanRound])
	data := t.data

	position := t.positions[0]
	word := le.Uint64(wordAt(data, position/8)) >> (position % 8)
	word, position = table.take(&out[0], word, position)
	word, position = table.take(&out[3], word, position)
	word, position = table.take(&out[6], word, position)
	word, position = table.take(&out[9], word, position)
	_, t.positions[0] = table.take(&out[12], word, position)

	position = t.positions[1]
	word = be.Uint64(wordAt(data, uint(len(data))-8-position/8)) >> (position % 8)
	word, position = table.take(&out[1], word, position)
	word, position = table.take(&out[4], word, position)
	word, position = table.take(&out[7], word, position)
	word, position = table.take(&out[10], word, position)
	_, t.positions[1] = table.take(&out[13], word, position)

	position = t.positions[2]
	word = le.Uint64(wordAt(data, position/8)) >> (position % 8)
	word, position = table.take(&out[2], word, position)
	word, position = table.take(&out[5], word, position)
	word, position = table.take(&out[8], word, position)
	word, position = table.take(&out[11], word, position)
	_, t.positions[2] = table.take(&out[14], word, position)
}

func wordAt(b []byte, at uint) []byte { return b[at : at+8 : at+8] }

// take decodes one symbol from word, and returns the bits that are left and their position.
func (table *huffmanTable) take(symbol *byte, word uint64, position uint) (uint64, uint) {
	slot := word % huffmanSlots
	length := uint(table.lengths[slot])
	*symbol = table.symbols[slot]
	return word >> (length & 63), position + length
}

// loadLowFirst returns the eight bytes of a stream from the one that holds the
// given bit, the first in the low byte, and zeros for those outside the region.
func loadLowFirst(region []byte, position uint, backward bool) uint64 {
	return bits.ReverseBytes64(bitstream.Load(region, position/8, backward))
}
