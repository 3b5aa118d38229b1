//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// TURN multiplies the points in re and im by the twiddles at byte w of DI, and
// stores them at index. It overwrites X12 to X15.
#define TURN(re, im, w, index) \
	MOVUPS (w)(DI), X12               \
	MOVUPS (w+16)(DI), X13            \
	MOVAPS re, X14                    \
	MOVAPS im, X15                    \
	MULPS  X12, re                    \
	MULPS  X13, X15                   \
	MULPS  X13, X14                   \
	MULPS  X12, im                    \
	SUBPS  X15, re                    \
	ADDPS  X14, im                    \
	MOVUPS re, spectrum_re(SI)(index*1) \
	MOVUPS im, spectrum_im(SI)(index*1)

// SPLIT leaves a+b in sum, and a-b in a.
#define SPLIT(a, b, sum) \
	MOVAPS a, sum \
	ADDPS  b, sum \
	SUBPS  b, a

// func butterflies(s *spectrum, points, span int, twiddles []laneTwiddles)
TEXT ·butterflies(SB), NOSPLIT, $0-48
	MOVQ s+0(FP), SI
	MOVQ points+8(FP), AX
	LEAQ (SI)(AX*4), R11 // the end of the real parts
	MOVQ span+16(FP), R8
	SHLQ $2, R8          // the bytes from the first input to the second
	LEAQ (R8)(R8*1), R9  // to the third
	LEAQ (R8)(R8*2), R10 // to the fourth

run:
	MOVQ twiddles_base+24(FP), DI
	MOVQ twiddles_len+32(FP), CX

lanes:
	MOVUPS spectrum_re(SI), X0
	MOVUPS spectrum_im(SI), X1
	MOVUPS spectrum_re(SI)(R9*1), X4
	MOVUPS spectrum_im(SI)(R9*1), X5
	SPLIT(X0, X4, X8)
	SPLIT(X1, X5, X9)
	MOVUPS spectrum_re(SI)(R8*1), X2
	MOVUPS spectrum_im(SI)(R8*1), X3
	MOVUPS spectrum_re(SI)(R10*1), X6
	MOVUPS spectrum_im(SI)(R10*1), X7
	SPLIT(X2, X6, X10)
	SPLIT(X3, X7, X11)

	// The first and third outputs come from the sums.
	SPLIT(X8, X10, X4)
	SPLIT(X9, X11, X5)
	MOVUPS X4, spectrum_re(SI)
	MOVUPS X5, spectrum_im(SI)
	TURN(X8, X9, 32, R9)

	// The second and fourth come from the differences, one of them times i.
	SPLIT(X0, X3, X6)
	SPLIT(X1, X2, X7)
	TURN(X0, X7, 0, R8)
	TURN(X6, X1, 64, R10)

	ADDQ $16, SI
	ADDQ $96, DI
	DECQ CX
	JNZ  lanes

	ADDQ R10, SI
	CMPQ SI, R11
	JB   run
	RET
