package entropy

import (
	"math/bits"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

// alphabet is the part that split Huffman descriptions and dense tANS
// descriptions share: which byte values occur, and a unary number for each.
type alphabet struct {
	size       int
	shapeCount int
	// unary holds a number for each symbol, then a class for each run or gap
	// of the shape. Both lists have spare room for vector stores.
	unary   [512 + 64]byte
	symbols [256 + 32]byte
}

// readCounts reads everything up to the last unary number.
func (a *alphabet) readCounts(r *bitstream.Reader) bool {
	a.size = r.Bits(8) + 1
	a.shapeCount = 0
	if a.size < 256 {
		// A truncated binary number below limit.
		limit := 2 * min(a.size, 257-a.size)
		width := bits.Len(uint(limit - 1))
		short := 1<<width - limit
		if a.shapeCount = r.Bits(width - 1); a.shapeCount >= short {
			a.shapeCount = 2*a.shapeCount + r.Bits(1) - short
		}
	}
	count := a.size + a.shapeCount
	return a.readUnaryFast(r, count) || a.readUnary(r, count)
}

// unaryNumbers gives the zeros in front of each one in a byte, a count in each byte.
var unaryNumbers = func() (table [256]uint64) {
	for value := range table {
		for rest, shift := uint8(value), 0; rest != 0; shift += 8 {
			zeros := bits.LeadingZeros8(rest)
			table[value] |= uint64(zeros) << shift
			rest <<= zeros + 1
		}
	}
	return table
}()

// readUnary reads a byte at a time. It may write seven numbers too many.
func (a *alphabet) readUnary(r *bitstream.Reader, count int) bool {
	zeros := uint64(0) // since the last one
	for done := uint(0); ; r.Position += bitstream.MaxUnary {
		word := r.Peek()
		if word>>(64-bitstream.MaxUnary) == 0 {
			return false
		}
		for used := uint(8); used <= bitstream.MaxUnary; used += 8 {
			next := byte(word >> 56)
			word <<= 8
			le.PutUint64(wordAt(a.unary[:], done), unaryNumbers[next]+zeros)
			done += uint(bits.OnesCount8(next))
			if done >= uint(count) {
				// Step back to the one that ended the last number wanted.
				for range done - uint(count) {
					next &= next - 1
				}
				r.Position += used - uint(bits.TrailingZeros8(next))
				return true
			}
			zeros += 8
			if next != 0 {
				zeros = uint64(bits.TrailingZeros8(next))
			}
		}
	}
}

// readShape reads the lengths of the runs and gaps, and lists the symbols.
func (a *alphabet) readShape(r *bitstream.Reader) bool {
	if a.readShapeFast(r) {
		return true
	}
	value, listed := 0, 0
	classes := a.unary[a.size:][:a.shapeCount]
	var word uint64
	for i, class := range classes {
		if i%4 == 0 {
			word = r.Peek()
		}
		// The last item is a gap, and they alternate.
		gap := (len(classes) - i) & 1
		width := int(class) + gap
		if width > 8 {
			return false
		}
		length := int(bitstream.Top(word>>1|1<<63, uint(width+1))) - gap
		word <<= width & 15
		r.Position += uint(width)
		if gap == 0 {
			if listed+length >= a.size {
				return false
			}
			a.list(listed, value, length)
			listed += length
		}
		value += length
	}
	a.list(listed, value, a.size-listed)
	return value+a.size-listed <= 256
}

// list writes count consecutive values, eight at a time.
func (a *alphabet) list(at, first, count int) {
	for i := 0; i < count; i += 8 {
		le.PutUint64(wordAt(a.symbols[:], uint(at+i)), uint64(byte(first+i))*0x0101010101010101+0x0706050403020100)
	}
}
