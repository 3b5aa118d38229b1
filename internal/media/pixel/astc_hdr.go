package pixel

import "math/bits"

// HDR endpoints have 12 bits a channel, on a scale that is close to logarithmic.
const (
	hdrOne     = 0x780
	hdrLargest = 0xFFF
	halfOne    = 0x3C00
)

func hdrGrey(level int) astcColour { return astcColour{level, level, level, hdrOne} }

// hdrColour clamps channels that are stored with the major one first, and puts that in its place.
func hdrColour(channels [3]int, major int) (c astcColour) {
	for i, level := range channels {
		c[i] = min(max(level, 0), hdrLargest)
	}
	c[0], c[major] = c[major], c[0]
	c[3] = hdrOne
	return c
}

// hdrEndpoints decodes the values of an HDR endpoint mode. In mode 14 alpha is not HDR.
func hdrEndpoints(mode uint8, values []uint8) (first, second astcColour) {
	var v [8]int
	for i := range valueCount(mode) {
		v[i] = int(values[i])
	}
	switch {
	case mode == 2 && v[1] >= v[0]:
		return hdrGrey(v[0] << 4), hdrGrey(v[1] << 4)
	case mode == 2:
		return hdrGrey(v[1]<<4 + 8), hdrGrey(v[0]<<4 - 8)
	case mode == 3:
		shift := 1 + v[0]>>7
		offsetMask := 8<<shift - 1
		base := v[1]&^offsetMask<<4 | v[0]&0x7F<<shift
		return hdrGrey(base), hdrGrey(min(base+v[1]&offsetMask<<shift, hdrLargest))
	case mode == 7:
		return hdrBaseAndScale(&v)
	}
	first, second = hdrDirect(&v)
	switch mode {
	case 14:
		first[3], second[3] = v[6], v[7]
	case 15:
		first[3], second[3] = hdrAlphas(v[6], v[7])
	}
	return first, second
}

// A spareBit says to which bit of which field one of an endpoint mode's spare bits goes.
type spareBit struct{ field, bit uint8 }

// hdrBaseAndScale has the fields major, minor, minor and scale.
func hdrBaseAndScale(v *[8]int) (first, second astcColour) {
	destinations := [6][7]spareBit{
		{{0, 9}, {0, 8}, {0, 7}, {0, 10}, {0, 6}, {3, 6}, {3, 5}},
		{{0, 8}, {1, 5}, {0, 7}, {2, 5}, {0, 6}, {0, 10}, {0, 9}},
		{{0, 9}, {0, 8}, {0, 7}, {0, 6}, {3, 7}, {3, 6}, {3, 5}},
		{{0, 8}, {1, 5}, {0, 7}, {2, 5}, {0, 6}, {3, 6}, {3, 5}},
		{{1, 6}, {1, 5}, {2, 6}, {2, 5}, {0, 6}, {0, 7}, {3, 5}},
		{{1, 6}, {1, 5}, {2, 6}, {2, 5}, {0, 6}, {3, 6}, {3, 5}},
	}
	major := v[1]>>7 | v[2]>>7<<1
	precision := v[0] >> 6
	switch {
	case major == 3 && precision == 3:
		major, precision = 0, 5
	case major == 3:
		major, precision = precision, 4
	}
	fields := [4]int{v[0] & 63, v[1] & 31, v[2] & 31, v[3] & 31}
	for i, spare := range [...]int{v[1] >> 6, v[1] >> 5, v[2] >> 6, v[2] >> 5, v[3] >> 7, v[3] >> 6, v[3] >> 5} {
		to := destinations[precision][i]
		fields[to.field] |= spare & 1 << to.bit
	}
	for i := range fields {
		fields[i] <<= max(precision, 1)
	}
	base := [3]int(fields[:3])
	if precision != 5 {
		base = [3]int{base[0], base[0] - base[1], base[0] - base[2]}
	}
	scale := fields[3]
	return hdrColour([3]int{base[0] - scale, base[1] - scale, base[2] - scale}, major), hdrColour(base, major)
}

