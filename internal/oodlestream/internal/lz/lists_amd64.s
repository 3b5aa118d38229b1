//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define VECTOR(name, a, b, c, d) \
DATA name+0(SB)/8, $a;  \
DATA name+8(SB)/8, $b;  \
DATA name+16(SB)/8, $c; \
DATA name+24(SB)/8, $d; \
GLOBL name(SB), RODATA|NOPTR, $32

// Widens the even bytes of eight into the low lane, and the odd ones into the high.
VECTOR(byStream<>, 0x8080800280808000, 0x8080800680808004, 0x8080800380808001, 0x8080800780808005)

// Puts the two lanes back in turn.
VECTOR(inOrder<>, 0x0000000400000000, 0x0000000500000001, 0x0000000600000002, 0x0000000700000003)

// Spreads the low byte of each word over it, and counts down from there to read high first.
VECTOR(lowBytes<>, 0x0404040400000000, 0x0C0C0C0C08080808, 0x0404040400000000, 0x0C0C0C0C08080808)
VECTOR(highFirst<>, 0x0001020300010203, 0x0001020300010203, 0x0001020300010203, 0x0001020300010203)

// Turns round the high lane, which holds the backward stream.
VECTOR(backward<>, 0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x08090A0B0C0D0E0F, 0x0001020304050607)

// Widens triples: from the start of the low lane, and to the end of the high one.
VECTOR(triples<>, 0x8005040380020100, 0x800B0A0980080706, 0x8009080780060504, 0x800F0E0D800C0B0A)

#define BROADCAST(value, x, y) \
	MOVL  $value, AX; \
	VMOVD AX, x;      \
	VPBROADCASTD x, y

// Each pass takes eight codes, four for each stream in a lane of its own. Four
// fields of up to 25 bits lie within 16 bytes, and each within four, so a shuffle
// can gather them. The pass is made only if both 16 lie in the region.
//
// func unpackDistancesAVX2(distances []uint32, codes, residues, region []byte, positions *[2]uint, scheme *distanceScheme) int
TEXT ·unpackDistancesAVX2(SB), NOSPLIT, $0-120
	MOVQ distances_base+0(FP), DI
	MOVQ distances_len+8(FP), R8
	ANDQ $~7, R8
	MOVQ codes_base+24(FP), SI
	MOVQ residues_base+48(FP), R9
	MOVQ region_base+72(FP), R10
	MOVQ region_len+80(FP), R11
	SUBQ $16, R11
	MOVQ positions+96(FP), R14
	MOVQ (R14), R12
	MOVQ 8(R14), R13
	MOVQ scheme+104(FP), AX
	VPBROADCASTD distanceScheme_shift(AX), Y15
	VPBROADCASTD distanceScheme_minWidth(AX), Y14
	VPBROADCASTD distanceScheme_lead(AX), Y13
	VPBROADCASTD distanceScheme_leadMask(AX), Y12
	VPBROADCASTD distanceScheme_scale(AX), Y11
	VPBROADCASTD distanceScheme_residueMask(AX), Y10
	VPBROADCASTD distanceScheme_bias(AX), Y9
	VPBROADCASTD distanceScheme_maxCode(AX), Y8
	BROADCAST(7, X7, Y7)
	BROADCAST(32, X6, Y6)

	// Y5 has the positions too, one across each lane.
	VPBROADCASTD (R14), Y5
	VPBROADCASTD 8(R14), Y0
	VPBLENDD     $0xF0, Y0, Y5, Y5
	XORL         CX, CX
	JMP          next

	PCALIGN $32
