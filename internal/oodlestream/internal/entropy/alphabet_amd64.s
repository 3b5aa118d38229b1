//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// OPEN takes the forward reader in R14 apart: SI is its region, R12 its position
// and R13 the offset of the last word within its capacity. Bits from past the
// region's length do no harm, as the caller then refuses the description.
#define OPEN \
	MOVQ const_readerRegion(R14), SI;       \
	MOVQ (const_readerRegion+16)(R14), R13; \
	SUBQ $8, R13;                           \
	MOVQ const_readerPosition(R14), R12

// PEEK puts at least the next 57 bits at the top of DX, and spoils AX.
#define PEEK \
	MOVQ   R12, AX;        \
	SHRQ   $3, AX;         \
	CMPQ   AX, R13;        \
	JGT    decline;        \
	MOVQ   (SI)(AX*1), DX; \
	BSWAPQ DX;             \
	MOVL   R12, AX;        \
	ANDL   $7, AX;         \
	SHLXQ  AX, DX, DX

// UNARY_BYTE writes the numbers that end in the next byte. R10 counts the zeros
// that the bytes before it left over.
#define UNARY_BYTE \
	ROLQ    $8, DX;          \
	MOVBLZX DX, AX;          \
	MOVQ    (BX)(AX*8), R8;  \
	ADDQ    R10, R8;         \
	MOVQ    R8, (DI)(CX*1);  \
	POPCNTL AX, R8;          \
	ADDQ    R8, CX;          \
	ADDL    $8, R10;         \
	TZCNTL  AX, R8;          \
	CMOVLCC R8, R10

// No word of 56 bits is all zeros, so every number fits a byte. A word may write
// 64 bytes past the count.
//
// func readUnaryBMI2(a *alphabet, r *bitstream.Reader, count int) bool
TEXT ·readUnaryBMI2(SB), NOSPLIT, $0-25
	MOVQ a+0(FP), DI
	ADDQ $alphabet_unary, DI
	MOVQ r+8(FP), R14
	OPEN
	LEAQ ·unaryNumbers(SB), BX
	XORL CX, CX
	XORL R10, R10

word:
	PEEK
	MOVQ DX, R11
	SHRQ $8, R11
	JZ   decline
	UNARY_BYTE
	UNARY_BYTE
	UNARY_BYTE
	UNARY_BYTE
	UNARY_BYTE
	UNARY_BYTE
	UNARY_BYTE
	ADDQ $56, R12
	CMPQ CX, count+16(FP)
	JB   word

	// Step back to the one that ended the last number wanted.
	SUBQ   count+16(FP), CX
	XORL   AX, AX
	BTSQ   CX, AX
	PDEPQ  R11, AX, AX
	TZCNTQ AX, AX
	SUBQ   AX, R12
	MOVQ   R12, const_readerPosition(R14)
	MOVB   $1, ret+24(FP)
	RET

decline:
	MOVB $0, ret+24(FP)
	RET

DATA counting<>+0(SB)/8, $0x0706050403020100
DATA counting<>+8(SB)/8, $0x0F0E0D0C0B0A0908
DATA counting<>+16(SB)/8, $0x1716151413121110
DATA counting<>+24(SB)/8, $0x1F1E1D1C1B1A1918
GLOBL counting<>(SB), RODATA|NOPTR, $32

// LENGTH reads 1<<width + bits(width) into R8, for the width in AX.
#define LENGTH \
	CMPL  AX, $8;     \
	JA    decline;    \
	ADDQ  AX, R12;    \
	RORXQ $1, DX, R8; \
	BTSQ  $63, R8;    \
	SHLXQ AX, DX, DX; \
	NOTL  AX;         \
	SHRXQ AX, R8, R8

// LIST writes the symbols from index R9 up to R8, and up to 31 more. A symbol is
// its index plus the gaps so far, which are in R10.
#define LIST(step) \
step:                                      \
	LEAL         (R9)(R10*1), AX;          \
	VMOVD        AX, X0;                   \
	VPBROADCASTB X0, Y0;                   \
	VPADDB       counting<>(SB), Y0, Y0;   \
	VMOVDQU      Y0, alphabet_symbols(DI)(R9*1); \
	ADDQ         $32, R9;                  \
	CMPQ         R9, R8;                   \
	JB           step;                     \
	MOVQ         R8, R9

