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
	h.counts = [16]uint16{}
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
	return triples[0].finish(table) && triples[1].finish(table)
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

func (t *triple) init(out []byte, data bitstream.Bytes) bool {
	split, ok := data.LittleEndian(2)
	*t = triple{out: out, data: data, positions: [3]uint{2: 8 * uint(split)}, split: uint(split)}
	return ok && split <= len(data)
}

// finish decodes the remaining symbols and reports whether each stream then
// occupies exactly its share.
func (t *triple) finish(table *huffmanTable) bool {
	t.startFast(table)
	out, data := t.out, t.data
	p0, p1, p2 := t.positions[0], t.positions[1], t.positions[2]
	for len(out) > 0 {
		var w0, w1, w2 uint64
		if size := uint(len(data)); max(p0, p1, p2)/8+8 <= size {
			w0, w1, w2 = le.Uint64(data[p0/8:]), be.Uint64(data[size-8-p1/8:]), le.Uint64(data[p2/8:])
		} else {
			w0, w1, w2 = loadLowFirst(data, p0, false), loadLowFirst(data, p1, true), loadLowFirst(data, p2, false)
		}
		w0, w1, w2 = w0>>(p0%8), w1>>(p1%8), w2>>(p2%8)
		if len(out) < huffmanRound {
			for i := range out {
				entry := table[w0%huffmanSlots]
				out[i] = byte(entry >> 8)
				w0, w1, w2 = w1, w2, w0>>(entry&63)
				p0, p1, p2 = p1, p2, p0+uint(entry&63)
			}
			for range len(out) % 3 {
				p0, p1, p2 = p2, p0, p1
			}
			break
		}
		symbols := (*[huffmanRound]byte)(out)
		for i := 0; i < huffmanRound-2; i += 3 {
			e0, e1, e2 := table[w0%huffmanSlots], table[w1%huffmanSlots], table[w2%huffmanSlots]
			w0, w1, w2 = w0>>(e0&63), w1>>(e1&63), w2>>(e2&63)
			p0, p1, p2 = p0+uint(byte(e0)), p1+uint(byte(e1)), p2+uint(byte(e2))
			symbols[i], symbols[i+1], symbols[i+2] = byte(e0>>8), byte(e1>>8), byte(e2>>8)
		}
		out = out[huffmanRound:]
	}
	return (p0+7)/8 == t.split && (p1+7)/8+(p2+7)/8 == uint(len(data))
}

// loadLowFirst returns the eight bytes of a stream from the one that holds the
// given bit, the first in the low byte, and zeros for those outside the region.
func loadLowFirst(region []byte, position uint, backward bool) uint64 {
	return bits.ReverseBytes64(bitstream.Load(region, position/8, backward))
}
