// Package thumbnail scales pictures down to small PNG files for a web page.
package thumbnail

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// bandSize is about the most bytes of pixels that are decoded at a time.
const bandSize = 4 << 20

// PNG returns a picture with at most side pixels each way. Each is the mean of
// those that it covers. Floats are taken as linear light, and clipped at 1.
func PNG(ctx context.Context, p *picture.Picture, side int) ([]byte, error) {
	longest := max(p.Width, p.Height, side)
	s := &scaler{from: p, width: max(p.Width*side/longest, 1), height: max(p.Height*side/longest, 1)}
	s.sums = make([]sum, s.width*s.height)
	stride := p.Width * p.Layout.Size()
	block := max(p.BlockHeight, 1)
	rows := max(bandSize/stride/block, 1) * block
	band := make([]byte, min(rows, p.Height)*stride)
	for top := 0; top < p.Height; top += rows {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		area := image.Rect(0, top, p.Width, min(top+rows, p.Height))
		if err := p.Decode(band, stride, area); err != nil {
			return nil, err
		}
		for y := range area.Dy() {
			s.addRow(top+y, band[y*stride:][:stride])
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, s.image())
	return file.Bytes(), err
}

// A sum adds up pixels. weighted counts a colour by its alpha, so that the colour
// of what is invisible does not bleed in.
type sum struct {
	plain, weighted [3]float64
	alpha, count    float64
}

type scaler struct {
	from          *picture.Picture
	width, height int
	sums          []sum
}

func (s *scaler) addRow(y int, row []byte) {
	layout := s.from.Layout
	size := layout.Sample.Size()
	sums := s.sums[y*s.height/s.from.Height*s.width:]
	for x := range s.from.Width {
		values := [4]float64{3: 1}
		for channel := range layout.Channels {
			values[channel] = sample(layout.Sample, row[(x*layout.Channels+channel)*size:])
		}
		if layout.Channels == 1 {
			values = [4]float64{values[0], values[0], values[0], 1}
		}
		into := &sums[x*s.width/s.from.Width]
		for channel := range into.plain {
			into.plain[channel] += values[channel]
			into.weighted[channel] += values[channel] * values[3]
		}
		into.alpha += values[3]
		into.count++
	}
}

// sample returns a channel's value from 0 to 1.
func sample(kind pixel.Sample, data []byte) float64 {
	var value float32
	switch kind {
	case pixel.Uint8:
		return float64(data[0]) / math.MaxUint8
	case pixel.Uint16:
		return float64(binary.BigEndian.Uint16(data)) / math.MaxUint16
	case pixel.Float16:
		// A half's bits, moved into a float's, are too small by the difference of the two biases.
		half := uint32(binary.LittleEndian.Uint16(data))
		value = math.Float32frombits(half>>15<<31|half&0x7FFF<<13) * 0x1p112
	default:
		value = math.Float32frombits(binary.LittleEndian.Uint32(data))
	}
	if value > 0 { // which NaN is not
		return float64(min(value, 1))
	}
	return 0
}

// image shows the colours as opaque if no pixel is visible, since many textures
// leave their alpha at zero.
func (s *scaler) image() image.Image {
	visible := false
	for i := range s.sums {
		visible = visible || s.sums[i].alpha > 0
	}
	encode := func(value float64) uint8 {
		if s.from.Layout.IsFloat() {
			value = math.Pow(value, 1/2.2)
		}
		return uint8(math.Round(value * math.MaxUint8))
	}
	scaled := image.NewNRGBA(image.Rect(0, 0, s.width, s.height))
	for i, total := range s.sums {
		if !visible {
			total.weighted = total.plain
			total.alpha = total.count
		}
		if total.alpha > 0 {
			scaled.SetNRGBA(i%s.width, i/s.width, color.NRGBA{
				R: encode(total.weighted[0] / total.alpha),
				G: encode(total.weighted[1] / total.alpha),
				B: encode(total.weighted[2] / total.alpha),
				A: uint8(math.Round(total.alpha / total.count * math.MaxUint8)),
			})
		}
	}
	return scaled
}
