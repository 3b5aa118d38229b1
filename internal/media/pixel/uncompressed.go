package pixel

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"
)

func copyPixels(dst, src []byte) { copy(dst, src) }

func swapBytePairs(dst, src []byte) {
	for i := 0; i+1 < len(src); i += 2 {
		le.PutUint16(dst[i:], bits.ReverseBytes16(le.Uint16(src[i:])))
	}
}

// addBlue converts pixels of two samples, and gives each a third of 0.
func addBlue(sampleSize int, convert func(dst, src []byte)) func(dst, src []byte) {
	return func(dst, src []byte) {
		for ; len(src) > 0; src = src[2*sampleSize:] {
			convert(dst, src[:2*sampleSize])
			clear(dst[2*sampleSize : 3*sampleSize])
			dst = dst[3*sampleSize:]
		}
	}
}

func decodeBGRA(dst, src []byte) {
	dst = dst[:len(src)]
	for i := 0; i+4 <= len(src); i += 4 {
		le.PutUint32(dst[i:], bits.RotateLeft32(binary.BigEndian.Uint32(src[i:]), -8))
	}
}

// widen scales a value of 4 to 8 bits to 8, by repeating its top bits.
func widen(value uint32, width uint) uint32 { return value<<(8-width) | value>>(2*width-8) }

func decode565(dst, src []byte) {
	for i := range len(src) / 2 {
		colour := uint32(le.Uint16(src[2*i:]))
		dst[3*i] = byte(widen(colour>>11, 5))
		dst[3*i+1] = byte(widen(colour>>5&63, 6))
		dst[3*i+2] = byte(widen(colour&31, 5))
	}
}

func decode5551(dst, src []byte) {
	for i := range len(src) / 2 {
		colour := uint32(le.Uint16(src[2*i:]))
		le.PutUint32(dst[4*i:], widen(colour>>10&31, 5)|widen(colour>>5&31, 5)<<8|widen(colour&31, 5)<<16|colour>>15*255<<24)
	}
}

func decode1010102(dst, src []byte) {
	for i := range len(src) / 4 {
		colour := le.Uint32(src[4*i:])
		for channel := range 3 {
			value := uint16(colour >> (10 * channel) & 1023)
			binary.BigEndian.PutUint16(dst[8*i+2*channel:], value<<6|value>>4)
		}
		binary.BigEndian.PutUint16(dst[8*i+6:], uint16(colour>>30)*0x5555)
	}
}

// decode111110 relies on the small floats having the exponent of a half.
func decode111110(dst, src []byte) {
	for i := range len(src) / 4 {
		colour := le.Uint32(src[4*i:])
		le.PutUint16(dst[6*i:], uint16(colour&0x7FF)<<4)
		le.PutUint16(dst[6*i+2:], uint16(colour>>11&0x7FF)<<4)
		le.PutUint16(dst[6*i+4:], uint16(colour>>22)<<5)
	}
}

func decodeSignedNormals(dst, src []byte) {
	blues := normalBlues()
	for i := range len(src) / 2 {
		dst[3*i] = src[2*i] ^ 0x80
		dst[3*i+1] = src[2*i+1] ^ 0x80
		dst[3*i+2] = blues[le.Uint16(src[2*i:])^0x8080]
	}
}

// normalBlues gives the blue that makes a unit vector of a red, in the low byte
// of the index, and a green.
var normalBlues = sync.OnceValue(func() *[1 << 16]byte {
	blues := new([1 << 16]byte)
	for i := range blues {
		// These are 255 times x and y. Integers give the same result on every CPU.
		x := 2*(i&255) - 255
		y := 2*(i>>8) - 255
		z := math.Sqrt(float64(max(0, 255*255-x*x-y*y)))
		blues[i] = byte((256 + int(z)) / 2)
	}
	return blues
})
