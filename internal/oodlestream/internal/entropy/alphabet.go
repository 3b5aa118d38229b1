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

func (a *alphabet) readUnary(r *bitstream.Reader, count int) bool {
	out := a.unary[:count]
	for i := 0; i < len(out); {
		// Reversed, the ones can be cleared without waiting for their places.
		ones := bits.Reverse64(r.Peek()) & (1<<bitstream.MaxUnary - 1)
		if ones == 0 {
			return false
		}
		start := 0
		for ; ones != 0 && i < len(out); i++ {
			end := bits.TrailingZeros64(ones)
			out[i] = byte(end - start)
			start = end + 1
			ones &= ones - 1
		}
		r.Position += uint(start)
	}
	return true
}

// readShape reads the lengths of the runs and gaps, and lists the symbols.
func (a *alphabet) readShape(r *bitstream.Reader) bool {
	if a.readShapeFast(r) {
		return true
	}
	value, listed := 0, 0
	classes := a.unary[a.size:][:a.shapeCount]
	for i, class := range classes {
		// The last item is a gap, and they alternate.
		gap := (len(classes) - i) & 1
		width := int(class) + gap
		if width > 8 {
			return false
		}
		length := 1<<width - gap + r.Bits(width)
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
		le.PutUint64(a.symbols[at+i:], uint64(byte(first+i))*0x0101010101010101+0x0706050403020100)
	}
}
