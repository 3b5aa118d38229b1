package pack

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

const outputBuffer = 1 << 20

// An output is a buffered file that can have holes. It keeps its first error.
type output struct {
	file    *os.File
	start   int64 // of pending
	pending []byte
	err     error
}

// create makes the file's folder too.
func create(path string) *output {
	o := &output{err: os.MkdirAll(filepath.Dir(path), 0o755)}
	if o.err == nil {
		o.file, o.err = os.Create(path)
	}
	return o
}

func (o *output) position() int64 { return o.start + int64(len(o.pending)) }

func (o *output) write(p []byte) {
	if o.pending = append(o.pending, p...); len(o.pending) >= outputBuffer {
		o.flush()
	}
}

func (o *output) skip(n int64) {
	if n > 0 {
		o.flush()
		o.start += n
	}
}

// patch replaces what one earlier write wrote.
func (o *output) patch(p []byte, off int64) {
	if off >= o.start {
		copy(o.pending[off-o.start:], p)
	} else if o.err == nil {
		_, o.err = o.file.WriteAt(p, off)
	}
}

func (o *output) flush() {
	if o.err == nil && len(o.pending) > 0 {
		_, o.err = o.file.WriteAt(o.pending, o.start)
	}
	o.start, o.pending = o.position(), o.pending[:0]
}

func (o *output) close() error {
	if o.flush(); o.file == nil {
		return o.err
	}
	return cmp.Or(o.err, o.file.Truncate(o.start), o.file.Close())
}

// A record is little-endian fields under construction.
type record []byte

func (r *record) bytes(p []byte) { *r = append(*r, p...) }
func (r *record) zeros(n int)    { *r = append(*r, make([]byte, n)...) }
func (r *record) u8(v int)       { *r = append(*r, byte(v)) }
func (r *record) u32(v int)      { *r = binary.LittleEndian.AppendUint32(*r, uint32(v)) }
func (r *record) u64(v int64)    { *r = binary.LittleEndian.AppendUint64(*r, uint64(v)) }

func (r *record) padded(name string, width int) {
	*r = append(*r, name[:min(len(name), width)]...)
	r.zeros(max(width-len(name), 0))
}

func (r *record) utf16(s string) (units int) {
	for _, unit := range utf16.Encode([]rune(s)) {
		*r = binary.LittleEndian.AppendUint16(*r, unit)
		units++
	}
	return units
}

// text writes a string as the engine does: ASCII in bytes, all else in UTF-16.
// Invalid UTF-8 is kept as it is, which is how to write Latin-1.
func (r *record) text(s string) {
	switch {
	case s == "":
		r.u32(0)
	case utf8.RuneCountInString(s) == len(s) || !utf8.ValidString(s):
		r.u32(len(s) + 1)
		*r = append(append(*r, s...), 0)
	default:
		var wide record
		r.u32(-wide.utf16(s + "\x00"))
		r.bytes(wide)
	}
}

// encodeGUID takes 32 hex digits, or none for the zero GUID.
func encodeGUID(text string) ([]byte, error) {
	guid, err := hex.DecodeString(fmt.Sprintf("%032s", text))
	if err != nil || len(guid) != 16 {
		return nil, fmt.Errorf("%q is not a GUID", text)
	}
	for word := range slices.Chunk(guid, 4) {
		slices.Reverse(word)
	}
	return guid, nil
}
