package block

import (
	"io"

	"github.com/uefs/uefs/internal/diskfile"
)

// batchSize is how much of a file is decoded between two writes.
const batchSize = 1 << 20

// Stream writes a whole file to w and leaves nothing in the cache. While w takes
// one batch of a large file, the next is being decoded.
func (r *Reader) Stream(x Extent, w io.Writer) error {
	if x.Size == 0 {
		return nil
	}
	step := max(batchSize/x.BlockSize, 1) * x.BlockSize
	current := r.decodeBatch(x, 0, step)
	for off := step; current.err == nil && off < x.Size; off += step {
		next := make(chan batch, 1)
		go func() { next <- r.decodeBatch(x, off, step) }()
		err := current.writeTo(w)
		if current = <-next; err != nil {
			current.err = err
		}
	}
	return current.writeTo(w)
}

type batch struct {
	content *buffer
	err     error
}

func (r *Reader) decodeBatch(x Extent, off, size int64) batch {
	content := newBuffer(int(min(size, x.Size-off)))
	_, err := r.readAt(x, content.data, off, toStream)
	return batch{content, err}
}

// writeTo uses the batch up.
func (b batch) writeTo(w io.Writer) error {
	defer b.content.free()
	if b.err != nil {
		return b.err
	}
	_, err := w.Write(b.content.data)
	return err
}

// Copy writes a range of a file on disk to w, as it is.
func Copy(w io.Writer, file *diskfile.File, off, size int64) error {
	const step = 128 << 10
	for end := off + size; off < end; off += step {
		content := newBuffer(int(min(step, end-off)))
		if err := (batch{content, ReadFull(file, content.data, off)}).writeTo(w); err != nil {
			return err
		}
	}
	return nil
}
