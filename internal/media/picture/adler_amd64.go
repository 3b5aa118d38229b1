//go:build !noasm

package picture

import (
	"hash/adler32"

	"github.com/klauspost/cpuid/v2"
)

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2)

const (
	vectorSize = 32
	// maxVectors keeps the weighted sum within 32 bits.
	maxVectors = 173
)

// sumVectors returns the sum of the bytes of at least one vector, and their sum
// with each weighted by its place from the end.
//
//go:noescape
func sumVectors(data *byte, vectors int) (plain, weighted uint32)

func adlerOf(data []byte) adler {
	sum := emptyAdler
	for hasAVX2 && len(data) >= vectorSize {
		size := min(len(data)/vectorSize, maxVectors) * vectorSize
		plain, weighted := sumVectors(&data[0], size/vectorSize)
		sum = sum.join(adler((weighted+uint32(size))%adlerModulus<<16|(plain+1)%adlerModulus), size)
		data = data[size:]
	}
	return sum.join(adler(adler32.Checksum(data)), len(data))
}
