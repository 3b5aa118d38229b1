package thumbnail

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"

	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// maxPixels bounds a PNG that is read, since it is decoded whole.
const maxPixels = 4096 * 4096

// ReadPNG decodes a PNG file.
func ReadPNG(file []byte) (*picture.Picture, error) {
	header, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if int64(header.Width)*int64(header.Height) > maxPixels {
		return nil, fmt.Errorf("it is %d × %d, which is past the limit of %d pixels", header.Width, header.Height, maxPixels)
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return &picture.Picture{
		Width: header.Width, Height: header.Height, Layout: pixel.Layout{Channels: 4, Sample: pixel.Uint8},
		Decode: func(dst []byte, stride int, area image.Rectangle) error {
			draw.Draw(&image.NRGBA{Pix: dst, Stride: stride, Rect: area}, area, decoded, area.Min, draw.Src)
			return nil
		},
	}, nil
}
