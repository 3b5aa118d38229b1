package picture

import (
	"bytes"
	"math"
	"strconv"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/pixel"
)

func TestFFmpegReadsEXR(t *testing.T) {
	const width, height = 301, 250
	for _, c := range []struct {
		format, planar string
		// planes gives the channel that each of FFmpeg's planes holds.
		planes []int
	}{
		{"PF_FloatRGBA", "gbrapf32le", []int{1, 2, 0, 3}},
		{"PF_A32B32G32R32F", "gbrapf32le", []int{1, 2, 0, 3}},
		{"PF_G16R16F", "gbrpf32le", []int{1, 2, 0}},
		{"PF_R16F", "grayf32le", []int{0}},
		{"PF_R32_FLOAT", "grayf32le", []int{0}},
	} {
		// Clearing the second bit of each exponent leaves no infinity and no NaN, and
		// setting the third leaves nothing subnormal.
		format := pixel.Named(c.format)
		sampleSize := format.Layout.Sample.Size()
		data := randomBytes(int(format.SurfaceSize(width, height)))
		for i := sampleSize - 1; i < len(data); i += sampleSize {
			data[i] = data[i]&^0x20 | 0x10
		}
		p := FromSlices(format, width, height, 1, bytes.NewReader(data))
		pixels := pixelsOf(t, p)
		var want []byte
		for _, channel := range c.planes {
			for i := channel * sampleSize; i < len(pixels); i += p.Layout.Size() {
				want = le.AppendUint32(want, floatBits(pixels[i:][:sampleSize]))
			}
		}
		file := assettest.Bytes(t, p.File())
		got := fixture.RunOutside(t, file, "ffmpeg", "-v", "error", "-f", "image2pipe", "-c:v", "exr", "-frame_size", strconv.Itoa(len(file)), "-i", "-", "-f", "rawvideo", "-pix_fmt", c.planar, "-")
		if !bytes.Equal(got, want) {
			t.Errorf("%s: FFmpeg finds other pixels", c.format)
		}
	}
}

// floatBits widens a float, or a half that is normal or 0.
func floatBits(sample []byte) uint32 {
	if len(sample) == 4 {
		return le.Uint32(sample)
	}
	half := uint32(le.Uint16(sample))
	return math.Float32bits(math.Float32frombits(half>>15<<31|half&0x7FFF<<13) * 0x1p112)
}
