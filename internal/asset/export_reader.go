package asset

import "io"

// windowSize is how much an ExportReader reads ahead of a small field.
const windowSize = 4 << 10

// An ExportReader is a Cursor for an export that may be too large to load. It
// reads only around the fields that are asked for. After the first failure every
// read gives zero and Err gives the cause.
type ExportReader struct {
	pkg    *Package
	export int
	data   *io.SectionReader
	pos    int64
	err    error

	window      []byte
	windowStart int64
}

// ReadExport starts at the first byte of an export. Err reports at once if its
// bytes are not all present.
func (p *Package) ReadExport(export int) *ExportReader {
	return &ExportReader{pkg: p, export: export, data: p.ExportData(export), err: p.CheckData(export)}
}

// Err returns the first failure.
func (r *ExportReader) Err() error { return r.err }

// Fail records err unless there is a failure already.
func (r *ExportReader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Size returns the length of the export.
func (r *ExportReader) Size() int64 { return r.data.Size() }

// Pos returns the position in the export.
func (r *ExportReader) Pos() int64 { return r.pos }

// Len returns the number of bytes left, which is 0 after a failure.
func (r *ExportReader) Len() int64 {
	if r.err != nil {
		return 0
	}
	return r.data.Size() - r.pos
}

// SetPos moves to a position in the export.
func (r *ExportReader) SetPos(pos int64) {
	if r.err != nil || pos < 0 || pos > r.data.Size() {
		r.Fail(errShort)
		return
	}
	r.pos = pos
}

// Restart moves to a position and forgets a failure, to try another reading. A
// ReadError stays, since it says nothing of the reading.
func (r *ExportReader) Restart(pos int64) {
	if r.err != nil && !IsReadError(r.err) {
		r.err = r.pkg.CheckData(r.export)
	}
	r.SetPos(pos)
}

// Skip steps over n bytes without reading them.
func (r *ExportReader) Skip(n int64) {
	if n < 0 || n > r.Len() {
		r.Fail(errShort)
		return
	}
	r.pos += n
}

// Section steps over n bytes and returns a reader of them, which is empty on failure.
func (r *ExportReader) Section(n int64) *io.SectionReader {
	start := r.pos
	r.Skip(n)
	return io.NewSectionReader(r.data, start, r.pos-start)
}

// Peek returns the next n bytes, or all that are left if those are fewer. They
// are valid until the next read.
func (r *ExportReader) Peek(n int) []byte {
	wanted := min(int64(n), r.Len())
	if wanted <= 0 {
		return nil
	}
	if r.pos < r.windowStart || r.pos+wanted > r.windowStart+int64(len(r.window)) {
		r.moveWindow(min(max(wanted, windowSize), r.Len()))
	}
	if r.err != nil {
		return nil
	}
	return r.window[r.pos-r.windowStart:][:wanted:wanted]
}

func (r *ExportReader) moveWindow(size int64) {
	if int64(cap(r.window)) < size {
		r.window = make([]byte, size)
	}
	r.window = r.window[:size]
	r.windowStart = r.pos
	if err := ReadFull(r.data, r.window, r.pos); err != nil {
		r.window = r.window[:0]
		r.Fail(err)
	}
}

// Bytes consumes n bytes and returns them, or nil on failure. They are valid
// until the next read.
func (r *ExportReader) Bytes(n int) []byte {
	if n < 0 || int64(n) > r.Len() {
		r.Fail(errShort)
		return nil
	}
	taken := r.Peek(n)
	r.pos += int64(len(taken))
	return taken
}

// readField reads one field of at most size bytes with a Cursor.
func readField[Field any](r *ExportReader, size int, read func(*Cursor) Field) Field {
	c := NewCursor(r.Peek(size), r.pkg.Names)
	field := read(&c)
	r.pos += int64(c.Pos())
	r.Fail(c.Err())
	return field
}

// U8 reads a byte.
func (r *ExportReader) U8() uint8 {
	if b := r.Bytes(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// U16 reads an unsigned 16-bit integer.
func (r *ExportReader) U16() uint16 {
	if b := r.Bytes(2); len(b) == 2 {
		return le.Uint16(b)
	}
	return 0
}

// U32 reads an unsigned 32-bit integer.
func (r *ExportReader) U32() uint32 {
	if b := r.Bytes(4); len(b) == 4 {
		return le.Uint32(b)
	}
	return 0
}

// U64 reads an unsigned 64-bit integer.
func (r *ExportReader) U64() uint64 {
	if b := r.Bytes(8); len(b) == 8 {
		return le.Uint64(b)
	}
	return 0
}

// I32 reads a signed 32-bit integer.
func (r *ExportReader) I32() int32 { return int32(r.U32()) }

// I64 reads a signed 64-bit integer.
func (r *ExportReader) I64() int64 { return int64(r.U64()) }

// Bool32 reads four bytes that must hold 0 or 1.
func (r *ExportReader) Bool32() bool {
	v := r.U32()
	if v > 1 {
		r.Fail(errBool)
	}
	return v == 1
}

// Count reads the length of an array, and fails unless that many items of at
// least itemSize bytes each can follow.
func (r *ExportReader) Count(itemSize int) int {
	n := int64(r.I32())
	if n < 0 || n*int64(max(itemSize, 1)) > r.Len() {
		r.Fail(errCount)
		return 0
	}
	return int(n)
}

// FString reads a string of at most MaxNameLength characters.
func (r *ExportReader) FString() string {
	size := 4
	if prefix := r.Peek(size); len(prefix) == size {
		length := int64(int32(le.Uint32(prefix)))
		size += int(min(max(length, -2*length), 2*MaxNameLength))
	}
	return readField(r, size, (*Cursor).FString)
}

// FName reads a name of the package, with its number.
func (r *ExportReader) FName() string { return readField(r, 8, (*Cursor).FName) }