func hdrDirect(v *[8]int) (first, second astcColour) {
	// The fields are the specification's.
	const a, c, b0, b1, d0, d1 = 0, 1, 2, 3, 4, 5
	destinations := [8][6]spareBit{
		{{b0, 6}, {b1, 6}, {d0, 6}, {d1, 6}, {d0, 5}, {d1, 5}},
		{{b0, 6}, {b1, 6}, {b0, 7}, {b1, 7}, {d0, 5}, {d1, 5}},
		{{a, 9}, {c, 6}, {d0, 6}, {d1, 6}, {d0, 5}, {d1, 5}},
		{{b0, 6}, {b1, 6}, {a, 9}, {c, 6}, {d0, 5}, {d1, 5}},
		{{b0, 6}, {b1, 6}, {b0, 7}, {b1, 7}, {a, 9}, {a, 10}},
		{{a, 9}, {a, 10}, {c, 7}, {c, 6}, {d0, 5}, {d1, 5}},
		{{b0, 6}, {b1, 6}, {a, 11}, {c, 6}, {a, 9}, {a, 10}},
		{{a, 9}, {a, 10}, {a, 11}, {c, 6}, {d0, 5}, {d1, 5}},
	}
	major := v[4]>>7 | v[5]>>7<<1
	if major == 3 {
		return astcColour{v[0] << 4, v[2] << 4, v[4] & 0x7F << 5, hdrOne}, astcColour{v[1] << 4, v[3] << 4, v[5] & 0x7F << 5, hdrOne}
	}
	precision := v[1]>>7 | v[2]>>7<<1 | v[3]>>7<<2
	f := [6]int{v[0] | v[1]&64<<2, v[1] & 63, v[2] & 63, v[3] & 63, v[4] & 31, v[5] & 31}
	for i, spare := range [...]int{v[2] >> 6, v[3] >> 6, v[4] >> 6, v[5] >> 6, v[4] >> 5, v[5] >> 5} {
		to := destinations[precision][i]
		f[to.field] |= spare & 1 << to.bit
	}
	signedWidth := [8]uint{7, 6, 7, 6, 5, 6, 5, 6}[precision]
	f[d0] = signExtend(f[d0], signedWidth)
	f[d1] = signExtend(f[d1], signedWidth)
	for i := range f {
		f[i] <<= 3 - precision>>1
	}
	first = hdrColour([3]int{f[a] - f[c], f[a] - f[b0] - f[c] - f[d0], f[a] - f[b1] - f[c] - f[d1]}, major)
	return first, hdrColour([3]int{f[a], f[a] - f[b0], f[a] - f[b1]}, major)
}

func hdrAlphas(low, high int) (first, second int) {
	precision := low>>7 | high>>7<<1
	low &= 0x7F
	high &= 0x7F
	if precision == 3 {
		return low << 5, high << 5
	}
	first = (low | high<<(precision+1)&0x780) << (4 - precision)
	offset := signExtend(high, uint(6-precision)) << (4 - precision)
	return first, min(max(first+offset, 0), hdrLargest)
}

// logarithmToHalf converts a blend of HDR endpoints, widened to 16 bits.
func logarithmToHalf(level int) uint16 {
	fraction := level & 0x7FF
	fraction = max(3*fraction, 4*fraction-512, 5*fraction-2048)
	return uint16(min(level>>11<<10+fraction>>3, 0x7BFF))
}

// fractionToHalf converts a fraction of 16 bits, rounding down.
func fractionToHalf(level int) uint16 {
	width := bits.Len(uint(level))
	switch {
	case level == 0xFFFF:
		return halfOne
	case width < 3:
		return uint16(level << 8)
	}
	return uint16((width-2)<<10 | level<<11>>width&0x3FF)
}

// An hdrRamp is the two endpoints of one channel, in 16 bits.
type hdrRamp struct {
	from, to      int
	isLogarithmic bool
}

func (r hdrRamp) at(weight int) uint16 {
	level := (r.from*(64-weight) + r.to*weight + 32) >> 6
	if r.isLogarithmic {
		return logarithmToHalf(level)
	}
	return fractionToHalf(level)
}

func (b *astcBlock) hdrRamps() (ramps [4][4]hdrRamp) {
	values := b.values[:]
	for i, mode := range b.endpointModes[:b.partitionCount] {
		decode := ldrEndpoints
		if isHDR(mode) {
			decode = hdrEndpoints
		}
		first, second := decode(mode, values)
		for channel := range 4 {
			ramps[i][channel] = hdrRamp{first[channel] * 257, second[channel] * 257, false}
			if isHDR(mode) && (mode != 14 || channel != 3) {
				ramps[i][channel] = hdrRamp{first[channel] << 4, second[channel] << 4, true}
			}
		}
		values = values[valueCount(mode):]
	}
	return ramps
}

func (f *astcFootprint) decodeHDR(dst []byte, stride int, src []byte) {
	tables := f.tables()
	var b astcBlock
	var ramps [4][4]hdrRamp
	for x := 0; len(src) >= 16; x += 8 * f.side {
		kind := b.unpack(tables, src)
		if kind == astcBlended {
			ramps = b.hdrRamps()
		}
		for i := range tables.pixels {
			out := dst[i/f.side*stride+x+i%f.side*8:][:8]
			for channel := range uint8(4) {
				le.PutUint16(out[2*channel:], b.half(kind, &ramps, i, channel))
			}
		}
		src = src[16:]
	}
}

func (b *astcBlock) half(kind astcKind, ramps *[4][4]hdrRamp, pixel int, channel uint8) uint16 {
	switch kind {
	case astcIllegal:
		return [4]uint16{halfOne, 0, halfOne, halfOne}[channel]
	case astcFlat:
		return fractionToHalf(int(b.flatColour >> (16 * channel) & 0xFFFF))
	case astcFlatHDR:
		return uint16(b.flatColour >> (16 * channel))
	}
	weight := b.weights[pixel]
	if channel == b.secondPlane {
		weight >>= 16
	}
	return ramps[b.partitionOf[pixel]][channel].at(int(weight & 0xFFFF))
}
