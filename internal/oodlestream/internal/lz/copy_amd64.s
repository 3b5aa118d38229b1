//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "copy_amd64.h"

// func addLiteralsAVX2(out, literals *byte, n, distance int)
TEXT ·addLiteralsAVX2(SB), NOSPLIT, $0-32
	MOVQ out+0(FP), DI
	MOVQ literals+8(FP), R9
	MOVQ n+16(FP), BX
	MOVQ distance+24(FP), DX
	DELTA_RUN(done)

done:
	VZEROUPPER
	RET
