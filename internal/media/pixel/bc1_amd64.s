//go:build !noasm

#include "textflag.h"

// Each half of a vector holds one block, and each constant serves both halves.
#define CONSTANT(name, low, high) \
	DATA  name<>+0(SB)/8, $low;   \
	DATA  name<>+8(SB)/8, $high;  \
	DATA  name<>+16(SB)/8, $low;  \
	DATA  name<>+24(SB)/8, $high; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// These make four words of each endpoint, with red, green and blue widened to 8 bits.
CONSTANT(endpointBytes, 0x0100010001000100, 0x0302030203020302)
CONSTANT(channelsToTop, 0x0000080000200001, 0x0000080000200001)
CONSTANT(channelMasks, 0x0000F800FC00F800, 0x0000F800FC00F800)
CONSTANT(widening, 0x0000010801040108, 0x0000010801040108)
CONSTANT(oneThird, 0x5556555655565556, 0x5556555655565556)

// These make a byte of each index: the place of its colour in the palette.
CONSTANT(indexBytes, 0x0505050504040404, 0x0707070706060606)
CONSTANT(indexMasks, 0xC0300C03C0300C03, 0xC0300C03C0300C03)
CONSTANT(lowNibbles, 0x0F0F0F0F0F0F0F0F, 0x0F0F0F0F0F0F0F0F)
CONSTANT(colourPlaces, 0x000000040C080400, 0x0000000C00000008)

// These give each of a row's 12 bytes its pixel and its channel.
CONSTANT(pixelOfByte, 0x0202010101000000, 0x0000000003030302)
CONSTANT(channelOfByte, 0x0100020100020100, 0x0000000002010002)

// ROW writes the first four of the indexes Y0 from the palettes Y1, and drops them.
#define ROW(row) \
	VPSHUFB      Y14, Y0, Y2; \
	VPADDB       Y13, Y2, Y2; \
	VPSHUFB      Y2, Y1, Y2;  \
	VMOVDQU      X2, row;     \
	VEXTRACTI128 $1, Y2, 12 row; \
	VPSRLDQ      $4, Y0, Y0

// func decodeBC1AVX2(dst *byte, stride int, src *byte, pairs int)
TEXT ·decodeBC1AVX2(SB), NOSPLIT, $0-32
	MOVQ    dst+0(FP), DI
	MOVQ    stride+8(FP), DX
	MOVQ    src+16(FP), SI
	MOVQ    pairs+24(FP), CX
	LEAQ    (DX)(DX*2), R11
	VPXOR   Y15, Y15, Y15
	VMOVDQU pixelOfByte<>(SB), Y14
	VMOVDQU channelOfByte<>(SB), Y13
	VMOVDQU colourPlaces<>(SB), Y12

pair:
	VMOVDQU (SI), X0
	VPERMQ  $0x50, Y0, Y0
	VPSHUFB endpointBytes<>(SB), Y0, Y1

	// Y3 is set for a block whose first endpoint is not the greater.
	VPSHUFD     $0x4E, Y1, Y3
	VPSUBUSW    Y3, Y1, Y3
	VPUNPCKLQDQ Y3, Y3, Y3
	VPCMPEQW    Y15, Y3, Y3

	VPMULLW     channelsToTop<>(SB), Y1, Y1
	VPAND       channelMasks<>(SB), Y1, Y1
	VPMULHUW    widening<>(SB), Y1, Y1
	VPSHUFD     $0x4E, Y1, Y2
	VPADDW      Y1, Y2, Y2
	VPSRLW      $1, Y2, Y4
	VPUNPCKLQDQ Y15, Y4, Y4             // the mean, and black
	VPADDW      Y1, Y2, Y2
	VPMULHUW    oneThird<>(SB), Y2, Y2  // the two thirds
	VPBLENDVB   Y3, Y4, Y2, Y2
	VPACKUSWB   Y2, Y1, Y1

	VPSHUFB indexBytes<>(SB), Y0, Y0
	VPAND   indexMasks<>(SB), Y0, Y0
	VPSRLW  $4, Y0, Y2
	VPOR    Y2, Y0, Y0
	VPAND   lowNibbles<>(SB), Y0, Y0
	VPSHUFB Y0, Y12, Y0

	ROW((DI))
	ROW((DI)(DX*1))
	ROW((DI)(DX*2))
	ROW((DI)(R11*1))

	ADDQ $16, SI
	ADDQ $24, DI
	DECQ CX
	JNZ  pair
	VZEROUPPER
	RET
