//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "copy_amd64.h"

#define FIELD(name) (commandFields_kraken+name)

// Besides the registers of copy_amd64.h:
//
//	SI   commands       AX   the command
//	R10  new distances  R12  fields
//	R11  length values  R14  the krakenRun
//	X0   recent distances
//
// The lists have room for all that the commands could take, so they go unchecked.
#define KRAKEN(SHORT_RUN, LONG_RUN) \
	ENTER;                                        \
	LEAQ Decoder_distances(BP), R10;              \
	LEAQ Decoder_lengths(BP), R11;                \
	VMOVDQU krakenRun_recent(R14), X0;            \
	JMP  next;                                    \
	PCALIGN $64;                                  \
command:                                          \
	MOVBLZX (SI), AX;                             \
	LENGTH(FIELD(lzFields_run), (R11), BX);       \
	SHORT_RUN;                                    \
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
	KRAKEN(SHORT_PLAIN, PLAIN_RUN)
	RET

// func krakenDelta(k *krakenRun, d *Decoder)
TEXT ·krakenDelta(SB), NOSPLIT, $32-16
	MOVQ k+0(FP), R14
	MOVQ d+8(FP), BP
	KRAKEN(SHORT_DELTA, DELTA_RUN)
	RET
