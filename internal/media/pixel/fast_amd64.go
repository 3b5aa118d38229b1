//go:build !noasm

package pixel

import "github.com/klauspost/cpuid/v2"

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2)

// decodeBC1AVX2 decodes pairs of blocks, at least one. It writes 4 bytes past
// the end of each row of pixels.
//
//go:noescape
func decodeBC1AVX2(dst *byte, stride int, src *byte, pairs int)

// decodeBC7AVX2 decodes at least one block.
//
//go:noescape
func decodeBC7AVX2(dst *byte, stride int, src *byte, blocks int, tables *bc7Tables)

// decodeBC1 leaves the last block to Go, which overwrites the excess.
func decodeBC1(dst []byte, stride int, src []byte) {
	pairs := (len(src)/8 - 1) / 2
	if hasAVX2 && pairs > 0 {
		_ = dst[3*stride+24*pairs+3]
		decodeBC1AVX2(&dst[0], stride, &src[0], pairs)
		dst = dst[24*pairs:]
		src = src[16*pairs:]
	}
	decodeBC1InGo(dst, stride, src)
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
