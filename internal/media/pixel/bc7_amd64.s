//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// The block is in both halves of Y0. R8 is its mode's table, and R9 its variant's.

#define FIELDS(at, table, out) \
	VPSHUFB (at+wordFields_bytes)(table), Y0, out;    \
	VPMULLW (at+wordFields_factors)(table), out, out; \
	VPAND   (at+wordFields_mask)(table), out, out

// ENDPOINTS leaves channels of 8 bits in the words of out.
#define ENDPOINTS(at, out) \
	FIELDS(at+bc7Endpoints_fields, R8, out);          \
	VPSHUFB  (at+bc7Endpoints_lowBitByte)(R8), Y0, Y5; \
	VPANDN   (at+bc7Endpoints_lowBitMask)(R8), Y5, Y5; \
	VPCMPEQW Y15, Y5, Y5;                              \
	VPAND    (at+bc7Endpoints_lowBit)(R8), Y5, Y5;     \
	VPOR     Y5, out, out;                             \
	VPMULHUW bc7ModeTable_repeat(R8), out, Y5;         \
	VPOR     Y5, out, out;                             \
	VPSRLW   $8, out, out

// WEIGHTS turns the indexes at the top of the words of out into weights.
#define WEIGHTS(at, out) \
	VPSRLW  $12, out, out; \
	VMOVDQU at(R8), Y5;    \
	VPSHUFB out, Y5, out

// ROWS blends the endpoints Y1 and Y2 by the weights that Y4 picks from Y3.
#define ROWS(channels, upper, lower) \
	VPSHUFB      channels(R9), Y1, Y5; \
	VPSHUFB      channels(R9), Y2, Y6; \
	VPSHUFB      Y4, Y3, Y7;           \
	VPSUBB       Y7, Y14, Y8;          \
	VPUNPCKLBW   Y6, Y5, Y9;           \
	VPUNPCKHBW   Y6, Y5, Y5;           \
	VPUNPCKLBW   Y7, Y8, Y6;           \
	VPUNPCKHBW   Y7, Y8, Y7;           \
	VPMADDUBSW   Y6, Y9, Y9;           \
	VPMADDUBSW   Y7, Y5, Y5;           \
	VPMULHRSW    Y13, Y9, Y9;          \
	VPMULHRSW    Y13, Y5, Y5;          \
	VPACKUSWB    Y5, Y9, Y5;           \
	VMOVDQU      X5, upper;            \
	VEXTRACTI128 $1, Y5, lower

#define SPLAT(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x;      \
	VPBROADCASTD x, y

// func decodeBC7AVX2(dst *byte, stride int, src *byte, blocks int, tables *bc7Tables)
TEXT ·decodeBC7AVX2(SB), NOSPLIT, $0-40
	MOVQ  dst+0(FP), DI
	MOVQ  stride+8(FP), DX
	MOVQ  src+16(FP), SI
	MOVQ  blocks+24(FP), CX
	MOVQ  tables+32(FP), R10
	LEAQ  (DX)(DX*2), R11
	VPXOR Y15, Y15, Y15
	SPLAT(0x40404040, X14, Y14)
	SPLAT(0x02000200, X13, Y13) // multiplying by this divides by 64, and rounds
	SPLAT(0x04040404, X12, Y12)

block:
	MOVL   (SI), AX
	MOVL   AX, BX
	ORL    $0x100, BX
	TZCNTL BX, BX
	IMUL3L $bc7ModeTable__size, BX, R8
	LEAQ   bc7Tables_modes(R10)(R8*1), R8
	INCL   BX
	SHRXL  BX, AX, AX
	ANDL   bc7ModeTable_variantMask(R8), AX
	ADDL   bc7ModeTable_firstVariant(R8), AX
	IMUL3L $bc7Variant__size, AX, R9
	LEAQ   bc7Tables_variants(R10)(R9*1), R9

	VBROADCASTI128 (SI), Y0
	ENDPOINTS(bc7ModeTable_first, Y1)
	ENDPOINTS(bc7ModeTable_second, Y2)
	VPACKUSWB      Y2, Y1, Y2
	VPERMQ         $0x88, Y2, Y1
	VPERMQ         $0xDD, Y2, Y2

	FIELDS(bc7Variant_indexes, R9, Y3)
	WEIGHTS(bc7ModeTable_weights, Y3)
	FIELDS(bc7ModeTable_secondIndexes, R8, Y4)
	WEIGHTS(bc7ModeTable_secondWeights, Y4)
	VPACKUSWB Y4, Y3, Y3

	VMOVDQU bc7Variant_planes(R9), Y4
	ROWS(bc7Variant_evenRows, (DI), (DI)(DX*2))
	VPADDB  Y12, Y4, Y4
	ROWS(bc7Variant_oddRows, (DI)(DX*1), (DI)(R11*1))

	ADDQ $16, SI
	ADDQ $16, DI
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET
