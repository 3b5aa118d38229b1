//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "copy_amd64.h"

#define FIELD(name) (commandFields_leviathan+name)
#define LITERAL_AT leviathanProgress_literals(R14)
#define commandStart 32(SP)

// Besides the registers of copy_amd64.h:
//
//	SI   commands                   AX   the command
//	R10  new distances              R12  fields
//	R11  length values, from front  R14  the leviathanProgress
//	BP   length values, from back   Y0   recent distances
//
// The lists have room for all that the commands could take, so they go
// unchecked. So do strings of which there are several: they lie in scratch
// memory, which has room for a whole chunk behind any of them.

// POSITION puts the output position modulo count in R8.
#define POSITION(count) \
	MOVQ DI, R8;          \
	SUBQ windowStart, R8; \
	ANDL $(count-1), R8

// A command is fetched first, and taken only once its literals are written.
#define FETCH_SINGLE MOVBLZX (SI), AX
#define TAKE_SINGLE INCQ SI

// With split commands SI only counts them, and CX says which string is in use.
#define FETCH_SPLIT \
	POSITION(const_commandStrings);               \
	MOVL R8, CX;                                  \
	MOVL leviathanProgress_commands(R14)(R8*4), R8; \
	ADDQ commandStart, R8;                        \
	MOVBLZX (R8), AX

#define TAKE_SPLIT \
	INCL leviathanProgress_commands(R14)(CX*4); \
	INCQ SI

// Each mode has three parts: the usual run, which falls through to match; any
// other run; and the step past a run that has been written.
#define LONG_PLAIN CHECK_RUN; PLAIN_RUN(match)
#define LONG_DELTA CHECK_RUN; DELTA_RUN(match)
#define PASS_SINGLE ADDQ BX, DI; ADDQ BX, R9

// In this mode R9 follows string 0, and each run takes its first literal from
// string 1, whose offset counts from firstLiterals.
#define firstLiterals 40(SP)
#define FIRST_LITERAL \
	MOVL 4+LITERAL_AT, R8; \
	ADDQ firstLiterals, R8

#define SHORT_FIRST \
	CMPQ BX, $16;            \
	JA   longRun;            \
	CMPQ BX, DX;             \
	JA   longRun;            \
	FIRST_LITERAL;           \
	VMOVDQU (R9), X1;        \
	VPSLLDQ $1, X1, X1;      \
	VPINSRB $0, (R8), X1, X1; \
	ADD_VECTOR

#define LONG_FIRST \
	CHECK_RUN;         \
	FIRST_LITERAL;     \
	MOVBLZX (R8), R8;  \
	MOVQ DI, R13;      \
	SUBQ DX, R13;      \
	ADDB (R13), R8;    \
	MOVB R8, (DI);     \
	INCQ DI;           \
	DECQ BX;           \
	DELTA_RUN(afterRest); \
afterRest:             \
	DECQ DI;           \
	INCQ BX;           \
	JMP  match

#define PASS_FIRST \
	ADDQ BX, DI;            \
	CMPQ BX, $1;            \
	ADCQ $-1, R9;           \
	ADDQ BX, R9;            \
	CMPQ BX, $1;            \
	SBBL $-1, 4+LITERAL_AT

// The modes with 4 and 16 strings move DI themselves and leave R9 at the start
// of the strings. TAKE needs neither DI nor BX.
#define PASS_NOTHING
#define NO_LONG_RUN

#define CHECK_OUTPUT \
	LEAQ (DI)(BX*1), R8; \
	CMPQ R8, outLimit;   \
	JGT  stop

// A step takes four bytes from each string, and as many of the 16 as the run and
// the distance allow.
#define DELTA4 \
	CHECK_OUTPUT;                      \
