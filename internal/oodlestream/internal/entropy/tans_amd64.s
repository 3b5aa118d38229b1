//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// A slot has its width in the low byte, where BZHI and SHRX look for a count, and
// CX sums the widths there. No state can leave the table.
#define STEP(state, at) \
	MOVL  (BX)(state*4), AX; \
	BZHIL AX, DX, state;     \
	SHRXQ AX, DX, DX;        \
	ADDL  AX, CX;            \
	MOVB  AH, (at)(DI);      \
	SHRL  $16, AX;           \
	ADDL  AX, state

// FIVE_STEPS takes at most 55 bits from the word in DX.
#define FIVE_STEPS(position, at) \
	MOVL    position, AX;  \
	ANDL    $7, AX;        \
	SHRXQ   AX, DX, DX;    \
	XORL    CX, CX;        \
	STEP(R8, at);          \
	STEP(R9, at+1);        \
	STEP(R10, at+2);       \
	STEP(R11, at+3);       \
	STEP(R12, at+4);       \
	MOVBLZX CX, CX;        \
	ADDQ    CX, position

#define STATE(i) (tansStreams_states+8*i)(AX)
#define lastWord 0(SP)
#define lastRound 8(SP)

// func tansSteps(s *tansStreams, slots *[maxTANSSlots]tansSlot) int
TEXT ·tansSteps(SB), NOSPLIT, $16-24
	MOVQ s+0(FP), AX
	MOVQ slots+8(FP), BX
	MOVQ tansStreams_out(AX), DI
	MOVQ (tansStreams_out+8)(AX), CX
	LEAQ -10(DI)(CX*1), CX
	MOVQ CX, lastRound
	MOVQ tansStreams_data(AX), SI
	MOVQ (tansStreams_data+8)(AX), CX
	SUBQ $8, CX
	MOVQ CX, lastWord
	MOVQ tansStreams_positions(AX), R13
	MOVQ (tansStreams_positions+8)(AX), R14
	MOVQ STATE(0), R8
	MOVQ STATE(1), R9
	MOVQ STATE(2), R10
	MOVQ STATE(3), R11
	MOVQ STATE(4), R12
	JMP  next

	PCALIGN $32
round:
	MOVQ   (SI)(DX*1), DX
	FIVE_STEPS(R13, 0)
	MOVQ   (SI)(R15*1), DX
	BSWAPQ DX
	FIVE_STEPS(R14, 5)
	ADDQ   $10, DI

next:
	MOVQ R13, DX
	SHRQ $3, DX
	CMPQ DX, lastWord
	JGT  done
	MOVQ R14, AX
	SHRQ $3, AX
	MOVQ lastWord, R15
	SUBQ AX, R15
	JLT  done
	CMPQ DI, lastRound
	JLE  round

done:
	MOVQ s+0(FP), AX
	MOVQ R13, tansStreams_positions(AX)
	MOVQ R14, (tansStreams_positions+8)(AX)
	MOVQ R8, STATE(0)
	MOVQ R9, STATE(1)
	MOVQ R10, STATE(2)
	MOVQ R11, STATE(3)
	MOVQ R12, STATE(4)
	SUBQ tansStreams_out(AX), DI
	MOVQ DI, ret+16(FP)
	RET
