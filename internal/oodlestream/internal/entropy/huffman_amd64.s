//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Both loops keep the table in BX. Any 11 bits are a valid index, and any entry
// has a length from 1 to 11. The symbols of a round are gathered in a vector,
// which is stored whole.
#define GATHER(index, at, round) VPINSRB $(at), huffmanTable_symbols(BX)(index*1), round, round

#define POSITION(stream) (triple_positions+8*stream)

// Three streams are bound by latency, so a refill must not wait for a load. Each
// has its bits, a count of them (in the low six bits of a register) and a pointer
// to the bytes that come next, which are loaded early and shifted into place.
// DX is the complement of the index mask.
#define TAKE(bits, count, at) \
	ANDNL   bits, DX, CX;                       \
	MOVBLZX huffmanTable_lengths(BX)(CX*1), AX; \
	SHRXQ   AX, bits, bits;                     \
	SUBL    AX, count;                          \
	GATHER(CX, at, X0)

#define TAKE_THREE(at) \
	TAKE(R8, R11, (at));     \
	TAKE(R9, R12, (at+1));   \
	TAKE(R10, R13, (at+2))

// TOP_UP adds the word in CX to a stream, and leaves the number of bytes that fitted in CX.
#define TOP_UP(bits, count) \
	SHLXQ count, CX, CX; \
	ORQ   CX, bits;      \
	ANDNL BP, count, CX; \
	SHRL  $3, CX;        \
	ORL   $56, count

// FIRST drops the bits of a stream's first word that lie before the position in CX.
#define FIRST(bits, count) \
	ANDL  $7, CX;         \
	SHRXQ CX, bits, bits; \
	MOVL  $56, count;     \
	SUBL  CX, count

#define FIRST_FORWARD(stream, bits, count, next) \
	MOVQ POSITION(stream)(AX), CX; \
	MOVQ CX, next;                 \
	SHRQ $3, next;                 \
	ADDQ firstWord, next;          \
	MOVQ (next), bits;             \
	ADDQ $7, next;                 \
	FIRST(bits, count)

// RECORD stores the position of a stream whose pointer has moved by the bytes in moved.
#define RECORD(stream, moved, count) \
	SHLQ $3, moved;    \
	ANDL $63, count;   \
	SUBQ count, moved; \
	MOVQ moved, POSITION(stream)(AX)

#define firstWord 0(SP)
#define lastWord 8(SP)
#define lastRound 16(SP)

// func huffmanThree(t *triple, table *huffmanTable) int
TEXT ·huffmanThree(SB), NOSPLIT, $24-24
	MOVQ t+0(FP), AX
	MOVQ table+8(FP), BX
	MOVL $~(const_huffmanSlots-1), DX
	MOVL $63, BP
	MOVQ triple_out(AX), DI
	MOVQ (triple_out+8)(AX), CX
	LEAQ -16(DI)(CX*1), CX
	MOVQ CX, lastRound
	MOVQ triple_data(AX), R14
	MOVQ R14, firstWord
	ADDQ (triple_data+8)(AX), R14
	SUBQ $8, R14
	MOVQ R14, lastWord

	FIRST_FORWARD(0, R8, R11, SI)
	FIRST_FORWARD(2, R10, R13, R15)
	MOVQ   POSITION(1)(AX), CX
	MOVQ   CX, R9
	SHRQ   $3, R9
	SUBQ   R9, R14
	MOVQ   (R14), R9
	BSWAPQ R9
	SUBQ   $7, R14
	FIRST(R9, R12)
	JMP    next

	PCALIGN $32
round:
	MOVQ   (SI), CX
	TOP_UP(R8, R11)
	ADDQ   CX, SI
	MOVQ   (R14), CX
	BSWAPQ CX
	TOP_UP(R9, R12)
	SUBQ   CX, R14
	MOVQ   (R15), CX
	TOP_UP(R10, R13)
	ADDQ   CX, R15
	VPXOR  X0, X0, X0
	TAKE_THREE(0)
	TAKE_THREE(3)
	TAKE_THREE(6)
	TAKE_THREE(9)
	TAKE_THREE(12)
	VMOVDQU X0, (DI)
	ADDQ   $const_huffmanRound, DI

next:
	CMPQ SI, lastWord
	JA   done
	CMPQ R15, lastWord
	JA   done
	CMPQ R14, firstWord
	JB   done
	CMPQ DI, lastRound
	JBE  round

done:
	MOVQ t+0(FP), AX
	SUBQ firstWord, SI
	RECORD(0, SI, R11)
	MOVQ lastWord, CX
	SUBQ R14, CX
	RECORD(1, CX, R12)
	SUBQ firstWord, R15
	RECORD(2, R15, R13)
	SUBQ triple_out(AX), DI
	MOVQ DI, ret+16(FP)
	RET

