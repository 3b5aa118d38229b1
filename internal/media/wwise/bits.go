package wwise

import "math/bits"

// A bitWriter collects fields of up to 32 bits, lowest bit first, as Vorbis stores them.
type bitWriter struct {
	data []byte
	// pending has the count bits that are not yet in data.
	pending uint64
	count   int
}

func (w *bitWriter) write(value, width int) {
	w.pending |= uint64(uint32(value)) << w.count
	w.count += width
	if w.count >= 32 {
		w.data = le.AppendUint32(w.data, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
}

func (w *bitWriter) writeBytes(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		w.write(int(le.Uint32(data)), 32)
	}
	for _, b := range data {
		w.write(int(b), 8)
	}
}

func (w *bitWriter) writeAll(other *bitWriter) {
	w.writeBytes(other.data)
	w.write(int(other.pending), other.count)
}

// bytes returns all that was written, with zeros up to a whole byte.
func (w *bitWriter) bytes() []byte {
	return le.AppendUint32(w.data, uint32(w.pending))[:len(w.data)+(w.count+7)/8]
}

// A transcriber reads Wwise's fields and writes the standard ones. Past the end
// it reads zeros, so its user checks once.
type transcriber struct {
	bitWriter
	source []byte
	// position counts the bits read.
	position int
}

func (t *transcriber) overran() bool { return t.position > 8*len(t.source) }

func (t *transcriber) read(width int) int {
	var word [8]byte
	copy(word[:], t.source[min(t.position/8, len(t.source)):])
	value := le.Uint64(word[:]) >> (t.position % 8) & (1<<width - 1)
	t.position += width
	return int(value)
}

// widen copies a field that Vorbis stores in more bits, and returns its value.
func (t *transcriber) widen(from, to int) int {
	value := t.read(from)
	t.write(value, to)
	return value
}

func (t *transcriber) copy(width int) int { return t.widen(width, width) }

// copyCount copies a number that is stored less one.
func (t *transcriber) copyCount(width int) int { return t.copy(width) + 1 }

func (t *transcriber) copyFlag() bool { return t.copy(1) == 1 }

// ilog is the Vorbis specification's name for the number of bits in a value.
func ilog(value int) int { return bits.Len(uint(value)) }
