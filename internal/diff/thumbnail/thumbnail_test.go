package thumbnail

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// stripes returns a picture whose columns are two pixels by turns.
func stripes(width, height int, layout pixel.Layout, pixels [2]string) *picture.Picture {
	return &picture.Picture{Width: width, Height: height, Layout: layout, BlockHeight: 4,
		Decode: func(dst []byte, stride int, area image.Rectangle) error {
			for y := range area.Dy() {
				for x := range area.Dx() {
					copy(dst[y*stride+x*layout.Size():], pixels[x%2])
				}
			}
			return nil
		}}
}

func TestPNG(t *testing.T) {
	layout := func(channels int, sample pixel.Sample) pixel.Layout {
		return pixel.Layout{Channels: channels, Sample: sample}
	}
	rgba := layout(4, pixel.Uint8)
	for name, c := range map[string]struct {
		from *picture.Picture
		size image.Point
		want color.NRGBA
	}{
		"grey is averaged":       {stripes(16, 8, layout(1, pixel.Uint8), [2]string{"\x00", "\xC8"}), image.Pt(8, 4), color.NRGBA{100, 100, 100, 255}},
		"small stays as it is":   {stripes(2, 3, rgba, [2]string{"\x01\x02\x03\x04", "\x05\x06\x07\x08"}), image.Pt(2, 3), color.NRGBA{5, 6, 7, 8}},
		"the unseen has no part": {stripes(16, 16, rgba, [2]string{"\xFF\x00\x00\x00", "\x00\xFF\x00\xFE"}), image.Pt(8, 8), color.NRGBA{0, 255, 0, 127}},
		"all unseen is opaque":   {stripes(16, 1, rgba, [2]string{"\x10\x20\x30\x00", "\x10\x20\x30\x00"}), image.Pt(8, 1), color.NRGBA{16, 32, 48, 255}},
		"halves 0.5, 4 and -1":   {stripes(1, 1, layout(3, pixel.Float16), [2]string{"\x00\x38\x00\x44\x00\xBC"}), image.Pt(1, 1), color.NRGBA{186, 255, 0, 255}},
		"several bands":          {stripes(1024, 1024, layout(3, pixel.Uint16), [2]string{"\xFF\xFF\x80\x80\x00\x00", "\xFF\xFF\x80\x80\x00\x00"}), image.Pt(8, 8), color.NRGBA{255, 128, 0, 255}},
	} {
		file, err := PNG(t.Context(), c.from, 8)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		size := decoded.Bounds().Size()
		if got := color.NRGBAModel.Convert(decoded.At(size.X-1, size.Y-1)); size != c.size || got != c.want {
			t.Errorf("%s: %v pixels, the last %v", name, size, got)
		}
	}
}
