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

// Besides the registers of copy_amd64.h:
//
//	SI   commands       AX   the command
//	R10  new distances  R12  fields
//	R11  length values  R14  the krakenRun
//	X0   recent distances
//
// The lists have room for all that the commands could take, so they go unchecked.
#define KRAKEN(SHORT_RUN, LONG_RUN, JOINED) \
	ENTER;                                        \
	LEAQ Decoder_distances(BP), R10;              \
	LEAQ Decoder_lengths(BP), R11;                \
	VMOVDQU krakenRun_recent(R14), X0;            \
	JMP  next;                                    \
	PCALIGN $64;                                  \
match:                                            \
	INCQ SI;                                      \
	ADDQ BX, DI;                                  \
	ADDQ BX, R9;                                  \
	ADDQ FIELD(lzFields_runStep)(R12)(AX*8), R11; \
	LENGTH(FIELD(lzFields_length), (R11), CX);    \
	ADDQ FIELD(lzFields_lengthStep)(R12)(AX*8), R11;   \
	VPBROADCASTD (R10), X1;                            \
	ADDQ FIELD(lzFields_distanceStep)(R12)(AX*8), R10; \
	VPBLENDD $8, X1, X0, X0;                           \
	ANDL $0xC0, AX;                                    \
	VPSHUFB FIELD(lzFields_reorder)(R12)(AX*1), X0, X0; \
	VMOVD X0, DX;                                 \
	MATCH_SOURCE;                                 \
	CMPQ DI, outLimit;                            \
	JGT  leave;                                   \
	CMPQ R9, literalLimit;                        \
	JGT  leave;                                   \
	CMPQ SI, commandLimit;                        \
	JAE  leave;                                   \
	MOVBLZX (SI), AX;                             \
	LENGTH(FIELD(lzFields_run), (R11), BX);       \
	JOINED;                                       \
	ADDQ CX, DI;                                  \
	JMP  match;                                   \
apart:                                            \
	CMPQ CX, $32;                                 \
	JA   longMatch;                               \
	SHORT_MATCH;                                  \
next:                                             \
	CMPQ DI, outLimit;                            \
	JGT  stop;                                    \
	CMPQ R9, literalLimit;                        \
	JGT  stop;                                    \
	CMPQ SI, commandLimit;                        \
	JAE  stop;                                    \
	MOVBLZX (SI), AX;                             \
	LENGTH(FIELD(lzFields_run), (R11), BX);       \
	SHORT_RUN;                                    \
	JMP  match;                                   \
stop:                                             \
	XORL CX, CX;                                  \
leave:                                            \
	VMOVDQU X0, krakenRun_recent(R14);            \
	SUBQ BP, R10;                                 \
	SUBQ $Decoder_distances, R10;                 \
	SHRQ $2, R10;                                 \
	MOVQ R10, krakenRun_distances(R14);           \
	SUBQ BP, R11;                                 \
	SUBQ $Decoder_lengths, R11;                   \
	SHRQ $2, R11;                                 \
	MOVQ R11, krakenRun_lengths(R14);             \
	LEAVE;                                        \
	JMP  end;                                     \
longRun:                                          \
	CHECK_RUN;                                    \
	LONG_RUN(match);                              \
	LONG_MATCH(next);                             \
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
