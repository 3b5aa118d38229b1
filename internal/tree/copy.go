package tree

import (
	"fmt"
	"io"
	"sync"
)

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// A Copied says how far a copy can be trusted.
type Copied struct {
	// Checked is set when the bytes matched a stored hash.
	Checked bool
	// Problem is the content's: see Content.
	Problem error
}

// Copy writes a whole file to w, checking its stored hash if it has one. A
// mismatch shows only at the end, as an error.
func (t *Tree) Copy(n Node, w io.Writer) (copied Copied, err error) {
	defer Recover(&err)
	if !n.IsGenerated() && !t.IsVolatile(n) {
		s, err := t.Stored(n)
		if err != nil {
			return Copied{}, err
		}
		copied.Checked, err = Stream(s.Source(), s.Number(), w)
		return copied, err
	}
	content, err := t.Open(n)
	if err != nil {
		return Copied{}, err
	}
	return Copied{Problem: content.Problem}, copyAll(w, content.Data)
}

// Stream is Streamer.Stream for any source.
func Stream(source Source, file int, w io.Writer) (checked bool, err error) {
	if streamer, ok := source.(Streamer); ok {
		return streamer.Stream(file, w)
	}
	return false, copyAll(w, Reader(source, file))
}

// DiskOrder is Streamer.DiskOrder for any source.
func DiskOrder(source Source, file int) uint64 {
	if streamer, ok := source.(Streamer); ok {
		return streamer.DiskOrder(file)
	}
	return uint64(file)
}

// Reader returns a reader of one whole file of a source.
func Reader(source Source, file int) *io.SectionReader {
	return io.NewSectionReader(sourceFile{source, file}, 0, source.Size(file))
}

type sourceFile struct {
	source Source
	number int
}

func (f sourceFile) ReadAt(p []byte, off int64) (int, error) {
	return f.source.ReadAt(f.number, p, off)
}

func copyAll(w io.Writer, r *io.SectionReader) error {
	size := r.Size()
	buffer := copyBuffers.Get().(*[256 << 10]byte)
	defer copyBuffers.Put(buffer)
	for off := int64(0); off < size; {
		part := buffer[:min(int64(len(buffer)), size-off)]
		if n, err := r.ReadAt(part, off); n < len(part) {
			return fmt.Errorf("at byte %d: %w", off+int64(n), err)
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
		off += int64(len(part))
	}
	return nil
}
