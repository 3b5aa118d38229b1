package picture

import (
	"image"
	"io"

	"github.com/uefs/uefs/internal/media/pixel"
)

// A Picture is an image that is decoded on demand. It is safe for concurrent use.
type Picture struct {
	Width, Height int
	Layout        pixel.Layout
	// BlockHeight is the number of rows that are best decoded together.
	BlockHeight int
	// Decode writes the pixels of an area within the picture to dst, whose rows
	// are stride bytes apart, and writes nothing else.
	Decode func(dst []byte, stride int, area image.Rectangle) error
}

// FromSlices returns the surfaces that lie one after another in data, stacked
// from the top. The format must be one that can be decoded.
func FromSlices(format *pixel.Format, width, height, slices int, data io.ReaderAt) *Picture {
	decode := func(dst []byte, stride int, area image.Rectangle) error {
		for slice := area.Min.Y / height; slice*height < area.Max.Y; slice++ {
			bounds := image.Rect(0, slice*height, width, (slice+1)*height)
			part := area.Intersect(bounds)
			surface := pixel.Surface{Format: format, Width: width, Data: data, Offset: int64(slice) * format.SurfaceSize(width, height)}
			if err := surface.Decode(dst[(part.Min.Y-area.Min.Y)*stride:], stride, part.Sub(bounds.Min)); err != nil {
				return err
			}
		}
		return nil
	}
	return &Picture{Width: width, Height: height * slices, Layout: format.Layout, BlockHeight: format.BlockHeight, Decode: decode}
}

// Crop returns an area of the picture, which must lie within it and not be empty.
func (p *Picture) Crop(to image.Rectangle) *Picture {
	cropped := *p
	cropped.Width = to.Dx()
	cropped.Height = to.Dy()
	cropped.Decode = func(dst []byte, stride int, area image.Rectangle) error {
		return p.Decode(dst, stride, area.Add(to.Min))
	}
	return &cropped
}

// Map returns the picture with change applied, in place, to each run of pixels
// that is decoded.
func (p *Picture) Map(change func(pixels []byte)) *Picture {
	changed := *p
	changed.Decode = func(dst []byte, stride int, area image.Rectangle) error {
		if err := p.Decode(dst, stride, area); err != nil {
			return err
		}
		for y := range area.Dy() {
			change(dst[y*stride:][:area.Dx()*p.Layout.Size()])
		}
		return nil
	}
	return &changed
}

// Extension returns ".exr" for a picture of floats, and otherwise ".png".
func (p *Picture) Extension() string {
	if p.Layout.IsFloat() {
		return ".exr"
	}
	return ".png"
}

// File returns the picture as an uncompressed file of the kind that Extension
// names. It decodes nothing until it is read, and is safe for concurrent ReadAt.
func (p *Picture) File() *io.SectionReader {
	if p.Layout.IsFloat() {
		return newEXR(p)
	}
	return newStoredPNG(p)
}

func (p *Picture) rowSize() int { return p.Width * p.Layout.Size() }

// decodeRows decodes count whole rows, from top on.
func (p *Picture) decodeRows(dst []byte, stride, top, count int) error {
	return p.Decode(dst, stride, image.Rect(0, top, p.Width, top+count))
}

// rowsWithin returns how many rows of a size fit in a number of bytes, as whole
// rows of blocks and at least one of those.
func (p *Picture) rowsWithin(bytes, rowSize int) int {
	return p.BlockHeight * max(1, bytes/(p.BlockHeight*rowSize))
}
