//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "copy_amd64.h"

#define FIELD(name) (commandFields_kraken+name)

// A JOINED macro writes a match together with the literals of the next command, or
// goes to apart if they are too long. It does not advance the output.
//
// A load that overlaps several recent stores must wait for them all to retire. So
// MATCH_BYTES loads the second half of a source only if it is needed, and
// otherwise any other memory.
#define MATCH_BYTES(length) \
	VMOVDQU (R13), X2;  \
	CMPQ length, $16;   \
	CMOVQLS R12, R13;   \
	VINSERTI128 $1, 16(R13), Y2, Y2

#define JOINED_PLAIN \
	CMPQ CX, $32;     \
	JA   longMatch;   \
	CMPQ CX, DX;      \
	JA   longMatch;   \
	CMPQ BX, $16;     \
	JA   apart;       \
	MATCH_BYTES(CX);  \
	VMOVDQU Y2, (DI); \
	VMOVDQU (R9), X1; \
	VMOVDQU X1, (DI)(CX*1)

// Delta literals are added to the bytes behind the source of the match, so one
// load and one store serve both.
#define JOINED_DELTA \
	LEAQ (CX)(BX*1), R8;     \
	CMPQ R8, $32;            \
	JA   apart;              \
	CMPQ R8, DX;             \
	JA   apart;              \
	CMPQ BX, $16;            \
	JA   apart;              \
	MOVQ R12, R15;           \
	SUBQ CX, R15;            \
	VBROADCASTI128 (R9), Y1; \
	VPSHUFB (commandFields_delay+32)(R15), Y1, Y1; \
	MATCH_BYTES(R8);         \
	VPADDB Y2, Y1, Y1;       \
	VMOVDQU Y1, (DI)

// DECODE_MATCH steps past the literals of the command in AX, which have been
// written, and finds the length, the distance and the source of its match.
#define DECODE_MATCH \
	INCQ SI;                                            \
	ADDQ BX, DI;                                        \
	ADDQ BX, R9;                                        \
	ADDQ FIELD(lzFields_runStep)(R12)(AX*8), R11;       \
	LENGTH(FIELD(lzFields_length), (R11), CX);          \
	ADDQ FIELD(lzFields_lengthStep)(R12)(AX*8), R11;    \
	VPINSRD $3, (R10), X0, X0;                          \
	ADDQ FIELD(lzFields_distanceStep)(R12)(AX*8), R10;  \
	ANDL $0xC0, AX;                                     \
	VPSHUFB FIELD(lzFields_reorder)(R12)(AX*1), X0, X0; \
	VMOVD X0, DX;                                       \
	MATCH_SOURCE

// Besides the registers of copy_amd64.h:
//
//	SI   commands       AX   the command
//	R10  new distances  R12  fields
//	R11  length values  R14  commandLimit
//	X0   recent distances
//
// The literals move no faster than the output, so one bound serves both: while DI
// is at most BP, neither has passed its limit. The lists have room for all that the
// commands could take, so they go unchecked.
#define KRAKEN(SHORT_RUN, LONG_RUN, JOINED) \
	ENTER;                                   \
	LEAQ Decoder_distances(BP), R10;         \
	LEAQ Decoder_lengths(BP), R11;           \
	VMOVDQU krakenRun_recent(R14), X0;       \
	MOVQ commandLimit, R14;                  \
bound:                                       \
	MOVQ literalLimit, BP;                   \
	SUBQ R9, BP;                             \
	ADDQ DI, BP;                             \
	CMPQ BP, outLimit;                       \
	CMOVQGT outLimit, BP;                    \
	CMPQ DI, BP;                             \
	JGT  stop;                               \
	JMP  next;                               \
	PCALIGN $64;                             \
join:                                        \
	MOVBLZX (SI), AX;                        \
	LENGTH(FIELD(lzFields_run), (R11), BX);  \
	JOINED;                                  \
	ADDQ CX, DI;                             \
match:                                       \
	DECODE_MATCH;                            \
	CMPQ SI, R14;                            \
	JAE  leave;                              \
	CMPQ DI, BP;                             \
	JLE  join;                               \
	CMPQ DI, outLimit;                       \
	JGT  leave;                              \
apart:                                       \
	CMPQ CX, $32;                            \
	JA   longMatch;                          \
	SHORT_MATCH;                             \
next:                                        \
	CMPQ DI, BP;                             \
	JGT  bound;                              \
	CMPQ SI, R14;                            \
	JAE  stop;                               \
	MOVBLZX (SI), AX;                        \
	LENGTH(FIELD(lzFields_run), (R11), BX);  \
	SHORT_RUN;                               \
	JMP  match;                              \
stop:                                        \
	XORL CX, CX;                             \
leave:                                       \
	MOVQ k+0(FP), R14;                       \
	VMOVDQU X0, krakenRun_recent(R14);       \
	SUBQ d+8(FP), R10;                       \
	SUBQ $Decoder_distances, R10;            \
	SHRQ $2, R10;                            \
	MOVQ R10, krakenRun_distances(R14);      \
	SUBQ d+8(FP), R11;                       \
	SUBQ $Decoder_lengths, R11;              \
	SHRQ $2, R11;                            \
	MOVQ R11, krakenRun_lengths(R14);        \
	LEAVE;                                   \
	JMP  end;                                \
longRun:                                     \
	CHECK_RUN;                               \
	LONG_RUN(match);                         \
	LONG_MATCH(next);                        \
end:

// func krakenPlain(k *krakenRun, d *Decoder)
TEXT ·krakenPlain(SB), NOSPLIT, $32-16
	MOVQ k+0(FP), R14
	MOVQ d+8(FP), BP
	KRAKEN(SHORT_PLAIN, PLAIN_RUN, JOINED_PLAIN)
	RET

// func krakenDelta(k *krakenRun, d *Decoder)
TEXT ·krakenDelta(SB), NOSPLIT, $32-16
	MOVQ k+0(FP), R14
	MOVQ d+8(FP), BP
	KRAKEN(SHORT_DELTA, DELTA_RUN, JOINED_DELTA)
	RET