literals:                              \
	MOVL $16, R15;                     \
	CMPQ DX, R15;                      \
	CMOVQCS DX, R15;                   \
	CMPQ BX, R15;                      \
	CMOVQCS BX, R15;                   \
	MOVL LITERAL_AT, R8;               \
	VMOVD (R9)(R8*1), X1;              \
	MOVL 4+LITERAL_AT, R8;             \
	VPINSRD $1, (R9)(R8*1), X1, X1;    \
	MOVL 8+LITERAL_AT, R8;             \
	VPINSRD $2, (R9)(R8*1), X1, X1;    \
	MOVL 12+LITERAL_AT, R8;            \
	VPINSRD $3, (R9)(R8*1), X1, X1;    \
	POSITION(4);                       \
	SHLL $5, R8;                       \
	VPSHUFB (commandFields_interleavings+interleaving_shuffle)(R12)(R8*1), X1, X1; \
	ADD_VECTOR;                        \
	VMOVD R15, X2;                     \
	VPBROADCASTD X2, X2;               \
	VPADDD (commandFields_interleavings+interleaving_round)(R12)(R8*1), X2, X2; \
	VPSRLD $2, X2, X2;                 \
	VPADDD LITERAL_AT, X2, X2;         \
	VMOVDQU X2, LITERAL_AT;            \
	ADDQ R15, DI;                      \
	SUBQ R15, BX;                      \
	JNZ  literals

#define DELTA16 \
	TESTL BX, BX;                 \
	JZ   match;                   \
	CHECK_OUTPUT;                 \
literals:                         \
	POSITION(16);                 \
	MOVL LITERAL_AT(R8*4), R15;   \
	INCL LITERAL_AT(R8*4);        \
	MOVBLZX (R9)(R15*1), R15;     \
	MOVQ DI, R13;                 \
	SUBQ DX, R13;                 \
	ADDB (R13), R15;              \
	MOVB R15, (DI);               \
	INCQ DI;                      \
	DECL BX;                      \
	JNZ  literals

#define ORDER1 \
	TESTL BX, BX;                 \
	JZ   match;                   \
	CHECK_OUTPUT;                 \
	MOVBLZX -1(DI), R15;          \
literals:                         \
	MOVL R15, R13;                \
	SHRL $4, R13;                 \
	MOVBLZX leviathanProgress_nextLiterals(R14)(R13*1), R15; \
	MOVL LITERAL_AT(R13*4), R8;   \
	INCL R8;                      \
	MOVL R8, LITERAL_AT(R13*4);   \
	MOVBLZX (R9)(R8*1), R8;       \
	MOVB R8, leviathanProgress_nextLiterals(R14)(R13*1); \
	MOVB R15, (DI);               \
	INCQ DI;                      \
	DECL BX;                      \
	JNZ  literals

#define LEVIATHAN(FETCH, TAKE, SHORT_RUN, LONG_RUN, PASS_RUN) \
	MOVQ l+0(FP), R14;                            \
	ENTER;                                        \
	MOVQ SI, commandStart;                        \
	MOVQ R9, firstLiterals;                       \
	MOVQ d+8(FP), R8;                             \
	LEAQ Decoder_distances(R8), R10;              \
	LEAQ Decoder_lengths(R8), R11;                \
	MOVQ leviathanRun_back(R14), BP;              \
	LEAQ (R11)(BP*4), BP;                         \
	VMOVDQU leviathanRun_recent(R14), Y0;         \
	MOVQ used+16(FP), R14;                        \
	JMP  next;                                    \
	PCALIGN $64;                                  \
command:                                          \
	FETCH;                                        \
	LENGTH(FIELD(lzFields_run), (R11), BX);       \
	SHORT_RUN;                                    \
match:                                            \
	TAKE;                                         \
	PASS_RUN;                                     \
	ADDQ FIELD(lzFields_runStep)(R12)(AX*8), R11; \
	LENGTH(FIELD(lzFields_length), -4(BP), CX);   \
	SUBQ FIELD(lzFields_lengthStep)(R12)(AX*8), BP;    \
	VPBROADCASTD (R10), Y1;                            \
	ADDQ FIELD(lzFields_distanceStep)(R12)(AX*8), R10; \
	VPBLENDD $0x80, Y1, Y0, Y0;                        \
	ANDL $0xE0, AX;                                    \
	VMOVDQU FIELD(lzFields_reorder)(R12)(AX*1), Y1;    \
	VPERMD Y0, Y1, Y0;                            \
	VMOVD X0, DX;                                 \
	MATCH_SOURCE;                                 \
	CMPQ CX, $32;                                 \
	JA   longMatch;                               \
	SHORT_MATCH;                                  \
