package pixel

import "encoding/binary"

// ETC1 is the part of ETC2 in which no colour overflows, so one decoder serves both.
// A block is big-endian, and lists its pixels by column.

var (
	etcModifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}
	etcDistances = [8]int{3, 6, 11, 16, 23, 32, 41, 64}
	// eacModifiers has the upper half of each table. The lower is their complements.
	eacModifiers = [16][4]int{
		{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
		{1, 5, 7, 9}, {1, 4, 7, 9}, {1, 3, 7, 9}, {1, 4, 6, 9}, {2, 3, 6, 9}, {0, 1, 2, 9}, {3, 5, 7, 8}, {2, 4, 6, 8},
	}
)

type etcBlock uint64

// field returns bits high to low.
func (b etcBlock) field(high, low uint) int { return int(b >> low & (1<<(high-low+1) - 1)) }

type etcColour struct{ r, g, b int }

// widened takes channels of the same width.
func widened(r, g, b int, width uint) etcColour {
	return etcColour{int(widen(uint32(r), width)), int(widen(uint32(g), width)), int(widen(uint32(b), width))}
}

func (c etcColour) plus(n int) uint32 {
	return uint32(clampByte(c.r+n) | clampByte(c.g+n)<<8 | clampByte(c.b+n)<<16)
}

func (c etcColour) modified(table int) [4]uint32 {
	m := etcModifiers[table]
	return [4]uint32{c.plus(m[0]), c.plus(m[1]), c.plus(-m[0]), c.plus(-m[1])}
}

func (b etcBlock) decode(pixels *[16]uint32) {
	if b.field(33, 33) == 0 {
		b.decodeHalves(pixels,
			widened(b.field(63, 60), b.field(55, 52), b.field(47, 44), 4),
			widened(b.field(59, 56), b.field(51, 48), b.field(43, 40), 4))
		return
	}
	red := b.field(63, 59) + signExtend(b.field(58, 56), 3)
	green := b.field(55, 51) + signExtend(b.field(50, 48), 3)
	blue := b.field(47, 43) + signExtend(b.field(42, 40), 3)
	switch {
	case uint(red) > 31:
		b.decodeT(pixels)
	case uint(green) > 31:
		b.decodeH(pixels)
	case uint(blue) > 31:
		b.decodePlanar(pixels)
	default:
		b.decodeHalves(pixels, widened(b.field(63, 59), b.field(55, 51), b.field(47, 43), 5), widened(red, green, blue, 5))
	}
}

func (b etcBlock) decodeHalves(pixels *[16]uint32, first, second etcColour) {
	palettes := [2][4]uint32{first.modified(b.field(39, 37)), second.modified(b.field(36, 34))}
	inSecond := uint(0xFF00)
	if b.field(32, 32) == 1 {
		inSecond = 0xCCCC
	}
	b.paint(pixels, &palettes, inSecond)
}

// paint takes a bit for each pixel that uses the second palette.
func (b etcBlock) paint(pixels *[16]uint32, palettes *[2][4]uint32, inSecond uint) {
	for i := range uint(16) {
		pixels[i%4*4+i/4] = palettes[inSecond>>i&1][b>>i&1|b>>(i+15)&2]
	}
}

func (b etcBlock) decodeT(pixels *[16]uint32) {
	first := widened(b.field(60, 59)<<2|b.field(57, 56), b.field(55, 52), b.field(51, 48), 4)
	second := widened(b.field(47, 44), b.field(43, 40), b.field(39, 36), 4)
	distance := etcDistances[b.field(35, 34)<<1|b.field(32, 32)]
	b.paint(pixels, &[2][4]uint32{{first.plus(0), second.plus(distance), second.plus(0), second.plus(-distance)}}, 0)
}

