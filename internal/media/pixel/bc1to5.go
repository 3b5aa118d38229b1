package pixel

// The specification leaves the rounding of BC1 to BC5 open. These decoders widen
// endpoints by repeating their top bits, and round divisions down.

// laneBits is the width of each of the three channels of a spread colour, which
// leaves room to multiply them all at once.
const laneBits = 21

// spread565 widens a colour to 8 bits a channel, each in a lane.
func spread565(colour uint32) uint64 {
	return uint64(widen(colour>>11, 5)) | uint64(widen(colour>>5&63, 6))<<laneBits | uint64(widen(colour&31, 5))<<(2*laneBits)
}

func gatherRGB(lanes uint64) uint32 {
	return uint32(lanes&0xFF | lanes>>(laneBits-8)&0xFF00 | lanes>>(2*laneBits-16)&0xFF0000)
}

// fillColours makes the palette of a colour block, with alpha 0. Only in BC1 may
// a block have three colours and black.
func fillColours(palette *[4]uint32, endpoints uint32, isBC1 bool) {
	const third, thirdShift = 683, 11 // exact up to 3 × 255
	first := spread565(endpoints & 0xFFFF)
	second := spread565(endpoints >> 16)
	palette[0] = gatherRGB(first)
	palette[1] = gatherRGB(second)
	if isBC1 && endpoints&0xFFFF <= endpoints>>16 {
		palette[2] = gatherRGB((first + second) >> 1)
		palette[3] = 0
		return
	}
	palette[2] = gatherRGB((2*first + second) * third >> thirdShift)
	palette[3] = gatherRGB((first + 2*second) * third >> thirdShift)
}

// putRGB writes four pixels of 24 bits.
func putRGB(dst []byte, a, b, c, d uint32) {
	le.PutUint32(dst[8:12], c>>16|d<<8)
	le.PutUint64(dst, uint64(a)|uint64(b)<<24|uint64(c)<<48)
}

func decodeBC1InGo(dst []byte, stride int, src []byte) {
	var palette [4]uint32
	for x := 0; len(src) >= 8; x += 12 {
		fillColours(&palette, le.Uint32(src), true)
		for y, i := range src[4:8] {
			putRGB(dst[y*stride+x:], palette[i&3], palette[i>>2&3], palette[i>>4&3], palette[i>>6])
		}
		src = src[8:]
	}
}

// putColoursWithAlpha writes the colour block of BC2 or BC3.
func putColoursWithAlpha(dst []byte, stride int, block []byte, alpha *[16]byte) {
	var palette [4]uint32
	fillColours(&palette, le.Uint32(block), false)
	for y, i := range block[4:8] {
		row := dst[y*stride:][:16]
		le.PutUint32(row, palette[i&3]|uint32(alpha[4*y])<<24)
		le.PutUint32(row[4:], palette[i>>2&3]|uint32(alpha[4*y+1])<<24)
		le.PutUint32(row[8:], palette[i>>4&3]|uint32(alpha[4*y+2])<<24)
		le.PutUint32(row[12:], palette[i>>6]|uint32(alpha[4*y+3])<<24)
	}
}

func decodeBC2(dst []byte, stride int, src []byte) {
	var alpha [16]byte
	for x := 0; len(src) >= 16; x += 16 {
		for i, pair := range src[:8] {
			alpha[2*i] = pair & 15 * 17
			alpha[2*i+1] = pair >> 4 * 17
		}
		putColoursWithAlpha(dst[x:], stride, src[8:], &alpha)
		src = src[16:]
	}
}

func decodeBC3InGo(dst []byte, stride int, src []byte) {
	var alpha [16]byte
	for x := 0; len(src) >= 16; x += 16 {
		decodeRamp(&alpha, le.Uint64(src))
		putColoursWithAlpha(dst[x:], stride, src[8:], &alpha)
		src = src[16:]
	}
}

// decodeRamp decodes the block of one channel that BC3, BC4 and BC5 share.
func decodeRamp(values *[16]byte, block uint64) {
	first := uint32(block & 0xFF)
	second := uint32(block >> 8 & 0xFF)
	palette := [8]byte{byte(first), byte(second), 7: 255}
	if first > second {
		for i := uint32(1); i < 7; i++ {
			palette[i+1] = byte(((7-i)*first + i*second) / 7)
		}
	} else {
		for i := uint32(1); i < 5; i++ {
			palette[i+1] = byte(((5-i)*first + i*second) / 5)
		}
	}
	block >>= 16
	for i := 0; i < 16; i += 4 {
		values[i] = palette[block&7]
		values[i+1] = palette[block>>3&7]
		values[i+2] = palette[block>>6&7]
		values[i+3] = palette[block>>9&7]
		block >>= 12
	}
}

func decodeBC4InGo(dst []byte, stride int, src []byte) {
	var grey [16]byte
	for x := 0; len(src) >= 8; x += 4 {
		decodeRamp(&grey, le.Uint64(src))
		putGrey(dst[x:], stride, &grey)
		src = src[8:]
	}
}

func putGrey(dst []byte, stride int, grey *[16]byte) {
	for y := range 4 {
		copy(dst[y*stride:][:4], grey[4*y:][:4])
	}
}

func decodeBC5InGo(dst []byte, stride int, src []byte) {
	var red, green [16]byte
	blues := normalBlues()
	for x := 0; len(src) >= 16; x += 12 {
		decodeRamp(&red, le.Uint64(src))
		decodeRamp(&green, le.Uint64(src[8:]))
		putNormals(dst[x:], stride, &red, &green, blues)
		src = src[16:]
	}
}

// putNormals writes a block of a normal map, with its blue rebuilt.
func putNormals(dst []byte, stride int, red, green *[16]byte, blues *[1 << 16]byte) {
	normal := func(i int) uint32 {
		pair := uint16(red[i]) | uint16(green[i])<<8
		return uint32(pair) | uint32(blues[pair])<<16
	}
	for y := range 4 {
		putRGB(dst[y*stride:], normal(4*y), normal(4*y+1), normal(4*y+2), normal(4*y+3))
	}
}
