package block

import (
	"math/bits"
	"sync"
)

const smallestBufferBits = 12

// A buffer is recycled memory, whose capacity is a power of two.
type buffer struct{ data []byte }

var buffers [bits.UintSize]sync.Pool

func sizeClass(size int) int { return max(bits.Len(uint(max(size, 1)-1)), smallestBufferBits) }

// newBuffer returns size bytes of any content.
func newBuffer(size int) *buffer {
	class := sizeClass(size)
	b, ok := buffers[class].Get().(*buffer)
	if !ok {
		b = &buffer{make([]byte, 1<<class)}
	}
	b.data = b.data[:size]
	return b
}

func (b *buffer) free() { buffers[sizeClass(cap(b.data))].Put(b) }
