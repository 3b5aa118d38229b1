//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "copy_amd64.h"

#define nearLimit 32(SP)
#define halfStart 40(SP)
#define lengths 48(SP)
#define lengthLimit 56(SP)

// A command with no long length has at most seven literals.
#define FEW_PLAIN \
	MOVQ (R9), R8; \
	MOVQ R8, (DI)

#define FEW_DELTA \
	CMPQ BX, DX;       \
	JA   longRun;      \
	MOVQ DI, R13;      \
	SUBQ DX, R13;      \
	VMOVQ (R13), X1;   \
	VPADDB (R9), X1, X1; \
	VMOVQ X1, (DI)

// ROOM lowers BP to the number of commands that can start with at within limit,
// when each moves it on by at most 1<<shift, or goes to stop if none can.
#define ROOM(at, limit, shift) \
	MOVQ limit, R8;  \
	SUBQ at, R8;     \
	JLT  stop;       \
	SHRQ $shift, R8; \
	INCQ R8;         \
	CMPQ R8, BP;     \
	CMOVQCS R8, BP

// CLOSE_MATCH copies up to 16 bytes from a distance of up to 16, as arrays of small
// records have. A vector would overlap the latest stores and wait for them to
// retire, so it loads words, and the second only if it is needed.
#define CLOSE_MATCH \
	CMPQ DX, $8;      \
	JB   longMatch;   \
	MOVQ (R13), R8;   \
	MOVQ R8, (DI);    \
	CMPL CX, $8;      \
	CMOVQLS R12, R13; \
	MOVQ 8(R13), R8;  \
	MOVQ R8, 8(DI)

// TAKE_FAR sets the distance from the next far offset. Far sources are seldom in
// the cache, so it also asks for that of the eighth after it.
#define TAKE_FAR \
	MOVL (R11), DX;     \
	MOVL 32(R11), R8;   \
	ADDQ $4, R11;       \
	MOVQ halfStart, R15; \
	SUBQ R15, DX;       \
	ADDQ DI, DX;        \
	SUBQ R8, R15;       \
	PREFETCHT0 (R15)

// Besides the registers of copy_amd64.h:
//
//	SI   commands        AX   the command
//	R10  near distances  R12  fields
//	R11  far offsets     R14  the mermaidRun
//	BP   the end of a batch of commands, whose bounds are checked at once
//
// The far offsets go unchecked: a far match is at least eight bytes long, and
// their list has room for a half's worth behind it. Unaligned stores bound the loop,
// so the far commands, whose matches need a wider one, are worth a branch.
#define MERMAID(FEW_LITERALS, LONG_RUN) \
	ENTER;                                   \
	MOVQ mermaidRun_near(R14), R10;          \
	MOVQ (mermaidRun_near+16)(R14), R8;      \
	LEAQ -2(R10)(R8*1), R8;                  \
	MOVQ R8, nearLimit;                      \
	MOVQ mermaidRun_far(R14), R11;           \
	MOVQ mermaidRun_halfStart(R14), R8;      \
	ADDQ windowStart, R8;                    \
	MOVQ R8, halfStart;                      \
	MOVQ mermaidRun_lengths(R14), R8;        \
	MOVQ R8, lengths;                        \
	ADDQ (mermaidRun_lengths+8)(R14), R8;    \
	MOVQ R8, lengthLimit;                    \
batch:                                       \
	MOVQ commandLimit, BP;                   \
	SUBQ SI, BP;                             \
	JZ   stop;                               \
	ROOM(R9, literalLimit, 3);               \
	ROOM(R10, nearLimit, 1);                 \
outRoom:                                     \
	ROOM(DI, outLimit, 5);                   \
	ADDQ SI, BP;                             \
	JMP  command;                            \
	PCALIGN $64;                             \
command:                                     \
	MOVBLZX (SI), AX;                        \
	CMPL AX, $const_firstShort;              \
	JB   farCommand;                         \
	MOVL AX, BX;                             \
	ANDL $7, BX;                             \
	FEW_LITERALS;                            \