pass:
	VPBROADCASTQ (SI)(CX*1), Y0
	VPSHUFB      byStream<>(SB), Y0, Y0
	VPCMPGTD     Y8, Y0, Y1
	VPMOVMSKB    Y1, DX
	TESTL        DX, DX
	JNZ          done

	// Y1 = widths, Y2 = their running totals, Y3 = where each field starts.
	VPSRLVD Y15, Y0, Y1
	VPADDD  Y14, Y1, Y1
	VPSLLDQ $4, Y1, Y2
	VPADDD  Y1, Y2, Y2
	VPSLLDQ $8, Y2, Y3
	VPADDD  Y3, Y2, Y2
	VPAND   Y7, Y5, Y3
	VPADDD  Y2, Y3, Y3
	VPSUBD  Y1, Y3, Y3
	VPSHUFD $0xFF, Y2, Y2
	VPADDD  Y2, Y5, Y5

	// Y4 = the fields.
	VMOVDQU     (R10)(AX*1), X4
	VINSERTI128 $1, (R10)(BX*1), Y4, Y4
	VPSHUFB     backward<>(SB), Y4, Y4
	VPSRLD      $3, Y3, Y2
	VPSHUFB     lowBytes<>(SB), Y2, Y2
	VPADDB      highFirst<>(SB), Y2, Y2
	VPSHUFB     Y2, Y4, Y4
	VPAND       Y7, Y3, Y3
	VPSLLVD     Y3, Y4, Y4
	VPSUBD      Y1, Y6, Y3
	VPSRLVD     Y3, Y4, Y4

	VPAND     Y12, Y0, Y0
	VPADDD    Y13, Y0, Y0
	VPSLLVD   Y1, Y0, Y0
	VPADDD    Y4, Y0, Y0
	VPMULLD   Y11, Y0, Y0
	VMOVDQU   inOrder<>(SB), Y1
	VPERMD    Y0, Y1, Y0
	VPMOVZXBD (R9)(CX*1), Y1
	VPAND     Y10, Y1, Y1
	VPSUBD    Y9, Y1, Y1
	VPADDD    Y1, Y0, Y0
	VMOVDQU   Y0, (DI)(CX*4)

	VMOVD        X5, R12
	VEXTRACTI128 $1, Y5, X0
	VMOVD        X0, R13
	ADDQ         $8, CX

next:
	MOVQ R12, AX
	SHRQ $3, AX
	CMPQ AX, R11
	JGT  done
	MOVQ R13, DX
	SHRQ $3, DX
	MOVQ R11, BX
	SUBQ DX, BX
	JLT  done
	CMPQ CX, R8
	JB   pass

done:
	MOVQ R12, (R14)
	MOVQ R13, 8(R14)
	MOVQ CX, ret+112(FP)
	VZEROUPPER
	RET

// The length is a positive multiple of 16.
//
// func widenAVX2(lengths []uint32, packed []byte)
TEXT ·widenAVX2(SB), NOSPLIT, $0-48
	MOVQ lengths_base+0(FP), DI
	MOVQ packed_base+24(FP), SI
	MOVQ packed_len+32(FP), CX

pass:
	VPMOVZXBD (SI), Y0
	VPMOVZXBD 8(SI), Y1
	VMOVDQU   Y0, (DI)
	VMOVDQU   Y1, 32(DI)
	ADDQ      $16, SI
	ADDQ      $64, DI
	SUBQ      $16, CX
	JNZ       pass
	VZEROUPPER
	RET

// Each pass reads exactly 24 bytes, and src has three for every offset.
//
// func readFarAVX2(offsets []uint32, src []byte) int
TEXT ·readFarAVX2(SB), NOSPLIT, $0-56
	MOVQ offsets_base+0(FP), DI
	MOVQ offsets_len+8(FP), R8
	ANDQ $~7, R8
	MOVQ src_base+24(FP), SI
	BROADCAST((const_bigOffset-1), X2, Y2)
	XORL CX, CX
	JMP  next

pass:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 8(SI), Y0, Y0
	VPSHUFB     triples<>(SB), Y0, Y0
	VPCMPGTD    Y2, Y0, Y1
	VPTEST      Y1, Y1
	JNZ         done
	VMOVDQU     Y0, (DI)(CX*4)
	ADDQ        $24, SI
	ADDQ        $8, CX

next:
	CMPQ CX, R8
	JB   pass

done:
	MOVQ CX, ret+48(FP)
	VZEROUPPER
	RET

// The length of low and high is a positive multiple of 16.
//
// func interleaveAVX2(pairs, low, high []byte)
TEXT ·interleaveAVX2(SB), NOSPLIT, $0-72
	MOVQ pairs_base+0(FP), DI
	MOVQ low_base+24(FP), SI
	MOVQ low_len+32(FP), R8
	MOVQ high_base+48(FP), DX
	XORL CX, CX

pass:
	VPMOVZXBW (SI)(CX*1), Y0
	VPMOVZXBW (DX)(CX*1), Y1
	VPSLLW    $8, Y1, Y1
	VPOR      Y1, Y0, Y0
	VMOVDQU   Y0, (DI)(CX*2)
	ADDQ      $16, CX
	CMPQ      CX, R8
	JB        pass
	VZEROUPPER
	RET
