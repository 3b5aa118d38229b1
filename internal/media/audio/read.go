package audio

import (
	"bytes"
	"io"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// ReadFull fills p from a position in a stream. A range past the end is
// ErrDamaged, and a failure of the source is an *asset.ReadError.
func ReadFull(stream *io.SectionReader, p []byte, offset int64) error {
	if offset < 0 || offset > stream.Size()-int64(len(p)) {
		return cutShort(stream, offset, len(p))
	}
	return asset.ReadFull(stream, p, offset)
}

func cutShort(stream *io.SectionReader, offset int64, n int) error {
	return Damaged("it needs %d bytes at %d and has only %d, so it is cut short", n, offset, stream.Size())
}

// Head returns the first n bytes of a stream, or all if those are fewer.
func Head(stream *io.SectionReader, n int) ([]byte, error) {
	head := make([]byte, min(int64(n), stream.Size()))
	return head, ReadFull(stream, head, 0)
}

// Whole returns all of a stream as a range.
func Whole(stream *io.SectionReader) asset.Range {
	return asset.Range{From: stream, Size: stream.Size()}
}

// Memory returns bytes as a range.
func Memory(data []byte) asset.Range {
	return asset.Range{From: bytes.NewReader(data), Size: int64(len(data))}
}

// KeepHead returns the stream with its first bytes in memory. Headers are parsed
// in several small reads, each of which could otherwise unpack a container's block.
func KeepHead(stream *io.SectionReader) (*io.SectionReader, error) {
	const kept = 1 << 10
	head, err := Head(stream, kept)
	rest := asset.Range{From: stream, Offset: int64(len(head)), Size: stream.Size() - int64(len(head))}
	return asset.Concat(Memory(head), rest), err
}

// A Window serves the small reads of one goroutine that walks through a stream.
type Window struct {
	Stream *io.SectionReader
	data   []byte
	start  int64
}

// Bytes returns n bytes, which are valid until the next call.
func (w *Window) Bytes(offset int64, n int) ([]byte, error) {
	if offset < w.start || offset+int64(n) > w.start+int64(len(w.data)) {
		if err := w.move(offset, n); err != nil {
			return nil, err
		}
	}
	return w.data[offset-w.start:][:n:n], nil
}

// Prefixed returns the bytes after a prefix that starts with their 16-bit length.
func (w *Window) Prefixed(offset, prefixSize int64) ([]byte, error) {
	length, err := w.Bytes(offset, 2)
	if err != nil {
		return nil, err
	}
	return w.Bytes(offset+prefixSize, int(le.Uint16(length)))
}

func (w *Window) move(offset int64, n int) error {
	const readAhead = 64 << 10
	left := w.Stream.Size() - offset
	if int64(n) > left {
		return cutShort(w.Stream, offset, n)
	}
	size := int(min(int64(max(n, readAhead)), left))
	w.data = slices.Grow(w.data[:0], size)[:size]
	w.start = offset
	err := ReadFull(w.Stream, w.data, offset)
	if err != nil {
		w.data = w.data[:0]
	}
	return err
}
