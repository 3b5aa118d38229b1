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

// These pick for the first row of RGB or of RGBA. A byte with its top bit set picks 0.
CONSTANT(rgbPixels, 0x0202010101000000, 0x0000000003030302)
CONSTANT(rgbChannels, 0x0100020100020100, 0x0000000002010002)
CONSTANT(rgbaPixels, 0x0101010100000000, 0x0303030302020202)
CONSTANT(rgbaChannels, 0x0302010003020100, 0x0302010003020100)
CONSTANT(rgbaAlphas, 0x0180808000808080, 0x0380808002808080)
CONSTANT(rgbOfWords, 0x0A08070604030200, 0x000000000F0E0C0B)

// These make the palette of a ramp, with either seven steps or five.
CONSTANT(rampEnds, 0x0100010001000100, 0x0100010001000100)
CONSTANT(sevenSteps, 0x0205010607000007, 0x0601050204030304)
CONSTANT(fiveSteps, 0x0203010405000005, 0x0000000004010302)
CONSTANT(oneSeventh, 0x2493249324932493, 0x2493249324932493)
CONSTANT(oneFifth, 0x3334333433343334, 0x3334333433343334)
CONSTANT(lastIsFull, 0x0000000000000000, 0x00FF000000000000)
CONSTANT(firstLessSecond, 0xFF01FF01FF01FF01, 0xFF01FF01FF01FF01)

// These bring each of a ramp's indexes of three bits to the top of a word.
CONSTANT(earlyIndexes, 0x0403030203020302, 0x0504050404030403)
CONSTANT(lateIndexes, 0x0706060506050605, 0x0807080707060706)
CONSTANT(indexesToTop, 0x1000008004002000, 0x0100080000400200)

// These rebuild blue.
CONSTANT(fullWords, 0x00FF00FF00FF00FF, 0x00FF00FF00FF00FF)
CONSTANT(fullSquared, 0x0000FE010000FE01, 0x0000FE010000FE01)
CONSTANT(blueBias, 0x0000010000000100, 0x0000010000000100)

// Every function takes (dst *byte, stride int, src *byte, pairs int).
#define ARGUMENTS \
	MOVQ  dst+0(FP), DI;    \
	MOVQ  stride+8(FP), DX; \
	MOVQ  src+16(FP), SI;   \
	MOVQ  pairs+24(FP), CX; \
	LEAQ  (DX)(DX*2), R11;  \
	VPXOR Y15, Y15, Y15

#define EACH_ROW(WRITE) \
	WRITE((DI));       \
	WRITE((DI)(DX*1)); \
	WRITE((DI)(DX*2)); \
	WRITE((DI)(R11*1))

#define REPEAT(read, written) \
	ADDQ $read, SI;    \
	ADDQ $written, DI; \
	DECQ CX;           \
	JNZ  pair;         \
	VZEROUPPER;        \
	RET

// COLOURS turns the colour blocks Y0 into their indexes. Y1 comes with their
// endpoints as stored, and leaves with them widened. Y2 gets the two colours
// between those, and Y4 their sum.
#define COLOURS \
	VPMULLW  channelsToTop<>(SB), Y1, Y1; \
	VPAND    channelMasks<>(SB), Y1, Y1;  \
	VPMULHUW widening<>(SB), Y1, Y1;      \
	VPSHUFD  $0x4E, Y1, Y4;               \
	VPADDW   Y1, Y4, Y4;                  \
	VPADDW   Y1, Y4, Y2;                  \
	VPMULHUW oneThird<>(SB), Y2, Y2;      \
	VPSHUFB  indexBytes<>(SB), Y0, Y0;    \
	VPAND    indexMasks<>(SB), Y0, Y0;    \
	VPSRLW   $4, Y0, Y5;                  \
	VPOR     Y5, Y0, Y0;                  \
	VPAND    lowNibbles<>(SB), Y0, Y0;    \
	VMOVDQU  colourPlaces<>(SB), Y5;      \
	VPSHUFB  Y0, Y5, Y0

// RAMP decodes the ramps that start the halves of Y0, to 16 bytes each.
#define RAMP(out) \
	VPSHUFB    rampEnds<>(SB), Y0, Y1;        \
	VPMADDUBSW sevenSteps<>(SB), Y1, Y2;      \
	VPMULHUW   oneSeventh<>(SB), Y2, Y2;      \
	VPMADDUBSW fiveSteps<>(SB), Y1, Y3;       \
	VPMULHUW   oneFifth<>(SB), Y3, Y3;        \
	VPOR       lastIsFull<>(SB), Y3, Y3;      \
	VPMADDUBSW firstLessSecond<>(SB), Y1, Y1; \
	VPCMPGTW   Y15, Y1, Y1;                   \
	VPBLENDVB  Y1, Y2, Y3, Y1;                \
	VPACKUSWB  Y1, Y1, Y1;                    \
	VPSHUFB    earlyIndexes<>(SB), Y0, Y2;    \
	VPSHUFB    lateIndexes<>(SB), Y0, Y3;     \
	VPMULLW    indexesToTop<>(SB), Y2, Y2;    \
	VPMULLW    indexesToTop<>(SB), Y3, Y3;    \
	VPSRLW     $13, Y2, Y2;                   \
	VPSRLW     $13, Y3, Y3;                   \
	VPACKUSWB  Y3, Y2, Y2;                    \
	VPSHUFB    Y2, Y1, out

