package wwise

import (
	"errors"
	"io"
)

// CodebooksName is the usual name of the table of codebooks.
const CodebooksName = "packed_codebooks_aoTuV_603.bin"

// maxCodebooksSize bounds the table, which has 74,387 bytes.
const maxCodebooksSize = 1 << 20

var errNotCodebooks = errors.New("it is not a table of Wwise's Vorbis codebooks; the right one is " + CodebooksName + " from the ww2ogg project")

// Codebooks is the table that Wwise Vorbis refers to, in standard form.
type Codebooks struct{ books []codebook }

type codebook struct {
	bits                bitWriter
	dimensions, entries int
	// hasValues is set if entries stand for vectors, as a residue's must.
	hasValues bool
}

// ReadCodebooks reads the table from the start of a file.
func ReadCodebooks(file io.ReaderAt) (*Codebooks, error) {
	data, err := io.ReadAll(io.NewSectionReader(file, 0, maxCodebooksSize+1))
	if err != nil {
		return nil, err
	}
	return parseCodebooks(data)
}

// parseCodebooks reads codebooks and then their offsets, of which the last is that of the offsets.
func parseCodebooks(data []byte) (*Codebooks, error) {
	const maxBooks = 1 << idBits
	if len(data) < 8 || len(data) > maxCodebooksSize {
		return nil, errNotCodebooks
	}
	offsets := data[min(int64(le.Uint32(data[len(data)-4:])), int64(len(data))):]
	if len(offsets) < 8 || len(offsets)%4 != 0 || len(offsets)/4-1 > maxBooks {
		return nil, errNotCodebooks
	}
	table := &Codebooks{}
	for ; len(offsets) > 4; offsets = offsets[4:] {
		start, end := le.Uint32(offsets), le.Uint32(offsets[4:])
		if start > end || end > uint32(len(data)) {
			return nil, errNotCodebooks
		}
		book, valid := transcribeCodebook(data[start:end])
		if !valid {
			return nil, errNotCodebooks
		}
		table.books = append(table.books, book)
	}
	return table, nil
}

func transcribeCodebook(packed []byte) (codebook, bool) {
	const syncPattern = 0x564342
	t := &transcriber{source: packed}
	t.write(syncPattern, 24)
	var book codebook
	book.dimensions = t.widen(4, 16)
	book.entries = t.widen(14, 24)
	if book.dimensions == 0 || !t.codeLengths(book.entries) {
		return book, false
	}
	book.hasValues = t.widen(1, 4) == 1
	if book.hasValues {
		t.copy(32) // minimum
		t.copy(32) // step
		width := t.copyCount(4)
		t.copy(1) // cumulative
		for values := 1; powerFits(values, book.dimensions, book.entries); values++ {
			t.copy(width)
		}
	}
	book.bits = t.bitWriter
	return book, t.position/8+1 == len(packed)
}

// codeLengths reports whether they are of exactly so many entries.
func (t *transcriber) codeLengths(entries int) bool {
	if isOrdered := t.copyFlag(); isOrdered {
		t.copy(5) // the first length
		for entries > 0 && !t.overran() {
			entries -= t.copy(ilog(entries))
		}
		return entries == 0
	}
	width := t.read(3)
	isSparse := t.copyFlag()
	for range entries {
		if !isSparse || t.copyFlag() {
			t.widen(width, 5)
		}
	}
	return width >= 1 && width <= 5
}

// powerFits reports whether base to the exponent is at most limit.
func powerFits(base, exponent, limit int) bool {
	for range exponent {
		limit /= base
	}
	return limit >= 1
}
