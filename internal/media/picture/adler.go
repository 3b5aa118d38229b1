package picture

// An adler is the Adler-32 checksum of some bytes.
type adler uint32

const adlerModulus = 65521

const emptyAdler adler = 1

// join returns the checksum of these bytes and then size more, whose own is next.
func (sum adler) join(next adler, size int) adler {
	carried := uint64(sum&0xFFFF) + adlerModulus - 1
	low := (carried + uint64(next&0xFFFF)) % adlerModulus
	high := (uint64(sum>>16) + uint64(next>>16) + uint64(size)*carried) % adlerModulus
	return adler(high<<16 | low)
}
