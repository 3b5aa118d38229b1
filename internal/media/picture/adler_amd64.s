//go:build !noasm

#include "textflag.h"

DATA  places<>+0(SB)/8, $0x191A1B1C1D1E1F20
DATA  places<>+8(SB)/8, $0x1112131415161718
DATA  places<>+16(SB)/8, $0x090A0B0C0D0E0F10
DATA  places<>+24(SB)/8, $0x0102030405060708
GLOBL places<>(SB), RODATA|NOPTR, $32

#define TOTAL(y, x, out) \
	VEXTRACTI128 $1, y, X3; \
	VPADDD       X3, x, x;  \
	VPHADDD      x, x, x;   \
	VPHADDD      x, x, x;   \
	VMOVD        x, out

// func sumVectors(data *byte, vectors int) (plain, weighted uint32)
TEXT ·sumVectors(SB), NOSPLIT, $0-24
	MOVQ     data+0(FP), SI
	MOVQ     vectors+8(FP), CX
	VMOVDQU  places<>(SB), Y13
	VPCMPEQW Y14, Y14, Y14
	VPSRLW   $15, Y14, Y14     // ones
	VPXOR    Y15, Y15, Y15
	VPXOR    Y0, Y0, Y0        // the bytes
	VPXOR    Y1, Y1, Y1        // the bytes, by their place in their vector
	VPXOR    Y2, Y2, Y2        // the bytes, by the vectors that follow theirs

vector:
	VMOVDQU    (SI), Y3
	VPADDD     Y0, Y2, Y2
	VPSADBW    Y15, Y3, Y4
	VPADDD     Y4, Y0, Y0
	VPMADDUBSW Y13, Y3, Y3
	VPMADDWD   Y14, Y3, Y3
	VPADDD     Y3, Y1, Y1
	ADDQ       $32, SI
	DECQ       CX
	JNZ        vector

	VPSLLD $5, Y2, Y2
	VPADDD Y2, Y1, Y1
	TOTAL(Y0, X0, AX)
	TOTAL(Y1, X1, BX)
	MOVL   AX, plain+16(FP)
	MOVL   BX, weighted+20(FP)
	VZEROUPPER
	RET
