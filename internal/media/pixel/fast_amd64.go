//go:build !noasm

package pixel

import "github.com/klauspost/cpuid/v2"

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2)

// A pairDecoder decodes pairs of blocks, at least one. It may write 4 bytes past
// the end of each row of pixels.
type pairDecoder func(dst *byte, stride int, src *byte, pairs int)

func decodeBC1AVX2(dst *byte, stride int, src *byte, pairs int)
func decodeBC3AVX2(dst *byte, stride int, src *byte, pairs int)
func decodeBC4AVX2(dst *byte, stride int, src *byte, pairs int)
func decodeBC5AVX2(dst *byte, stride int, src *byte, pairs int)

// decodeBC7AVX2 decodes at least one block.
//
//go:noescape
func decodeBC7AVX2(dst *byte, stride int, src *byte, blocks int, tables *bc7Tables)

var (
	decodeBC1 = inPairs(decodeBC1AVX2, decodeBC1InGo, 8, rgb8)
	decodeBC3 = inPairs(decodeBC3AVX2, decodeBC3InGo, 16, rgba8)
	decodeBC4 = inPairs(decodeBC4AVX2, decodeBC4InGo, 8, grey8)
	decodeBC5 = inPairs(decodeBC5AVX2, decodeBC5InGo, 16, rgb8)
)

// inPairs leaves the last block to the twin, which overwrites the excess.
func inPairs(fast pairDecoder, twin rowDecoder, blockSize int, layout Layout) rowDecoder {
	if !hasAVX2 {
		return twin
	}
	return func(dst []byte, stride int, src []byte) {
		if pairs := (len(src)/blockSize - 1) / 2; pairs > 0 {
			written := pairs * 8 * layout.Size()
			_ = dst[3*stride+written+3]
			fast(&dst[0], stride, &src[0], pairs)
			dst = dst[written:]
			src = src[pairs*2*blockSize:]
		}
		twin(dst, stride, src)
	}
}

func decodeBC7(dst []byte, stride int, src []byte) {
	blocks := len(src) / 16
	if !hasAVX2 || blocks == 0 {
		decodeBC7InGo(dst, stride, src)
		return
	}
	_ = dst[3*stride+16*blocks-1]
	decodeBC7AVX2(&dst[0], stride, &src[0], blocks, sharedBC7Tables())
}