// func readShapeAVX2(a *alphabet, r *bitstream.Reader) bool
TEXT ·readShapeAVX2(SB), NOSPLIT, $0-17
	MOVQ a+0(FP), DI
	MOVQ r+8(FP), R14
	OPEN
	MOVQ alphabet_size(DI), R11
	MOVQ alphabet_shapeCount(DI), CX
	LEAQ alphabet_unary(DI)(R11*1), BX
	XORL R9, R9
	XORL R10, R10
	TESTL $1, CX
	JZ   next
	PEEK
	DECQ BX
	INCQ CX
	JMP  gap

pair:
	PEEK
	MOVBLZX (BX), AX
	LENGTH
	ADDQ R9, R8
	CMPQ R8, R11
	JAE  decline
	LIST(run)

gap:
	MOVBLZX 1(BX), AX
	INCL AX
	LENGTH
	LEAQ -1(R10)(R8*1), R10
	ADDQ $2, BX
	SUBQ $2, CX

next:
	TESTQ CX, CX
	JNZ  pair
	MOVQ R11, R8
	LIST(lastRun)
	ADDQ R11, R10
	CMPQ R10, $256
	JA   decline
	MOVQ R12, const_readerPosition(R14)
	MOVB $1, ret+16(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ret+16(FP)
	VZEROUPPER
	RET

#define BYTES(value, to) \
	MOVL         $(value), AX; \
	VMOVD        AX, to;       \
	VPBROADCASTB to, to

// FOLDED puts eight folded changes in to, from quotients and the next remainders.
// A quotient from 32 up is invalid, and any other leaves the change within a byte.
#define FOLDED(at, to) \
	MOVQ   (huffmanCode_alphabet+alphabet_unary+at)(DI)(CX*1), R8; \
	TESTQ  R8, R15;    \
	JNZ    decline;    \
	SHLXQ  BX, R8, R8; \
	SHRXQ  R10, DX, to; \
	PDEPQ  R11, to, to; \
	BSWAPQ to;         \
	ADDQ   R8, to

// The estimate is a running total of the changes, so 16 lengths are worked out at
// once. Bytes suffice: up to the first invalid length, no total leaves 0 to 43.
//
// func addSplitAVX2(h *huffmanCode, remainders *bitstream.Reader, rice uint) bool
TEXT ·addSplitAVX2(SB), NOSPLIT, $0-25
	MOVQ  h+0(FP), DI
	MOVQ  remainders+8(FP), R14
	OPEN
	MOVQ  rice+16(FP), BX
	LEAQ  (BX*8), R9
	MOVQ  R9, R10
	NEGQ  R10
	MOVQ  $0x0101010101010101, AX
	SHLXQ BX, AX, R11
	SUBQ  AX, R11
	MOVQ  $0xE0E0E0E0E0E0E0E0, R15
	MOVQ  (huffmanCode_alphabet+alphabet_size)(DI), R14
	BYTES(1, X8)
	BYTES(0x7F, X9)
	BYTES(0x3F, X10)
	BYTES(15, X11)
	BYTES(const_maxCodeLength+1, X12)
	BYTES(const_splitEstimate, X7)
	XORL  CX, CX

lengths:
	PEEK
	FOLDED(0, AX)
	VMOVQ   AX, X0
	SHLXQ   R9, DX, DX
	FOLDED(8, AX)
	VPINSRQ $1, AX, X0, X0
	LEAQ    (R12)(R9*2), R12

	// X0 = the changes.
	VPAND    X8, X0, X1
	VPCMPEQB X8, X1, X1
	VPSRLW   $1, X0, X0
	VPAND    X9, X0, X0
	VPXOR    X1, X0, X0

	// X1 = the estimates after each, X7 the last of them.
	VPSLLDQ $1, X0, X1
	VPADDB  X0, X1, X1
	VPSLLDQ $2, X1, X2
	VPADDB  X2, X1, X1
	VPSLLDQ $4, X1, X2
	VPADDB  X2, X1, X1
	VPSLLDQ $8, X1, X2
	VPADDB  X2, X1, X1
	VPADDB  X7, X1, X1
	VPSHUFB X11, X1, X7

	VPSUBB  X0, X1, X1
	VPSRLW  $2, X1, X1
	VPAND   X10, X1, X1
	VPADDB  X8, X0, X0
	VPADDB  X1, X0, X0
	VPMINUB X12, X0, X0
	VMOVDQU X0, huffmanCode_lengths(DI)(CX*1)
	ADDQ    $16, CX
	CMPQ    CX, R14
	JB      lengths
	MOVB    $1, ret+24(FP)
	RET

decline:
	MOVB $0, ret+24(FP)
	RET
