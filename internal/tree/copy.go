package tree

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// smallCopy is the size up to which a new buffer costs less than a pooled one, which a
// collection may have dropped.
const smallCopy = 4 << 10

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// Copy writes a whole file to w, in its Compact form if it has one. It checks the
// file's stored hash, or those of the files that it is generated from; a stored
// file's mismatch shows only at the end, as err. problem is the content's.
func (t *Tree) Copy(ctx context.Context, n Node, w io.Writer) (problem, err error) {
	defer Recover(&err)
	s, err := t.Stored(n)
	switch {
	case err != nil:
		return nil, err
	case n.IsGenerated():
		defer t.generator.Release(t.decode(n, s))
		err = t.verifyAll(ctx, t.Inputs(n))
	case !t.IsVolatile(n):
		return nil, t.stream(s, w)
	}
	if err != nil {
		return nil, err
	}
	content, err := t.Open(ctx, n)
	if err != nil {
		return nil, err
	}
	if content.Compact != nil {
		return content.Problem, content.Compact(ctx, w)
	}
	return content.Problem, copyAll(w, content.Data)
}

// verifiedFiles has a bit for each file of each layer, set once it has been
// streamed without fault.
type verifiedFiles [][]atomic.Uint32

func newVerifiedFiles(layers []Layer) verifiedFiles {
	verified := make(verifiedFiles, len(layers))
	for i, layer := range layers {
		verified[i] = make([]atomic.Uint32, layer.Source.Len()/32+1)
	}
	return verified
}

func (f verifiedFiles) bit(s Stored) (word *atomic.Uint32, mask uint32) {
	return &f[s.Layer()][s.Number()/32], 1 << (s.Number() % 32)
}

func (t *Tree) stream(s Stored, w io.Writer) error {
	_, err := Stream(s.Source(), s.Number(), w)
	if word, mask := t.verified.bit(s); err == nil {
		word.Or(mask)
	}
	return err
}

func (t *Tree) verifyAll(ctx context.Context, inputs []Stored) error {
	for _, s := range inputs {
		if !t.needsCheck(s) {
			continue
		}
		if err := t.stream(s, discardUntil{ctx}); err != nil {
			return fmt.Errorf("made from %s: %w", s.Name(), err)
		}
	}
	return nil
}

func (t *Tree) needsCheck(s Stored) bool {
	_, isHashed := s.Source().(Streamer)
	word, mask := t.verified.bit(s)
	return isHashed && word.Load()&mask == 0
}

// discardUntil drops bytes until its context ends.
type discardUntil struct{ ctx context.Context }

func (d discardUntil) Write(p []byte) (int, error) {
	if d.ctx.Err() != nil {
		return 0, context.Cause(d.ctx)
	}
	return len(p), nil
}

// Stream is Streamer.Stream for any source.
func Stream(source Source, file int, w io.Writer) (checked bool, err error) {
	if streamer, ok := source.(Streamer); ok {
		return streamer.Stream(file, w)
	}
	return false, copyAll(w, Reader(source, file))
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
	var buffer []byte
	if size <= smallCopy {
		buffer = make([]byte, size)
	} else {
		pooled := copyBuffers.Get().(*[256 << 10]byte)
		defer copyBuffers.Put(pooled)
		buffer = pooled[:]
	}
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
