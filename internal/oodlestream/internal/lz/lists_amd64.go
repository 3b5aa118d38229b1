//go:build !noasm

package lz

import (
	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
	"github.com/uefs/uefs/internal/oodlestream/internal/cpu"
)

// distanceScheme states both schemes as one formula. A code c with n extra bits,
// n = c>>shift + minWidth, gives the distance
//
//	((lead + c&leadMask)<<n + bits(n))*scale + residue&residueMask - bias
//
// The classic scheme has its codes for residues.
type distanceScheme struct {
	shift, minWidth, lead, leadMask, scale, residueMask, bias uint32
	// maxCode keeps the extra bits to 25, and the distance below 1<<31.
	maxCode uint32
}

// unpackDistancesFast starts on unpackDistances, and returns how many it has done.
func unpackDistancesFast(distances []uint32, p *packedLists, extra *bitstream.Pair) int {
	if !cpu.Assembly {
		return 0
	}
	scale := uint32(p.scale)
	scheme, residues := distanceScheme{shift: 3, lead: 8, leadMask: 7, scale: scale, bias: 8 * scale, maxCode: 0xCF}, p.codes
	if scale == 0 {
		scheme = distanceScheme{shift: 4, minWidth: 4, lead: 1, scale: 16, residueMask: 15, bias: 248, maxCode: 0xEF}
	} else if scale > 1 {
		scheme.residueMask, scheme.maxCode, residues = 255, 0x9F, p.residues
	}
	positions := [2]uint{extra[0].Position, extra[1].Position}
	done := unpackDistancesAVX2(distances, p.codes, residues, extra[0].Region, &positions, &scheme)
	extra[0].Position, extra[1].Position = positions[0], positions[1]
	return done
}

// widenFast starts to copy packed to lengths, and returns how many it has done.
func widenFast(lengths []uint32, packed []byte) int {
	n := len(packed) &^ 15
	if !cpu.Assembly || n == 0 {
		return 0
	}
	widenAVX2(lengths[:n], packed[:n])
	return n
}

// readFarFast starts on far offsets of three bytes, and returns how many it has read.
func readFarFast(offsets []uint32, src []byte) int {
	if !cpu.Assembly {
		return 0
	}
	return readFarAVX2(offsets, src)
}

// interleaveFast starts to deal low and high into pairs, and returns how many it has made.
func interleaveFast(pairs, low, high []byte) int {
	n := len(low) &^ 15
	if !cpu.Assembly || n == 0 {
		return 0
	}
	interleaveAVX2(pairs[:2*n], low[:n], high[:n])
	return n
}

//go:noescape
func interleaveAVX2(pairs, low, high []byte)

//go:noescape
func unpackDistancesAVX2(distances []uint32, codes, residues, region []byte, positions *[2]uint, scheme *distanceScheme) int

//go:noescape
func widenAVX2(lengths []uint32, packed []byte)

//go:noescape
func readFarAVX2(offsets []uint32, src []byte) int