match:                                       \
	INCQ SI;                                 \
	ADDQ BX, DI;                             \
	ADDQ BX, R9;                             \
	RORXL $3, AX, CX;                        \
	ANDL $15, CX;                            \
	MOVWLZX (R10), R8;                       \
	CMPL AX, $const_firstRepeat;             \
	CMOVQCS R8, DX;                          \
	ADDQ commandFields_nearStep(R12)(AX*8), R10; \
	MATCH_SOURCE;                            \
	CMPQ DX, $16;                            \
	JBE  closeMatch;                         \
	VMOVDQU (R13), X1;                       \
	VMOVDQU X1, (DI);                        \
copied:                                      \
	ADDQ CX, DI;                             \
	PREFETCHT0 256(DI);                      \
	CMPQ SI, BP;                             \
	JB   command;                            \
	JMP  batch;                              \
closeMatch:                                  \
	CLOSE_MATCH;                             \
	JMP  copied;                             \
farCommand:                                  \
	CMPL AX, $const_longFarMatch;            \
	JBE  longCommand;                        \
	INCQ SI;                                 \
	LEAL 5(AX), CX;                          \
	TAKE_FAR;                                \
	MATCH_SOURCE;                            \
	SHORT_MATCH;                             \
	CMPQ SI, BP;                             \
	JB   command;                            \
	JMP  batch;                              \
longCommand:                                 \
	MOVQ lengths, R15;                       \
	CMPQ R15, lengthLimit;                   \
	JAE  stop;                               \
	MOVBLZX (R15), CX;                       \
	INCQ R15;                                \
	CMPL CX, $const_maxShortLength;          \
	JBE  haveLength;                         \
	ADDQ $2, R15;                            \
	CMPQ R15, lengthLimit;                   \
	JA   stop;                               \
	MOVWLZX -2(R15), R8;                     \
	LEAL (CX)(R8*4), CX;                     \
haveLength:                                  \
	CMPL AX, $const_longNearMatch;           \
	JB   longLiterals;                       \
	MOVQ R15, lengths;                       \
	JE   longNear;                           \
	ADDL $const_minLongFar, CX;              \
	TAKE_FAR;                                \
	JMP  longSource;                         \
longNear:                                    \
	ADDL $const_minLongNear, CX;             \
	MOVWLZX (R10), DX;                       \
	ADDQ $2, R10;                            \
longSource:                                  \
	INCQ SI;                                 \
	MATCH_SOURCE;                            \
	LONG_MATCH(afterMatch);                  \
afterMatch:                                  \
	SUBQ SI, BP;                             \
	JNZ  outRoom;                            \
	JMP  batch;                              \
longLiterals:                                \
	LEAL const_minLongLiterals(CX), BX;      \
	CHECK_RUN;                               \
	MOVQ R15, lengths;                       \
longRun:                                     \
	LONG_RUN(afterRun);                      \
afterRun:                                    \
	TESTL AX, AX;                            \
	JNZ  match;                              \
	INCQ SI;                                 \
	ADDQ BX, DI;                             \
	ADDQ BX, R9;                             \
	JMP  batch;                              \
stop:                                        \
	XORL CX, CX;                             \
leave:                                       \
	LEAVE;                                   \
	SUBQ mermaidRun_near(R14), R10;          \
	SUBQ mermaidRun_far(R14), R11;           \
	SHRQ $2, R11;                            \
	MOVQ lengths, R8;                        \
	SUBQ mermaidRun_lengths(R14), R8;        \
	MOVQ used+8(FP), AX;                     \
	MOVQ R10, mermaidProgress_near(AX);      \
	MOVQ R11, mermaidProgress_far(AX);       \
	MOVQ R8, mermaidProgress_lengths(AX)

// func mermaidPlain(m *mermaidRun, used *mermaidProgress)
TEXT ·mermaidPlain(SB), NOSPLIT, $64-16
	MOVQ m+0(FP), R14
	MERMAID(FEW_PLAIN, PLAIN_RUN)
	RET

// func mermaidDelta(m *mermaidRun, used *mermaidProgress)
TEXT ·mermaidDelta(SB), NOSPLIT, $64-16
	MOVQ m+0(FP), R14
	MERMAID(FEW_DELTA, DELTA_RUN)
	RET
