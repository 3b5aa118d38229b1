package pixel

import (
	"errors"
	"image"
	"io"
	"slices"
	"sync"
)

// readSize is about how many bytes of blocks are read at once.
const readSize = 256 << 10

// A Surface is an image stored as rows of blocks.
type Surface struct {
	Format *Format
	Width  int
	// Data holds the first row at Offset.
	Data   io.ReaderAt
	Offset int64
}

type scratch struct{ blocks, pixels []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Decode writes the pixels of an area to dst, whose rows are stride bytes apart.
// It reads only the rows of blocks that the area touches.
func (s Surface) Decode(dst []byte, stride int, area image.Rectangle) error {
	buffers := scratches.Get().(*scratch)
	defer scratches.Put(buffers)
	blockHeight := s.Format.BlockHeight
	rowSize := s.Format.RowSize(s.Width)
	row := area.Min.Y / blockHeight
	for end := ceilDiv(area.Max.Y, blockHeight); row < end; {
		size := min(end-row, max(1, readSize/rowSize)) * rowSize
		buffers.blocks = slices.Grow(buffers.blocks[:0], size)[:size]
		if err := readAll(s.Data, buffers.blocks, s.Offset+int64(row)*int64(rowSize)); err != nil {
			return err
		}
		for blocks := range slices.Chunk(buffers.blocks, rowSize) {
			top := row * blockHeight
			part := image.Rect(area.Min.X, max(area.Min.Y, top), area.Max.X, min(area.Max.Y, top+blockHeight))
			s.Format.decodePart(dst[(part.Min.Y-area.Min.Y)*stride:], stride, blocks, part.Sub(image.Pt(0, top)), buffers)
			row++
		}
	}
	return nil
}

// decodePart decodes a part of one row of blocks. Blocks that the part cuts go
// through the scratch memory.
func (f *Format) decodePart(dst []byte, stride int, blocks []byte, part image.Rectangle, buffers *scratch) {
	pixelSize := f.Layout.Size()
	first := part.Min.X / f.BlockWidth
	if part.Dy() == f.BlockHeight && part.Min.X%f.BlockWidth == 0 {
		whole := part.Dx() / f.BlockWidth
		f.decode(dst, stride, blocks[first*f.BlockSize:][:whole*f.BlockSize])
		dst = dst[whole*f.BlockWidth*pixelSize:]
		first += whole
		part.Min.X += whole * f.BlockWidth
	}
	if part.Empty() {
		return
	}
	count := ceilDiv(part.Max.X, f.BlockWidth) - first
	scratchStride := count * f.BlockWidth * pixelSize
	size := scratchStride * f.BlockHeight
	buffers.pixels = slices.Grow(buffers.pixels[:0], size)[:size]
	f.decode(buffers.pixels, scratchStride, blocks[first*f.BlockSize:][:count*f.BlockSize])
	corner := buffers.pixels[part.Min.Y*scratchStride+(part.Min.X-first*f.BlockWidth)*pixelSize:]
	for y := range part.Dy() {
		copy(dst[y*stride:], corner[y*scratchStride:][:part.Dx()*pixelSize])
	}
}

func readAll(r io.ReaderAt, p []byte, off int64) error {
	n, err := r.ReadAt(p, off)
	switch {
	case n == len(p):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return err
}
