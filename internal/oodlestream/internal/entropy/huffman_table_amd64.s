//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// The symbols are not sorted. Those of each length are found by comparing 64
// lengths at a time, as a count in memory would make each wait for the last.
//
//	DI  the huffmanCode  R8   the length      R11  free codewords
//	SI  slotsFromEnd     R9   11 less that    R12  symbols not placed
//	CX  a group of 64    R10  symbols in all  R13  entries so far
//
// func buildAVX2(h *huffmanCode) bool
TEXT ·buildAVX2(SB), NOSPLIT, $0-9
	MOVQ h+0(FP), DI
	LEAQ ·slotsFromEnd(SB), SI
	MOVQ (huffmanCode_alphabet+alphabet_size)(DI), R10
	MOVQ R10, R12
	MOVL $1, R8
	MOVL $(const_maxCodeLength-1), R9
	MOVL $1, R11
	MOVL $1, R13

length:
	ADDQ R11, R11
	JZ   double
	CMPQ R11, R12
	JA   decline
	CMPQ R12, R10
	JE   search

double:
	LEAQ (DI)(R13*1), DX
	XORL AX, AX

vector:
	VMOVDQU (huffmanCode_table+huffmanTable_lengths)(DI)(AX*1), Y1
	VMOVDQU (huffmanCode_table+huffmanTable_symbols)(DI)(AX*1), Y2
	VMOVDQU Y1, (huffmanCode_table+huffmanTable_lengths)(DX)(AX*1)
	VMOVDQU Y2, (huffmanCode_table+huffmanTable_symbols)(DX)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, R13
	JB      vector
	TESTQ   R11, R11
	JZ      nextLength

search:
	VMOVD        R8, X0
	VPBROADCASTB X0, Y0
	MOVQ         DI, CX
	MOVQ         R10, R14

	// R14 counts the symbols from this group on.
group:
	VPCMPEQB  huffmanCode_lengths(CX), Y0, Y1
	VPCMPEQB  (huffmanCode_lengths+32)(CX), Y0, Y2
	VPMOVMSKB Y1, BX
	VPMOVMSKB Y2, AX
	SHLQ      $32, AX
	ORQ       AX, BX
	BZHIQ     R14, BX, AX
	CMPQ      R14, $64
	CMOVQCS   AX, BX
	POPCNTQ   BX, AX
	JZ        nextGroup
	CMPQ      AX, R11
	JA        decline
	SUBQ      AX, R12

symbol:
	TZCNTQ  BX, AX
	MOVBLZX (huffmanCode_alphabet+alphabet_symbols)(CX)(AX*1), AX
	DECQ    R11
	MOVWLZX (SI)(R11*2), DX
	SHRXL   R9, DX, DX
	MOVB    R8, (huffmanCode_table+huffmanTable_lengths)(DI)(DX*1)
	MOVB    AX, (huffmanCode_table+huffmanTable_symbols)(DI)(DX*1)
	BLSRQ   BX, BX
	JNZ     symbol

nextGroup:
	ADDQ $64, CX
	SUBQ $64, R14
	JGT  group

nextLength:
	ADDQ  R13, R13
	INCL  R8
	DECL  R9
	JGE   length
	ORQ   R11, R12
	SETEQ ret+8(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ret+8(FP)
	VZEROUPPER
	RET
