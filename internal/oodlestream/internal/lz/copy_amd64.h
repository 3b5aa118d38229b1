// The copies that the command loops share, and the registers that they use:
//
//	DI  output           BX  literal run
//	R9  literals         CX  match length
//	DX  latest distance  R8, R13, R15 and Y1 to Y4 are scratch
//
// Every loop keeps these bounds in its frame. It starts a command only while DI
// is at most outLimit and R9 at most literalLimit, and the margins behind those
// cover all copies of a fixed size. Longer copies check their own ends. DX is
// always from 1 to DI - windowStart when literals are written.
#define windowStart 0(SP)
#define outLimit 8(SP)
#define literalLimit 16(SP)
#define commandLimit 24(SP)

// ENTER loads the bounds and the registers from the cursor that R14 points to.
#define ENTER \
	MOVQ cursor_window(R14), DI;            \
	MOVQ DI, windowStart;                   \
	MOVQ (cursor_window+8)(R14), R8;        \
	SUBQ $const_outMargin, R8;              \
	CMPQ R8, cursor_stop(R14);              \
	CMOVQGT cursor_stop(R14), R8;           \
	ADDQ DI, R8;                            \
	MOVQ R8, outLimit;                      \
	ADDQ cursor_at(R14), DI;                \
	MOVQ cursor_literals(R14), R9;          \
	MOVQ (cursor_literals+16)(R14), R8;     \
	LEAQ -const_literalMargin(R9)(R8*1), R8; \
	MOVQ R8, literalLimit;                  \
	MOVQ cursor_commands(R14), SI;          \
	MOVQ (cursor_commands+8)(R14), R8;      \
	ADDQ SI, R8;                            \
	MOVQ R8, commandLimit;                  \
	MOVQ cursor_distance(R14), DX;          \
	LEAQ ·fields(SB), R12

// LEAVE records the progress. CX is the length of a match left undone, or 0.
#define LEAVE \
	SUBQ windowStart, DI;                  \
	MOVQ DI, cursor_at(R14);               \
	MOVQ DX, cursor_distance(R14);         \
	SUBQ cursor_literals(R14), R9;         \
	MOVQ R9, (cursor_progress+progress_literals)(R14); \
	SUBQ cursor_commands(R14), SI;         \
	MOVQ SI, (cursor_progress+progress_commands)(R14); \
	MOVQ CX, (cursor_progress+progress_match)(R14);    \
	VZEROUPPER

// CHECK_RUN goes to stop unless a long run of literals ends within both limits.
#define CHECK_RUN \
	LEAQ (DI)(BX*1), R8;   \
	CMPQ R8, outLimit;     \
	JGT  stop;             \
	LEAQ (R9)(BX*1), R8;   \
	CMPQ R8, literalLimit; \
	JGT  stop

// PLAIN_RUN and DELTA_RUN write BX literals and go to done. They read and write
// up to 32 bytes more, and advance nothing.
#define PLAIN_RUN(done) \
	XORL R8, R8;                \
plainStep:                      \
	VMOVDQU (R9)(R8*1), Y1;     \
	VMOVDQU Y1, (DI)(R8*1);     \
	ADDQ $32, R8;               \
	CMPQ R8, BX;                \
	JB   plainStep;             \
	JMP  done

// Up to a distance of 32 the latest period stays in a register, because loading
// what has only just been stored would stall. A chunk with few matches is mostly at
// the initial distance of 8. There a vector is the one before it plus the literals
// from 0, 8, 16 and 24 bytes back, for which Y4 keeps the previous ones.
#define DELTA_RUN(done) \
	XORL R8, R8;                \
	MOVQ DI, R13;               \
	SUBQ DX, R13;               \
	VMOVDQU (R13), Y1;          \
	CMPQ DX, $32;               \
	JA   deltaFar;              \
	CMPQ DX, $16;               \
	JA   deltaPeriod32;         \
	CMPQ DX, $8;                \
	JE   deltaWords;            \
deltaPeriod16:                  \
	VPADDB  (R9)(R8*1), X1, X1; \
	VMOVDQU X1, (DI)(R8*1);     \
	ADDQ DX, R8;                \
	CMPQ R8, BX;                \
	JB   deltaPeriod16;         \
	JMP  done;                  \
deltaWords:                     \
	VPBROADCASTQ X1, Y1;        \
	VPXOR Y4, Y4, Y4;           \
deltaFourWords:                 \
	VMOVDQU (R9)(R8*1), Y2;     \
	VPERM2I128 $0x21, Y2, Y4, Y3; \
	VPALIGNR $8, Y4, Y3, Y4;    \
	VPADDB  Y3, Y4, Y4;         \
	VPALIGNR $8, Y3, Y2, Y3;    \
	VPADDB  Y2, Y3, Y3;         \
	VPADDB  Y3, Y4, Y4;         \
	VPADDB  Y4, Y1, Y1;         \
	VMOVDQU Y1, (DI)(R8*1);     \
	VMOVDQA Y2, Y4;             \
	ADDQ $32, R8;               \
	CMPQ R8, BX;                \
	JB   deltaFourWords;        \
	JMP  done;                  \
