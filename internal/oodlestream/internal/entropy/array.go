// Package entropy decodes arrays: the self-delimiting, entropy-coded byte
// strings from which all the Oodle codecs are built.
package entropy

import (
	"errors"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

// ChunkSize is the most output that one set of arrays describes.
const ChunkSize = 128 << 10

// Limits for one chunk, which the format itself does not set. Real streams nest
// three deep and decode half a MiB of arrays.
const (
	maxDepth = 8
	maxWork  = 4 << 20
	// MaxScratch bounds the strings that are in use at once.
	MaxScratch = 2 << 20
	// arrayCost is the work charged for an array besides its bytes: a tiny one
	// still has a table to build.
	arrayCost = 256
)

var (
	errArrayHeader = errors.New("bad array header")
	errArraySize   = errors.New("array of the wrong size")
	errTooComplex  = errors.New("arrays past the limits on nesting and work")
)

// The codings of an array, as numbered in its header.
const (
	codingRaw = iota
	codingTANS
	codingHuffman3
	codingRunLength
	codingHuffman6
	codingComposite
)

// Decoder holds the tables and the scratch memory for the arrays of one chunk.
// Nothing in it is ever cleared. The zero value is ready for use.
type Decoder struct {
	huffman huffmanCode // first, which aligns its table
	tans    tansTable

	used, work, depth int
	// scratch grows on need, as most chunks take a small part of the limit.
	scratch []byte
}

// scratchSlack is never handed out, so a fast loop may run a chunk and a vector
// past the end of any scratch string and notice afterwards.
const scratchSlack = ChunkSize + 64

// Reset starts a chunk, and so ends the life of all strings returned before.
func (d *Decoder) Reset() {
	d.used, d.work, d.depth = 0, 0, 0
}

// Scratch returns n bytes of undefined content, with at least ChunkSize bytes
// of spare capacity.
func (d *Decoder) Scratch(n int) ([]byte, error) {
	if n > MaxScratch-d.used {
		return nil, errTooComplex
	}
	d.used += n
	if d.used+scratchSlack > len(d.scratch) { // the strings in use stay in the old one
		d.scratch = make([]byte, min(max(2*d.used, ChunkSize), MaxScratch)+scratchSlack)
	}
	return d.scratch[d.used-n : d.used], nil
}

// array is an array that has been delimited but not decoded.
type array struct {
	coding  int
	size    int
	payload bitstream.Bytes
}

// read consumes an array of at most capacity bytes.
func (a *array) read(src *bitstream.Bytes, capacity int) error {
	const sizeMask = 1<<18 - 1
	if len(*src) < 2 {
		return bitstream.ErrTruncated
	}
	// The header's fields lie at the top of this word.
	word := bitstream.Load(*src, 0, false)
	a.coding = int(word >> 60 & 7)
	var headerSize, stored int
	ok := a.coding <= codingComposite
	switch short := src.HighBitNext(); {
	case a.coding == codingRaw && short:
		headerSize = 2
		stored = int(word >> 48 & 0xFFF)
		a.size = stored
	case a.coding == codingRaw:
		headerSize = 3
		stored = int(word >> 40)
		a.size = stored
		ok = stored <= sizeMask
	case short:
		headerSize = 3
		stored = int(word >> 40 & 0x3FF)
		a.size = stored + 1 + int(word>>50&0x3FF)
	default:
		headerSize = 5
		stored = int(word >> 24 & sizeMask)
		a.size = 1 + int(word>>42&sizeMask)
		ok = ok && stored < a.size
	}
	switch {
	case !ok || headerSize > len(*src):
		return errArrayHeader
	case a.size > capacity:
		return errArraySize
	case headerSize+stored > len(*src):
		return bitstream.ErrTruncated
	}
	a.payload = (*src)[headerSize : headerSize+stored]
	*src = (*src)[headerSize+stored:]
	return nil
}

// Array consumes an array of at most capacity bytes and returns its content,
// which is read-only: it lies in scratch memory or, if raw, in src.
func (d *Decoder) Array(src *bitstream.Bytes, capacity int) ([]byte, error) {
	return d.ArrayPrefix(src, capacity, capacity)
}

// ArrayPrefix is Array, but leaves what follows the first wanted bytes undefined.
func (d *Decoder) ArrayPrefix(src *bitstream.Bytes, capacity, wanted int) ([]byte, error) {
	var a array
	if err := a.read(src, capacity); err != nil || a.coding == codingRaw {
		return a.payload, err
	}
	out, err := d.Scratch(a.size)
	if err != nil {
		return nil, err
	}
	return out, d.decode(out, &a, wanted)
}

// Exactly consumes an array that must fill out.
func (d *Decoder) Exactly(out []byte, src *bitstream.Bytes) error {
	n, err := d.into(out, src, len(out))
	if err == nil && n != len(out) {
		return errArraySize
	}
	return err
}

// into consumes an array, puts it at the front of out and returns its size.
func (d *Decoder) into(out []byte, src *bitstream.Bytes, wanted int) (int, error) {
	var a array
	if err := a.read(src, len(out)); err != nil {
		return 0, err
	}
	return a.size, d.decode(out[:a.size], &a, wanted)
}

// decode fills out, or at least its first wanted bytes.
func (d *Decoder) decode(out []byte, a *array, wanted int) (err error) {
	if wanted <= 0 {
		return nil
	}
	d.work += a.size + arrayCost
	if d.work > maxWork || d.depth == maxDepth {
		return errTooComplex
	}
	d.depth++
	used := d.used
	switch a.coding {
	case codingRaw:
		copy(out, a.payload)
	case codingTANS:
		err = d.tans.decode(out, a.payload)
	case codingHuffman3, codingHuffman6:
		err = d.huffman.decode(out, a.payload, a.coding == codingHuffman6, wanted)
	case codingRunLength:
		err = d.runLength(out, a.payload)
	case codingComposite:
		err = d.composite(out, a.payload, wanted)
	}
	d.used = used
	d.depth--
	return err
}

// Fill sets every byte of out to value.
func Fill(out []byte, value byte) {
	if value == 0 || len(out) == 0 {
		clear(out)
		return
	}
	out[0] = value
	for n := 1; n < len(out); n *= 2 {
		copy(out[n:], out[:n])
	}
}

// unfold maps 0, 1, 2, 3, 4 to 0, -1, 1, -2, 2.
func unfold(v int) int {
	return v>>1 ^ -(v & 1)
}