func (b etcBlock) decodeH(pixels *[16]uint32) {
	first := widened(b.field(62, 59), b.field(58, 56)<<1|b.field(52, 52), b.field(51, 51)<<3|b.field(49, 47), 4)
	second := widened(b.field(46, 43), b.field(42, 39), b.field(38, 35), 4)
	choice := b.field(34, 34)<<2 | b.field(32, 32)<<1
	if first.r<<16|first.g<<8|first.b >= second.r<<16|second.g<<8|second.b {
		choice++
	}
	distance := etcDistances[choice]
	b.paint(pixels, &[2][4]uint32{{first.plus(distance), first.plus(-distance), second.plus(distance), second.plus(-distance)}}, 0)
}

func (b etcBlock) decodePlanar(pixels *[16]uint32) {
	colour := func(r, g, b int) etcColour {
		return etcColour{int(widen(uint32(r), 6)), int(widen(uint32(g), 7)), int(widen(uint32(b), 6))}
	}
	origin := colour(b.field(62, 57), b.field(56, 56)<<6|b.field(54, 49), b.field(48, 48)<<5|b.field(44, 43)<<3|b.field(41, 39))
	right := colour(b.field(38, 34)<<1|b.field(32, 32), b.field(31, 25), b.field(24, 19))
	below := colour(b.field(18, 13), b.field(12, 6), b.field(5, 0))
	for i := range pixels {
		at := func(origin, right, below int) int {
			return (i%4*(right-origin) + i/4*(below-origin) + 4*origin + 2) >> 2
		}
		pixels[i] = etcColour{at(origin.r, right.r, below.r), at(origin.g, right.g, below.g), at(origin.b, right.b, below.b)}.plus(0)
	}
}

// decodeEAC decodes a block of one channel. One of 11 bits is rounded to 8.
func decodeEAC(values *[16]byte, data []byte, has11Bits bool) {
	b := etcBlock(binary.BigEndian.Uint64(data))
	base := b.field(63, 56)
	multiplier := b.field(55, 52)
	level := func(modifier int) byte {
		if !has11Bits {
			return byte(clampByte(base + modifier*multiplier))
		}
		wide := min(max(8*base+4+modifier*max(8*multiplier, 1), 0), 2047)
		return byte((wide*255 + 1023) / 2047)
	}
	var palette [8]byte
	for i, modifier := range eacModifiers[b.field(51, 48)] {
		palette[i] = level(^modifier)
		palette[4+i] = level(modifier)
	}
	for i := range uint(16) {
		values[i%4*4+i/4] = palette[b>>(45-3*i)&7]
	}
}

func decodeETC(dst []byte, stride int, src []byte) {
	var pixels [16]uint32
	for x := 0; len(src) >= 8; x += 12 {
		etcBlock(binary.BigEndian.Uint64(src)).decode(&pixels)
		for y := range 4 {
			putRGB(dst[y*stride+x:], pixels[4*y], pixels[4*y+1], pixels[4*y+2], pixels[4*y+3])
		}
		src = src[8:]
	}
}

func decodeETCWithAlpha(dst []byte, stride int, src []byte) {
	var pixels [16]uint32
	var alpha [16]byte
	for x := 0; len(src) >= 16; x += 16 {
		decodeEAC(&alpha, src, false)
		etcBlock(binary.BigEndian.Uint64(src[8:])).decode(&pixels)
		for i := range pixels {
			pixels[i] |= uint32(alpha[i]) << 24
		}
		putRGBA(dst[x:], stride, &pixels)
		src = src[16:]
	}
}

func decodeEACRed(dst []byte, stride int, src []byte) {
	var grey [16]byte
	for x := 0; len(src) >= 8; x += 4 {
		decodeEAC(&grey, src, true)
		putGrey(dst[x:], stride, &grey)
		src = src[8:]
	}
}

func decodeEACNormals(dst []byte, stride int, src []byte) {
	var red, green [16]byte
	blues := normalBlues()
	for x := 0; len(src) >= 16; x += 12 {
		decodeEAC(&red, src, true)
		decodeEAC(&green, src[8:], true)
		putNormals(dst[x:], stride, &red, &green, blues)
		src = src[16:]
	}
}