deltaPeriod32:                  \
	VPADDB  (R9)(R8*1), Y1, Y1; \
	VMOVDQU Y1, (DI)(R8*1);     \
	ADDQ DX, R8;                \
	CMPQ R8, BX;                \
	JB   deltaPeriod32;         \
	JMP  done;                  \
deltaFar:                       \
	VMOVDQU (R13)(R8*1), Y1;    \
	VPADDB  (R9)(R8*1), Y1, Y1; \
	VMOVDQU Y1, (DI)(R8*1);     \
	ADDQ $32, R8;               \
	CMPQ R8, BX;                \
	JB   deltaFar;              \
	JMP  done

// SHORT_PLAIN and SHORT_DELTA write a run that fits one vector, and go to
// longRun with any other.
#define SHORT_PLAIN \
	CMPQ BX, $32;     \
	JA   longRun;     \
	VMOVDQU (R9), Y1; \
	VMOVDQU Y1, (DI)

#define ADD_VECTOR \
	MOVQ DI, R13;          \
	SUBQ DX, R13;          \
	VPADDB  (R13), X1, X1; \
	VMOVDQU X1, (DI)

#define SHORT_DELTA \
	CMPQ BX, $16;     \
	JA   longRun;     \
	CMPQ BX, DX;      \
	JA   longRun;     \
	VMOVDQU (R9), X1; \
	ADD_VECTOR

// MATCH_SOURCE points R13 to the source of the match, or leaves one from before
// the window for Go to refuse.
#define MATCH_SOURCE \
	MOVQ DI, R13;          \
	SUBQ DX, R13;          \
	CMPQ R13, windowStart; \
	JLT  leave

// SHORT_MATCH copies a match of up to 32 bytes, unless it overlaps its source.
// That sends a distance of 0 to longMatch too, as a new distance never comes
// with a length of 0.
#define SHORT_MATCH \
	CMPQ CX, DX;       \
	JA   longMatch;    \
	VMOVDQU (R13), Y1; \
	VMOVDQU Y1, (DI);  \
	ADDQ CX, DI

// LONG_MATCH copies any match and goes to done, or leaves it to Go if it has no
// distance or ends past outLimit. It writes up to 63 bytes more, and spoils AX.
// A short period is widened by a shuffle. A longer one is copied whole, which
// doubles what can be copied next.
#define LONG_MATCH(done) \
longMatch:                          \
	LEAQ (DI)(CX*1), R15;           \
	CMPQ R15, outLimit;             \
	JGT  leave;                     \
	CMPQ DX, $16;                   \
	JBE  shortPeriod;               \
	MOVQ DX, AX;                    \
matchSpan:                          \
	CMPQ CX, AX;                    \
	CMOVQCS CX, AX;                 \
	XORL R8, R8;                    \
matchStep:                          \
	VMOVDQU (R13)(R8*1), Y1;        \
	VMOVDQU 32(R13)(R8*1), Y2;      \
	VMOVDQU Y1, (DI)(R8*1);         \
	VMOVDQU Y2, 32(DI)(R8*1);       \
	ADDQ $64, R8;                   \
	CMPQ R8, AX;                    \
	JB   matchStep;                 \
	ADDQ AX, DI;                    \
	SUBQ AX, CX;                    \
	JZ   done;                      \
	ADDQ AX, AX;                    \
	JMP  matchSpan;                 \
shortPeriod:                        \
	TESTQ DX, DX;                   \
	JZ   leave;                     \
	IMUL3Q $period__size, DX, AX;   \
	LEAQ ·periods(SB), R8;          \
	VBROADCASTI128 (R13), Y1;       \
	VPSHUFB (period_shuffle+32)(R8)(AX*1), Y1, Y2; \
	VPSHUFB period_shuffle(R8)(AX*1), Y1, Y1;      \
	MOVQ period_step(R8)(AX*1), AX; \
periodStep:                         \
	VMOVDQU Y1, (DI);               \
	VMOVDQU Y2, 32(DI);             \
	ADDQ AX, DI;                    \
	CMPQ DI, R15;                   \
	JB   periodStep;                \
	MOVQ R15, DI;                   \
	JMP  done

// LENGTH puts a command's literal run or match length in to, given the offset of
// its field, the command in AX and the length value that it might take.
#define LENGTH(field, value, to) \
	MOVL value, to;                              \
	ANDL (field+lengthField_mask)(R12)(AX*8), to; \
	ADDL (field+lengthField_base)(R12)(AX*8), to
