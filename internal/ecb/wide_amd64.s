//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// NEXT_KEY turns older, the round key before last, into the next one. word picks
// the word of AESKEYGENASSIST's result: 0xFF rotated, 0xAA only substituted.
#define NEXT_KEY(older, newer, constant, word) \
	AESKEYGENASSIST $constant, newer, X2; \
	PSHUFD $word, X2, X2;                 \
	MOVO   older, X3;                     \
	PSLLO  $4, X3;                        \
	PXOR   X3, older;                     \
	MOVO   older, X3;                     \
	PSLLO  $8, X3;                        \
	PXOR   X3, older;                     \
	PXOR   X2, older

// Decryption takes the keys backward, the inner ones through InvMixColumns.
#define STORE_INNER(key, round) \
	AESIMC key, X2; \
	MOVOU  X2, (16*(14-round))(DI)

#define TWO_KEYS(constant, round) \
	NEXT_KEY(X0, X1, constant, 0xFF); \
	STORE_INNER(X0, round);           \
	NEXT_KEY(X1, X0, 0, 0xAA);        \
	STORE_INNER(X1, (round+1))

// func expandKey(keys *roundKeys, key *[32]byte)
TEXT ·expandKey(SB), NOSPLIT, $0-16
	MOVQ  keys+0(FP), DI
	MOVQ  key+8(FP), SI
	MOVOU (SI), X0
	MOVOU 16(SI), X1
	MOVOU X0, (16*14)(DI)
	STORE_INNER(X1, 1)
	TWO_KEYS(0x01, 2)
	TWO_KEYS(0x02, 4)
	TWO_KEYS(0x04, 6)
	TWO_KEYS(0x08, 8)
	TWO_KEYS(0x10, 10)
	TWO_KEYS(0x20, 12)
	NEXT_KEY(X0, X1, 0x40, 0xFF)
	MOVOU X0, (DI)
	RET

// DECRYPT is the loop of both functions, given how to load, store and apply a
// round key to eight registers. The length of buf is a positive multiple of
// stride, and each pass touches exactly one stride.
#define DECRYPT(stride, LOAD, ROUND, STORE, first, inner, last) \
next:                   \
	LOAD;               \
	ROUND(first, 0);    \
	ROUND(inner, 1);    \
	ROUND(inner, 2);    \
	ROUND(inner, 3);    \
	ROUND(inner, 4);    \
	ROUND(inner, 5);    \
	ROUND(inner, 6);    \
	ROUND(inner, 7);    \
	ROUND(inner, 8);    \
	ROUND(inner, 9);    \
	ROUND(inner, 10);   \
	ROUND(inner, 11);   \
	ROUND(inner, 12);   \
	ROUND(inner, 13);   \
	ROUND(last, 14);    \
	STORE;              \
	ADDQ $stride, DI;   \
	SUBQ $stride, CX;   \
	JNZ  next

#define LOAD_X \
	MOVOU 0(DI), X0;  MOVOU 16(DI), X1; MOVOU 32(DI), X2; MOVOU 48(DI), X3; \
	MOVOU 64(DI), X4; MOVOU 80(DI), X5; MOVOU 96(DI), X6; MOVOU 112(DI), X7

#define STORE_X \
	MOVOU X0, 0(DI);  MOVOU X1, 16(DI); MOVOU X2, 32(DI); MOVOU X3, 48(DI); \
	MOVOU X4, 64(DI); MOVOU X5, 80(DI); MOVOU X6, 96(DI); MOVOU X7, 112(DI)

#define ROUND_X(op, round) \
	MOVOU (16*round)(SI), X8;                   \
	op X8, X0; op X8, X1; op X8, X2; op X8, X3; \
	op X8, X4; op X8, X5; op X8, X6; op X8, X7

// func decryptAESNI(keys *roundKeys, buf []byte)
TEXT ·decryptAESNI(SB), NOSPLIT, $0-32
	MOVQ keys+0(FP), SI
	MOVQ buf_base+8(FP), DI
	MOVQ buf_len+16(FP), CX
	DECRYPT(const_aesniStride, LOAD_X, ROUND_X, STORE_X, PXOR, AESDEC, AESDECLAST)
	RET

#define LOAD_Y \
	VMOVDQU 0(DI), Y0;   VMOVDQU 32(DI), Y1;  VMOVDQU 64(DI), Y2;  VMOVDQU 96(DI), Y3; \
	VMOVDQU 128(DI), Y4; VMOVDQU 160(DI), Y5; VMOVDQU 192(DI), Y6; VMOVDQU 224(DI), Y7

#define STORE_Y \
	VMOVDQU Y0, 0(DI);   VMOVDQU Y1, 32(DI);  VMOVDQU Y2, 64(DI);  VMOVDQU Y3, 96(DI); \
	VMOVDQU Y4, 128(DI); VMOVDQU Y5, 160(DI); VMOVDQU Y6, 192(DI); VMOVDQU Y7, 224(DI)

#define ROUND_Y(op, round) \
	VBROADCASTI128 (16*round)(SI), Y8;                          \
	op Y8, Y0, Y0; op Y8, Y1, Y1; op Y8, Y2, Y2; op Y8, Y3, Y3; \
	op Y8, Y4, Y4; op Y8, Y5, Y5; op Y8, Y6, Y6; op Y8, Y7, Y7

// func decryptVAES(keys *roundKeys, buf []byte)
TEXT ·decryptVAES(SB), NOSPLIT, $0-32
	MOVQ keys+0(FP), SI
	MOVQ buf_base+8(FP), DI
	MOVQ buf_len+16(FP), CX
	DECRYPT(const_vaesStride, LOAD_Y, ROUND_Y, STORE_Y, VPXOR, VAESDEC, VAESDECLAST)
	VZEROUPPER
	RET
