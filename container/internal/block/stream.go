package block

import (
	"io"

	"github.com/uefs/uefs/internal/diskfile"
)

// How much of a file is decoded between two writes: little enough to stay in one
// core's cache, or enough to share among several.
const (
	loneBatch   = 128 << 10
	sharedBatch = 1 << 20
)

// Stream writes a whole file to w and leaves nothing in the cache. If a core is
// free, the next batch of a large file is decoded while w takes the last.
func (r *Reader) Stream(x Extent, w io.Writer) error {
	if x.Size == 0 {
		return nil
	}
	r.streams.Add(1)
	defer r.streams.Add(-1)
	inBlocks := func(size int64) int64 { return max(size/x.BlockSize, 1) * x.BlockSize }
	off := inBlocks(loneBatch)
	current := r.decodeBatch(x, 0, off)
	for current.err == nil && off < x.Size {
		if int(r.streams.Load()) >= r.cores {
			if err := current.writeTo(w); err != nil {
				return err
			}
			current = r.decodeBatch(x, off, inBlocks(loneBatch))
			off += inBlocks(loneBatch)
			continue
		}
		next := make(chan batch, 1)
		from, size := off, inBlocks(sharedBatch)
		go func() { next <- r.decodeBatch(x, from, size) }()
		off += size
		err := current.writeTo(w)
		current = <-next
		if err != nil {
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
