//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Both loops keep the table in BX and the complement of its index mask in DX.
// Any 11 bits are a valid index, and any entry has a length from 1 to 11.
#define SYMBOL(bits, to) \
	ANDNL   bits, DX, AX;   \
	MOVWLZX (BX)(AX*2), AX; \
	SHRXQ   AX, bits, bits; \
	MOVB    AH, to

#define POSITION(stream) (triple_positions+8*stream)

// Three streams are bound by latency, so a refill must not wait for a load. Each
// has its bits, a count of them (in the low six bits of a register) and a pointer
// to the bytes that come next, which are loaded early and shifted into place.
#define TAKE(bits, count, at) \
	SYMBOL(bits, at(DI)); \
	SUBL AX, count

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
	LEAQ -const_huffmanRound(DI)(CX*1), CX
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
	TAKE_THREE(0)
	TAKE_THREE(3)
	TAKE_THREE(6)
	TAKE_THREE(9)
	TAKE_THREE(12)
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

// Six streams leave no registers for counts. Each word is loaded with its top bit
// set, so its leading zeros say how many bits have been shifted out. The address
// that it came from is in the frame.
#define ADDRESS(index) (8*index)(SP)

#define LOAD_FORWARD(index, bits) \
	LZCNTQ bits, CX;           \
	SHRXL  R15, CX, AX;        \
	MOVQ   ADDRESS(index), BP; \
	MOVQ   R14, bits;          \
	ORQ    (BP)(AX*1), bits;   \
	ADDQ   AX, BP;             \
	MOVQ   BP, ADDRESS(index); \
	ANDL   $7, CX;             \
	SHRXQ  CX, bits, bits

#define LOAD_BACKWARD(index, bits) \
	LZCNTQ bits, CX;           \
	SHRXL  R15, CX, AX;        \
	MOVQ   ADDRESS(index), BP; \
	SUBQ   AX, BP;             \
	MOVQ   (BP), bits;         \
	MOVQ   BP, ADDRESS(index); \
	BSWAPQ bits;               \
	ORQ    R14, bits;          \
	ANDL   $7, CX;             \
	SHRXQ  CX, bits, bits

#define TAKE_SIX(at) \
	SYMBOL(R9, (at+1)(DI));  \
	SYMBOL(R12, (at+1)(SI)); \
	SYMBOL(R8, (at)(DI));    \
	SYMBOL(R10, (at+2)(DI)); \
	SYMBOL(R11, (at)(SI));   \
	SYMBOL(R13, (at+2)(SI))

// OPEN_STREAM and CLOSE_STREAM turn a position into an address and a marker bit,
// and back. BP is the stream's first word, and move is ADDQ or SUBQ.
#define OPEN_STREAM(stream, index, bits, move) \
	MOVQ  POSITION(stream)(AX), CX; \
	MOVQ  BP, ADDRESS(index);       \
	SHRXQ R15, CX, bits;            \
	move  bits, ADDRESS(index);     \
	ANDL  $7, CX;                   \
	SHRXQ CX, R14, bits

#define CLOSE_STREAM(stream, bits, from, to) \
	MOVQ   to, CX;           \
	SUBQ   from, CX;         \
	LZCNTQ bits, bits;       \
	LEAQ   (bits)(CX*8), CX; \
	MOVQ   CX, POSITION(stream)(AX)

#define TO_LAST_WORD \
	ADDQ (triple_data+8)(AX), BP; \
	SUBQ $8, BP

#define OPEN(index, out, bits0, bits1, bits2) \
	MOVQ triple_out(AX), out;               \
	MOVQ triple_data(AX), BP;               \
	OPEN_STREAM(0, (index), bits0, ADDQ);   \
	OPEN_STREAM(2, (index+2), bits2, ADDQ); \
	TO_LAST_WORD;                           \
	OPEN_STREAM(1, (index+1), bits1, SUBQ)

#define CLOSE(index, bits0, bits1, bits2) \
	MOVQ triple_data(AX), BP;                       \
	CLOSE_STREAM(0, bits0, BP, ADDRESS((index)));   \
	CLOSE_STREAM(2, bits2, BP, ADDRESS((index+2))); \
	TO_LAST_WORD;                                   \
	CLOSE_STREAM(1, bits1, ADDRESS((index+1)), BP)

#define outEnd ADDRESS(6)

// func huffmanSix(t *[2]triple, table *huffmanTable, rounds int)
TEXT ·huffmanSix(SB), NOSPLIT, $56-24
	MOVQ   table+8(FP), BX
	MOVL   $~(const_huffmanSlots-1), DX
	MOVQ   $(1<<63), R14
	MOVL   $3, R15
	MOVQ   t+0(FP), AX
	OPEN(0, DI, R8, R9, R10)
	ADDQ   $triple__size, AX
	OPEN(3, SI, R11, R12, R13)
	MOVQ   rounds+16(FP), CX
	IMUL3Q $const_huffmanRound, CX, CX
	ADDQ   DI, CX
	MOVQ   CX, outEnd

	PCALIGN $32
round:
	LOAD_BACKWARD(1, R9)
	LOAD_BACKWARD(4, R12)
	LOAD_FORWARD(0, R8)
	LOAD_FORWARD(2, R10)
	LOAD_FORWARD(3, R11)
	LOAD_FORWARD(5, R13)
	TAKE_SIX(0)
	TAKE_SIX(3)
	TAKE_SIX(6)
	TAKE_SIX(9)
	TAKE_SIX(12)
	ADDQ $const_huffmanRound, DI
	ADDQ $const_huffmanRound, SI
	CMPQ DI, outEnd
	JB   round

	MOVQ t+0(FP), AX
	CLOSE(0, R8, R9, R10)
	ADDQ $triple__size, AX
	CLOSE(3, R11, R12, R13)
	RET
