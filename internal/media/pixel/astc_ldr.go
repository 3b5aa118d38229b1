package pixel

// magenta is what the specification shows for an illegal block, and for HDR in a
// texture that is not.
const magenta = 0xFFFF00FF

// An astcColour is red, green, blue and alpha.
type astcColour [4]int

// isHDR reports whether an endpoint mode has logarithmic colours.
func isHDR(endpointMode uint8) bool { return 0b1100_1000_1000_1100>>endpointMode&1 == 1 }

// baseAndOffset decodes a pair of values in which the second lends the first its top bit.
func baseAndOffset(first, second uint8) (base, offset int) {
	return int(first>>1 | second&0x80), signExtend(int(second>>1), 6)
}

// towardsBlue undoes an encoding that gives near-greys more precision.
func (c astcColour) towardsBlue() astcColour {
	return astcColour{(c[0] + c[2]) >> 1, (c[1] + c[2]) >> 1, c[2], c[3]}
}

func (c astcColour) clamped() astcColour {
	return astcColour{clampByte(c[0]), clampByte(c[1]), clampByte(c[2]), clampByte(c[3])}
}

// ldrEndpoints decodes the values of an endpoint mode that is not HDR.
func ldrEndpoints(mode uint8, v []uint8) (first, second astcColour) {
	first[3], second[3] = 255, 255
	channels := int(valueCount(mode) / 2)
	switch mode {
	case 1:
		first[0] = int(v[0]>>2 | v[1]&0xC0)
		second[0] = first[0] + int(v[1]&0x3F)
	case 6, 10:
		for i := range 3 {
			first[i] = int(v[i]) * int(v[3]) >> 8
			second[i] = int(v[i])
		}
		if mode == 10 {
			first[3], second[3] = int(v[4]), int(v[5])
		}
		return first, second
	case 5, 9, 13:
		for i := range channels {
			base, offset := baseAndOffset(v[2*i], v[2*i+1])
			first[i], second[i] = base, base+offset
		}
	default:
		for i := range channels {
			first[i], second[i] = int(v[2*i]), int(v[2*i+1])
		}
	}
	switch {
	case channels <= 2:
		// The channels so far are luminance, and alpha if there are two.
		alpha := 5 - 2*channels
		first = astcColour{first[0], first[0], first[0], first[alpha]}
		second = astcColour{second[0], second[0], second[0], second[alpha]}
	case second[0]+second[1]+second[2] < first[0]+first[1]+first[2]:
		first, second = second.towardsBlue(), first.towardsBlue()
	}
	return first.clamped(), second.clamped()
}

// A ramp blends two endpoints, in lanes: the start, and what a unit of each plane's weight adds.
type ramp struct{ start, step, secondStep uint64 }

func (b *astcBlock) ldrRamps(ramps *[4]ramp) {
	var inSecondPlane uint64
	if b.secondPlane != noSecondPlane {
		inSecondPlane = 0xFFFF << laneShifts[b.secondPlane&3]
	}
	values := b.values[:]
	for i, mode := range b.endpointModes[:b.partitionCount] {
		from := toLanes(255, 0, 255, 255)
		to := from
		if !isHDR(mode) {
			first, second := ldrEndpoints(mode, values)
			from = toLanes(first[0], first[1], first[2], first[3])
			to = toLanes(second[0], second[1], second[2], second[3])
		}
		ramps[i] = ramp{64 * from, to&^inSecondPlane - from&^inSecondPlane, to&inSecondPlane - from&inSecondPlane}
		values = values[valueCount(mode):]
	}
}

// topBytes takes a blend of 8-bit endpoints, times 64. It gives the top 8 bits of
// the same blend of the endpoints widened to 16.
func topBytes(blend uint64) uint32 {
	return packLanes((blend + (blend+32*laneOnes)>>8&laneBytes) >> 6)
}

func (f *astcFootprint) decodeLDR(dst []byte, stride int, src []byte) {
	tables := f.tables()
	var b astcBlock
	for x := 0; len(src) >= 16; x += 4 * f.side {
		switch b.unpack(tables, src) {
		case astcBlended:
			b.putBlended(dst[x:], stride, f.side)
		case astcFlat:
			c := b.flatColour
			putFlat(dst[x:], stride, f.side, uint32(c>>8&0xFF|c>>16&0xFF00|c>>24&0xFF0000|c>>56<<24))
		default:
			putFlat(dst[x:], stride, f.side, magenta)
		}
		src = src[16:]
	}
}

// putFlat relies on every side being even.
func putFlat(dst []byte, stride, side int, colour uint32) {
	for y := range side {
		for row := dst[y*stride:][:4*side]; len(row) >= 8; row = row[8:] {
			le.PutUint64(row, uint64(colour)*0x1_0000_0001)
		}
	}
}

func (b *astcBlock) putBlended(dst []byte, stride, side int) {
	var ramps [4]ramp
	b.ldrRamps(&ramps)
	for y := range side {
		row := dst[y*stride:][:4*side]
		weights := b.weights[y*side:][:side]
		if b.partitionCount == 1 && b.secondPlane == noSecondPlane {
			for x, weight := range weights {
				le.PutUint32(row[4*x:4*x+4], topBytes(ramps[0].start+ramps[0].step*uint64(weight)))
			}
			continue
		}
		partitionOf := b.partitionOf[y*side:][:side]
		for x, weight := range weights {
			r := &ramps[partitionOf[x]&3]
			le.PutUint32(row[4*x:4*x+4], topBytes(r.start+r.step*uint64(uint16(weight))+r.secondStep*uint64(weight>>16)))
		}
	}
}

// decodeNormals decodes blocks that have X in their colours and Y in alpha.
func (f *astcFootprint) decodeNormals(dst []byte, stride int, src []byte) {
	blues := normalBlues()
	rowSize := len(src) / 16 * f.side * 4
	rgba := make([]byte, rowSize*f.side)
	f.decodeLDR(rgba, rowSize, src)
	for y := range f.side {
		for x := range rowSize / 4 {
			stored := rgba[y*rowSize+4*x:][:4]
			normal := dst[y*stride+3*x:][:3]
			normal[0] = stored[0]
			normal[1] = stored[3]
			normal[2] = blues[le.Uint16(normal)]
		}
	}
}
