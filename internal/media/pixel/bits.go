package pixel

import "math/bits"

// A bitStream holds what is left of a block of 128 bits, lowest bit first.
type bitStream struct{ low, high uint64 }

func newBitStream(block []byte) bitStream {
	return bitStream{le.Uint64(block), le.Uint64(block[8:16])}
}

// take consumes from 0 to 63 bits.
func (s *bitStream) take(n uint) uint64 {
	n &= 63
	value := s.low & (1<<n - 1)
	s.low = s.low>>n | s.high<<1<<(63-n)
	s.high >>= n
	return value
}

// from returns the stream without its first n bits.
func (s bitStream) from(n uint) bitStream {
	if n >= 64 {
		return bitStream{s.high >> (n - 64), 0}
	}
	s.take(n)
	return s
}

// first returns the stream with all but its first n bits cleared.
func (s bitStream) first(n uint) bitStream {
	if n >= 64 {
		return bitStream{s.low, s.high & (1<<(n-64) - 1)}
	}
	return bitStream{s.low & (1<<n - 1), 0}
}

func (s bitStream) reversed() bitStream {
	return bitStream{bits.Reverse64(s.high), bits.Reverse64(s.low)}
}

// signExtend reads the low bits of a value as a signed number.
func signExtend(value int, width uint) int {
	sign := 1 << (width - 1)
	return value&(sign-1) - value&sign
}

// A colour in lanes has 16 bits for each channel, so that one multiplication
// serves all four. The order is red, blue, green, alpha, which packs in one step.
const (
	laneOnes  = 0x0001_0001_0001_0001
	laneBytes = 0xFF * laneOnes
)

// laneShifts gives the place of red, green, blue and alpha.
var laneShifts = [4]uint{0, 32, 16, 48}

func toLanes(r, g, b, a int) uint64 { return uint64(r) | uint64(b)<<16 | uint64(g)<<32 | uint64(a)<<48 }

// packLanes returns the low byte of each lane, as RGBA.
func packLanes(lanes uint64) uint32 {
	lanes &= laneBytes
	return uint32(lanes | lanes>>24)
}

func clampByte(value int) int { return min(max(value, 0), 255) }