// Six streams are bound by the number of instructions too, so their words are never
// shifted. Each has a field for BEXTR instead: the width of an index, and in the low
// byte the bits used of its word. The address of that word is in the frame.
#define ADDRESS(index) (8*index)(SP)
#define indexWidth (const_maxCodeLength<<8)

// R15 is the field that gives the whole bytes used.
#define LOAD_FORWARD(index, field, word) \
	BEXTRL R15, field, AX;      \
	MOVQ   ADDRESS(index), R14; \
	MOVQ   (R14)(AX*1), word;   \
	ADDQ   AX, R14;             \
	MOVQ   R14, ADDRESS(index); \
	ANDL   $(indexWidth+7), field

#define LOAD_BACKWARD(index, field, word) \
	BEXTRL R15, field, AX;      \
	MOVQ   ADDRESS(index), R14; \
	SUBQ   AX, R14;             \
	MOVBEQ (R14), word;         \
	MOVQ   R14, ADDRESS(index); \
	ANDL   $(indexWidth+7), field

#define SYMBOL(field, word, at) \
	BEXTRQ field, word, AX;                       \
	ADDB   huffmanTable_lengths(BX)(AX*1), field; \
	GATHER(AX, at, X0)

#define SYMBOLS(at, field0, field1, field2) \
	SYMBOL(field1, DX, at+1); \
	SYMBOL(field0, CX, at);   \
	SYMBOL(field2, BP, at+2)

// The CPU overlaps the rounds of the two triples, which can thus share registers.
#define ROUND(index, out, field0, field1, field2) \
	LOAD_BACKWARD((index+1), field1, DX); \
	LOAD_FORWARD((index), field0, CX);    \
	LOAD_FORWARD((index+2), field2, BP);  \
	VPXOR   X0, X0, X0;                   \
	SYMBOLS(0, field0, field1, field2);   \
	SYMBOLS(3, field0, field1, field2);   \
	SYMBOLS(6, field0, field1, field2);   \
	SYMBOLS(9, field0, field1, field2);   \
	SYMBOLS(12, field0, field1, field2);  \
	VMOVDQU X0, (out);                    \
	ADDQ    $const_huffmanRound, out

// OPEN_STREAM and CLOSE_STREAM turn a position into an address and a field, and
// back. BP is the stream's first word, and move is ADDQ or SUBQ.
#define OPEN_STREAM(stream, index, field, move) \
	MOVQ POSITION(stream)(AX), field; \
	MOVQ field, CX;                   \
	SHRQ $3, CX;                      \
	MOVQ BP, DX;                      \
	move CX, DX;                      \
	MOVQ DX, ADDRESS(index);          \
	ANDL $7, field;                   \
	ORL  $indexWidth, field

#define CLOSE_STREAM(stream, field, from, to) \
	MOVQ to, CX;                       \
	SUBQ from, CX;                     \
	LEAQ -indexWidth(field)(CX*8), CX; \
	MOVQ CX, POSITION(stream)(AX)

#define TO_LAST_WORD \
	ADDQ (triple_data+8)(AX), BP; \
	SUBQ $8, BP

#define OPEN(index, out, field0, field1, field2) \
	MOVQ triple_out(AX), out;                \
	MOVQ triple_data(AX), BP;                \
	OPEN_STREAM(0, (index), field0, ADDQ);   \
	OPEN_STREAM(2, (index+2), field2, ADDQ); \
	TO_LAST_WORD;                            \
	OPEN_STREAM(1, (index+1), field1, SUBQ)

#define CLOSE(index, field0, field1, field2) \
	MOVQ triple_data(AX), BP;                        \
	CLOSE_STREAM(0, field0, BP, ADDRESS((index)));   \
	CLOSE_STREAM(2, field2, BP, ADDRESS((index+2))); \
	TO_LAST_WORD;                                    \
	CLOSE_STREAM(1, field1, ADDRESS((index+1)), BP)

#define outEnd ADDRESS(6)

// func huffmanSix(t *[2]triple, table *huffmanTable, rounds int)
TEXT ·huffmanSix(SB), NOSPLIT, $56-24
	MOVQ   table+8(FP), BX
	MOVL   $(5<<8|3), R15
	MOVQ   t+0(FP), AX
	OPEN(0, DI, R8, R9, R10)
	ADDQ   $triple__size, AX
	OPEN(3, SI, R11, R12, R13)
	MOVQ   rounds+16(FP), CX
	IMUL3Q $const_huffmanRound, CX, CX
	ADDQ   DI, CX
	MOVQ   CX, outEnd

	PCALIGN $64
round:
	ROUND(0, DI, R8, R9, R10)
	ROUND(3, SI, R11, R12, R13)
	CMPQ DI, outEnd
	JB   round

	MOVQ t+0(FP), AX
	CLOSE(0, R8, R9, R10)
	ADDQ $triple__size, AX
	CLOSE(3, R11, R12, R13)
	RET
