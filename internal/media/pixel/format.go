package pixel

import (
	"encoding/binary"
	"fmt"
)

var le = binary.LittleEndian

// A Sample is the type of one channel of a decoded pixel.
type Sample uint8

// The samples are in the byte order of the file that they go to: PNG for the
// integers, and EXR for the others.
const (
	Uint8   Sample = iota
	Uint16         // big-endian
	Float16        // little-endian
	Float32        // little-endian
)

// Size returns the bytes of one sample.
func (s Sample) Size() int { return [...]int{Uint8: 1, Uint16: 2, Float16: 2, Float32: 4}[s] }

// A Layout describes decoded pixels.
type Layout struct {
	// Channels is 1 for grey, 3 for RGB and 4 for RGBA.
	Channels int
	Sample   Sample
}

// Size returns the bytes of one pixel.
func (l Layout) Size() int { return l.Channels * l.Sample.Size() }

// IsFloat reports whether the samples are floating-point.
func (l Layout) IsFloat() bool { return l.Sample >= Float16 }

var (
	grey8    = Layout{1, Uint8}
	rgb8     = Layout{3, Uint8}
	rgba8    = Layout{4, Uint8}
	rgb16    = Layout{3, Uint16}
	rgba16   = Layout{4, Uint16}
	rgbHalf  = Layout{3, Float16}
	rgbaHalf = Layout{4, Float16}
)

// A rowDecoder decodes the blocks of src, which lie side by side, to the top left
// of dst, whose rows are stride bytes apart. It writes nothing else.
type rowDecoder func(dst []byte, stride int, src []byte)

// A Format is a way to store pixels.
type Format struct {
	BlockWidth, BlockHeight int
	// BlockSize is in bytes.
	BlockSize int
	Layout    Layout

	decode rowDecoder
	// minBlocks is the least number of blocks that a surface has each way.
	minBlocks int
}

func blocks4x4(size int, layout Layout, decode rowDecoder) *Format {
	return &Format{BlockWidth: 4, BlockHeight: 4, BlockSize: size, Layout: layout, decode: decode}
}

func uncompressed(size int, layout Layout, decode func(dst, src []byte)) *Format {
	return &Format{BlockWidth: 1, BlockHeight: 1, BlockSize: size, Layout: layout,
		decode: func(dst []byte, _ int, src []byte) { decode(dst, src) }}
}

var formats = map[string]*Format{
	"PF_DXT1": blocks4x4(8, rgb8, decodeBC1),
	"PF_DXT3": blocks4x4(16, rgba8, decodeBC2),
	"PF_DXT5": blocks4x4(16, rgba8, decodeBC3),
	"PF_BC4":  blocks4x4(8, grey8, decodeBC4),
	"PF_BC5":  blocks4x4(16, rgb8, decodeBC5),
	"PF_BC6H": blocks4x4(16, rgbHalf, decodeBC6H),
	"PF_BC7":  blocks4x4(16, rgba8, decodeBC7),

	"PF_ETC1":          blocks4x4(8, rgb8, decodeETC),
	"PF_ETC2_RGB":      blocks4x4(8, rgb8, decodeETC),
	"PF_ETC2_RGBA":     blocks4x4(16, rgba8, decodeETCWithAlpha),
	"PF_ETC2_R11_EAC":  blocks4x4(8, grey8, decodeEACRed),
	"PF_ETC2_RG11_EAC": blocks4x4(16, rgb8, decodeEACNormals),

	"PF_PVRTC2": {BlockWidth: 8, BlockHeight: 4, BlockSize: 8, minBlocks: 2},
	"PF_PVRTC4": {BlockWidth: 4, BlockHeight: 4, BlockSize: 8, minBlocks: 2},

	"PF_G8":             uncompressed(1, grey8, copyPixels),
	"PF_L8":             uncompressed(1, grey8, copyPixels),
	"PF_A8":             uncompressed(1, grey8, copyPixels),
	"PF_R8":             uncompressed(1, grey8, copyPixels),
	"PF_R8G8":           uncompressed(2, rgb8, addBlue(1, copyPixels)),
	"PF_V8U8":           uncompressed(2, rgb8, decodeSignedNormals),
	"PF_R5G6B5_UNORM":   uncompressed(2, rgb8, decode565),
	"PF_B5G5R5A1_UNORM": uncompressed(2, rgba8, decode5551),
	"PF_B8G8R8A8":       uncompressed(4, rgba8, decodeBGRA),
	"PF_R8G8B8A8":       uncompressed(4, rgba8, copyPixels),

	"PF_G16":                uncompressed(2, Layout{1, Uint16}, swapBytePairs),
	"PF_G16R16":             uncompressed(4, rgb16, addBlue(2, swapBytePairs)),
	"PF_A2B10G10R10":        uncompressed(4, rgba16, decode1010102),
	"PF_A16B16G16R16":       uncompressed(8, rgba16, swapBytePairs),
	"PF_R16G16B16A16_UNORM": uncompressed(8, rgba16, swapBytePairs),

	"PF_R16F":           uncompressed(2, Layout{1, Float16}, copyPixels),
	"PF_R16F_FILTER":    uncompressed(2, Layout{1, Float16}, copyPixels),
	"PF_G16R16F":        uncompressed(4, rgbHalf, addBlue(2, copyPixels)),
	"PF_G16R16F_FILTER": uncompressed(4, rgbHalf, addBlue(2, copyPixels)),
	"PF_FloatR11G11B10": uncompressed(4, rgbHalf, decode111110),
	"PF_FloatRGB":       uncompressed(4, rgbHalf, decode111110),
	"PF_FloatRGBA":      uncompressed(8, rgbaHalf, copyPixels),
	"PF_R32_FLOAT":      uncompressed(4, Layout{1, Float32}, copyPixels),
	"PF_G32R32F":        uncompressed(8, Layout{3, Float32}, addBlue(4, copyPixels)),
	"PF_A32B32G32R32F":  uncompressed(16, Layout{4, Float32}, copyPixels),
}

func init() {
	for _, side := range [...]int{4, 6, 8, 10, 12} {
		name := fmt.Sprintf("PF_ASTC_%dx%d", side, side)
		f := newASTCFootprint(side)
		formats[name] = &Format{BlockWidth: side, BlockHeight: side, BlockSize: 16, Layout: rgba8, decode: f.decodeLDR}
		formats[name+"_HDR"] = &Format{BlockWidth: side, BlockHeight: side, BlockSize: 16, Layout: rgbaHalf, decode: f.decodeHDR}
		formats[name+"_NORM_RG"] = &Format{BlockWidth: side, BlockHeight: side, BlockSize: 16, Layout: rgb8, decode: f.decodeNormals}
	}
}

// Named returns the format that the engine calls by a name such as "PF_DXT1", or nil.
func Named(name string) *Format { return formats[name] }

// CanDecode is false for nil, and for a format of which only the size is known.
func (f *Format) CanDecode() bool { return f != nil && f.decode != nil }

// RowSize returns the bytes of one row of blocks.
func (f *Format) RowSize(width int) int {
	return max(ceilDiv(width, f.BlockWidth), f.minBlocks) * f.BlockSize
}

// SurfaceSize returns the bytes of a surface.
func (f *Format) SurfaceSize(width, height int) int64 {
	return int64(f.RowSize(width)) * int64(max(ceilDiv(height, f.BlockHeight), f.minBlocks))
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