next:                                             \
	CMPQ DI, outLimit;                            \
	JGT  stop;                                    \
	CMPQ R9, literalLimit;                        \
	JGT  stop;                                    \
	CMPQ SI, commandLimit;                        \
	JB   command;                                 \
stop:                                             \
	XORL CX, CX;                                  \
leave:                                            \
	MOVQ l+0(FP), R14;                            \
	VMOVDQU Y0, leviathanRun_recent(R14);         \
	MOVQ d+8(FP), R8;                             \
	LEAQ Decoder_distances(R8), AX;               \
	SUBQ AX, R10;                                 \
	SHRQ $2, R10;                                 \
	MOVQ R10, leviathanRun_distances(R14);        \
	LEAQ Decoder_lengths(R8), AX;                 \
	SUBQ AX, R11;                                 \
	SHRQ $2, R11;                                 \
	MOVQ R11, leviathanRun_front(R14);            \
	SUBQ AX, BP;                                  \
	SARQ $2, BP;                                  \
	MOVQ BP, leviathanRun_back(R14);              \
	LEAVE;                                        \
	RET;                                          \
longRun:                                          \
	LONG_RUN;                                     \
	LONG_MATCH(next)

#define LOOPS(single, split, SHORT_RUN, LONG_RUN, PASS_RUN) \
TEXT single(SB), NOSPLIT, $48-32;                                      \
	LEVIATHAN(FETCH_SINGLE, TAKE_SINGLE, SHORT_RUN, LONG_RUN, PASS_RUN); \
TEXT split(SB), NOSPLIT, $48-32;                                       \
	LEVIATHAN(FETCH_SPLIT, TAKE_SPLIT, SHORT_RUN, LONG_RUN, PASS_RUN)

LOOPS(leviathanDelta<>, leviathanDeltaSplit<>, SHORT_DELTA, LONG_DELTA, PASS_SINGLE)
LOOPS(leviathanPlain<>, leviathanPlainSplit<>, SHORT_PLAIN, LONG_PLAIN, PASS_SINGLE)
LOOPS(leviathanFirst<>, leviathanFirstSplit<>, SHORT_FIRST, LONG_FIRST, PASS_FIRST)
LOOPS(leviathanDelta4<>, leviathanDelta4Split<>, DELTA4, NO_LONG_RUN, PASS_NOTHING)
LOOPS(leviathanOrder1<>, leviathanOrder1Split<>, ORDER1, NO_LONG_RUN, PASS_NOTHING)
LOOPS(leviathanDelta16<>, leviathanDelta16Split<>, DELTA16, NO_LONG_RUN, PASS_NOTHING)

#define LIST(mode, single, split) \
DATA loops<>+(16*mode)(SB)/8, $single(SB); \
DATA loops<>+(16*mode+8)(SB)/8, $split(SB)

LIST(const_modeDelta, leviathanDelta<>, leviathanDeltaSplit<>)
LIST(const_modePlain, leviathanPlain<>, leviathanPlainSplit<>)
LIST(const_modeDeltaFirst, leviathanFirst<>, leviathanFirstSplit<>)
LIST(const_modeDelta4, leviathanDelta4<>, leviathanDelta4Split<>)
LIST(const_modeOrder1, leviathanOrder1<>, leviathanOrder1Split<>)
LIST(const_modeDelta16, leviathanDelta16<>, leviathanDelta16Split<>)
GLOBL loops<>(SB), RODATA, $96

// func leviathanLoop(l *leviathanRun, d *Decoder, used *leviathanProgress, loop int)
TEXT ·leviathanLoop(SB), NOSPLIT, $0-32
	MOVQ loop+24(FP), AX
	LEAQ loops<>(SB), BX
	JMP  (BX)(AX*8)
