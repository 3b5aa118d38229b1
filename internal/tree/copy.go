package tree

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// Copy writes a whole file to w. It checks the file's stored hash, or those of
// the files that it is generated from; a stored file's mismatch shows only at
// the end, as err. problem is the content's: see Content.
func (t *Tree) Copy(n Node, w io.Writer) (problem, err error) {
	defer Recover(&err)
	s, err := t.Stored(n)
	switch {
	case err != nil:
		return nil, err
	case n.IsGenerated():
		err = t.checkInputs(s, &t.views[n.view()])
	case !t.IsVolatile(n):
		return nil, t.stream(s, w)
	}
	if err != nil {
		return nil, err
	}
	content, err := t.Open(n)
	if err != nil {
		return nil, err
	}
	defer t.generated.release(n)
	return content.Problem, copyAll(w, content.Data)
}

// soundFiles has a bit for each file of each layer, set once it has been
// streamed without fault.
type soundFiles [][]atomic.Uint32

func newSoundFiles(layers []Layer) soundFiles {
	sound := make(soundFiles, len(layers))
	for i, layer := range layers {
		sound[i] = make([]atomic.Uint32, layer.Source.Len()/32+1)
	}
	return sound
}

func (f soundFiles) bit(s Stored) (word *atomic.Uint32, mask uint32) {
	return &f[s.Layer()][s.Number()/32], 1 << (s.Number() % 32)
}

func (t *Tree) stream(s Stored, w io.Writer) error {
	_, err := Stream(s.Source(), s.Number(), w)
	if word, mask := t.sound.bit(s); err == nil {
		word.Or(mask)
	}
	return err
}

func (t *Tree) checkInputs(origin Stored, view *View) error {
	inputs := []Stored{origin}
	if view.Companion != nil {
		if companion, found := view.Companion(origin); found {
			inputs = append(inputs, companion)
		}
	}
	for _, s := range inputs {
		_, hashed := s.Source().(Streamer)
		if word, mask := t.sound.bit(s); hashed && word.Load()&mask == 0 {
			if err := t.stream(s, io.Discard); err != nil {
				return fmt.Errorf("made from %s: %w", s.Name(), err)
			}
		}
	}
	return nil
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