// WRITE_RGB writes the first 12 bytes of each half of Y2, and 4 bytes more.
#define WRITE_RGB(row) \
	VMOVDQU      X2, row; \
	VEXTRACTI128 $1, Y2, 12 row

// Each of the macros for a row drops what it has used from the vectors.
#define BC1_ROW(row) \
	VPSHUFB rgbPixels<>(SB), Y0, Y2;   \
	VPADDB  rgbChannels<>(SB), Y2, Y2; \
	VPSHUFB Y2, Y1, Y2;                \
	VPSRLDQ $4, Y0, Y0;                \
	WRITE_RGB(row)

TEXT ·decodeBC1AVX2(SB), NOSPLIT, $0-32
	ARGUMENTS

pair:
	VMOVDQU (SI), X0
	VPERMQ  $0x50, Y0, Y0
	VPSHUFB endpointBytes<>(SB), Y0, Y1

	// Y3 is set for a block whose first endpoint is not the greater.
	VPSHUFD     $0x4E, Y1, Y3
	VPSUBUSW    Y3, Y1, Y3
	VPUNPCKLQDQ Y3, Y3, Y3
	VPCMPEQW    Y15, Y3, Y3

	COLOURS
	VPSRLW      $1, Y4, Y4
	VPUNPCKLQDQ Y15, Y4, Y4    // the mean, and black
	VPBLENDVB   Y3, Y4, Y2, Y2
	VPACKUSWB   Y2, Y1, Y1
	EACH_ROW(BC1_ROW)
	REPEAT(16, 24)

#define BC3_ROW(row) \
	VPSHUFB rgbaPixels<>(SB), Y0, Y2;   \
	VPADDB  rgbaChannels<>(SB), Y2, Y2; \
	VPSHUFB Y2, Y1, Y2;                 \
	VPSHUFB rgbaAlphas<>(SB), Y6, Y3;   \
	VPOR    Y3, Y2, Y2;                 \
	VMOVDQU Y2, row;                    \
	VPSRLDQ $4, Y0, Y0;                 \
	VPSRLDQ $4, Y6, Y6

TEXT ·decodeBC3AVX2(SB), NOSPLIT, $0-32
	ARGUMENTS

pair:
	VMOVDQU   (SI), Y0
	RAMP(Y6)
	VPSRLDQ   $8, Y0, Y0
	VPSHUFB   endpointBytes<>(SB), Y0, Y1
	COLOURS
	VPACKUSWB Y2, Y1, Y1
	EACH_ROW(BC3_ROW)
	REPEAT(32, 32)

TEXT ·decodeBC4AVX2(SB), NOSPLIT, $0-32
	ARGUMENTS

pair:
	VMOVDQU      (SI), X0
	VPERMQ       $0x50, Y0, Y0
	RAMP(Y0)
	VEXTRACTI128 $1, Y0, X1
	VPUNPCKLDQ   X1, X0, X2
	VPUNPCKHDQ   X1, X0, X3
	VMOVQ        X2, (DI)
	VPEXTRQ      $1, X2, (DI)(DX*1)
	VMOVQ        X3, (DI)(DX*2)
	VPEXTRQ      $1, X3, (DI)(R11*1)
	REPEAT(16, 8)

// BC5_ROW takes red from Y6 and green from Y7. It computes blue as normalBlues
// does; single precision is exact for so few bits.
#define BC5_ROW(row) \
	VPUNPCKLBW Y7, Y6, Y2;             \
	VPUNPCKLBW Y15, Y2, Y2;            \
	VPADDW     Y2, Y2, Y3;             \
	VPSUBW     fullWords<>(SB), Y3, Y3; \
	VPMADDWD   Y3, Y3, Y3;             \
	VPSUBD     Y3, Y14, Y3;            \
	VPMAXSD    Y15, Y3, Y3;            \
	VCVTDQ2PS  Y3, Y3;                 \
	VSQRTPS    Y3, Y3;                 \
	VCVTTPS2DQ Y3, Y3;                 \
	VPADDD     blueBias<>(SB), Y3, Y3; \
	VPSRLD     $1, Y3, Y3;             \
	VPSLLD     $24, Y3, Y3;            \
	VPOR       Y3, Y2, Y2;             \
	VPSHUFB    rgbOfWords<>(SB), Y2, Y2; \
	VPSRLDQ    $4, Y6, Y6;             \
	VPSRLDQ    $4, Y7, Y7;             \
	WRITE_RGB(row)

TEXT ·decodeBC5AVX2(SB), NOSPLIT, $0-32
	ARGUMENTS
	VMOVDQU fullSquared<>(SB), Y14

pair:
	VMOVDQU (SI), Y0
	RAMP(Y6)
	VPSRLDQ $8, Y0, Y0
	RAMP(Y7)
	EACH_ROW(BC5_ROW)
	REPEAT(32, 24)
