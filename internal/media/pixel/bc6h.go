package pixel

// The channels of the four endpoints of a BC6H block.
const (
	r0, g0, b0 = 0, 1, 2
	r1, g1, b1 = 3, 4, 5
	r2, g2, b2 = 6, 7, 8
	r3, g3, b3 = 9, 10, 11
)

// A bc6hField is a run of a block's bits, which are bits first to last of a channel.
type bc6hField struct{ channel, first, last uint8 }

type bc6hMode struct {
	subsets int
	// precision is the width of an endpoint's channel.
	precision uint
	// deltaWidths is zero unless the endpoints are stored as differences from the first.
	deltaWidths [3]uint
	fields      []bc6hField
}

// bc6hModes is by the number that starts a block. The other numbers are reserved.
var bc6hModes = [32]bc6hMode{
	0: {2, 10, [3]uint{5, 5, 5}, []bc6hField{
		{g2, 4, 4}, {b2, 4, 4}, {b3, 4, 4}, {r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 4}, {g3, 4, 4}, {g2, 0, 3}, {g1, 0, 4},
		{b3, 0, 0}, {g3, 0, 3}, {b1, 0, 4}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 4}, {b3, 2, 2}, {r3, 0, 4}, {b3, 3, 3},
	}},
	1: {2, 7, [3]uint{6, 6, 6}, []bc6hField{
		{g2, 5, 5}, {g3, 4, 5}, {r0, 0, 6}, {b3, 0, 1}, {b2, 4, 4}, {g0, 0, 6}, {b2, 5, 5}, {b3, 2, 2}, {g2, 4, 4}, {b0, 0, 6}, {b3, 3, 3},
		{b3, 5, 5}, {b3, 4, 4}, {r1, 0, 5}, {g2, 0, 3}, {g1, 0, 5}, {g3, 0, 3}, {b1, 0, 5}, {b2, 0, 3}, {r2, 0, 5}, {r3, 0, 5},
	}},
	2: {2, 11, [3]uint{5, 4, 4}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 4}, {r0, 10, 10}, {g2, 0, 3}, {g1, 0, 3}, {g0, 10, 10}, {b3, 0, 0},
		{g3, 0, 3}, {b1, 0, 3}, {b0, 10, 10}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 4}, {b3, 2, 2}, {r3, 0, 4}, {b3, 3, 3},
	}},
	6: {2, 11, [3]uint{4, 5, 4}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 3}, {r0, 10, 10}, {g3, 4, 4}, {g2, 0, 3}, {g1, 0, 4}, {g0, 10, 10}, {g3, 0, 3},
		{b1, 0, 3}, {b0, 10, 10}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 3}, {b3, 0, 0}, {b3, 2, 2}, {r3, 0, 3}, {g2, 4, 4}, {b3, 3, 3},
	}},
	10: {2, 11, [3]uint{4, 4, 5}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 3}, {r0, 10, 10}, {b2, 4, 4}, {g2, 0, 3}, {g1, 0, 3}, {g0, 10, 10}, {b3, 0, 0},
		{g3, 0, 3}, {b1, 0, 4}, {b0, 10, 10}, {b2, 0, 3}, {r2, 0, 3}, {b3, 1, 2}, {r3, 0, 3}, {b3, 4, 4}, {b3, 3, 3},
	}},
	14: {2, 9, [3]uint{5, 5, 5}, []bc6hField{
		{r0, 0, 8}, {b2, 4, 4}, {g0, 0, 8}, {g2, 4, 4}, {b0, 0, 8}, {b3, 4, 4}, {r1, 0, 4}, {g3, 4, 4}, {g2, 0, 3}, {g1, 0, 4},
		{b3, 0, 0}, {g3, 0, 3}, {b1, 0, 4}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 4}, {b3, 2, 2}, {r3, 0, 4}, {b3, 3, 3},
	}},
	18: {2, 8, [3]uint{6, 5, 5}, []bc6hField{
		{r0, 0, 7}, {g3, 4, 4}, {b2, 4, 4}, {g0, 0, 7}, {b3, 2, 2}, {g2, 4, 4}, {b0, 0, 7}, {b3, 3, 4}, {r1, 0, 5},
		{g2, 0, 3}, {g1, 0, 4}, {b3, 0, 0}, {g3, 0, 3}, {b1, 0, 4}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 5}, {r3, 0, 5},
	}},
	22: {2, 8, [3]uint{5, 6, 5}, []bc6hField{
		{r0, 0, 7}, {b3, 0, 0}, {b2, 4, 4}, {g0, 0, 7}, {g2, 5, 5}, {g2, 4, 4}, {b0, 0, 7}, {g3, 5, 5}, {b3, 4, 4}, {r1, 0, 4}, {g3, 4, 4},
		{g2, 0, 3}, {g1, 0, 5}, {g3, 0, 3}, {b1, 0, 4}, {b3, 1, 1}, {b2, 0, 3}, {r2, 0, 4}, {b3, 2, 2}, {r3, 0, 4}, {b3, 3, 3},
	}},
	26: {2, 8, [3]uint{5, 5, 6}, []bc6hField{
		{r0, 0, 7}, {b3, 1, 1}, {b2, 4, 4}, {g0, 0, 7}, {b2, 5, 5}, {g2, 4, 4}, {b0, 0, 7}, {b3, 5, 5}, {b3, 4, 4}, {r1, 0, 4}, {g3, 4, 4},
		{g2, 0, 3}, {g1, 0, 4}, {b3, 0, 0}, {g3, 0, 3}, {b1, 0, 5}, {b2, 0, 3}, {r2, 0, 4}, {b3, 2, 2}, {r3, 0, 4}, {b3, 3, 3},
	}},
	30: {2, 6, [3]uint{}, []bc6hField{
		{r0, 0, 5}, {g3, 4, 4}, {b3, 0, 1}, {b2, 4, 4}, {g0, 0, 5}, {g2, 5, 5}, {b2, 5, 5}, {b3, 2, 2}, {g2, 4, 4}, {b0, 0, 5}, {g3, 5, 5},
		{b3, 3, 3}, {b3, 5, 5}, {b3, 4, 4}, {r1, 0, 5}, {g2, 0, 3}, {g1, 0, 5}, {g3, 0, 3}, {b1, 0, 5}, {b2, 0, 3}, {r2, 0, 5}, {r3, 0, 5},
	}},
	3: {1, 10, [3]uint{}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 9}, {g1, 0, 9}, {b1, 0, 9},
	}},
	7: {1, 11, [3]uint{9, 9, 9}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 8}, {r0, 10, 10}, {g1, 0, 8}, {g0, 10, 10}, {b1, 0, 8}, {b0, 10, 10},
	}},
	11: {1, 12, [3]uint{8, 8, 8}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 7}, {r0, 11, 11}, {r0, 10, 10},
		{g1, 0, 7}, {g0, 11, 11}, {g0, 10, 10}, {b1, 0, 7}, {b0, 11, 11}, {b0, 10, 10},
	}},
	15: {1, 16, [3]uint{4, 4, 4}, []bc6hField{
		{r0, 0, 9}, {g0, 0, 9}, {b0, 0, 9}, {r1, 0, 3}, {r0, 15, 15}, {r0, 14, 14}, {r0, 13, 13}, {r0, 12, 12}, {r0, 11, 11}, {r0, 10, 10}, {g1, 0, 3}, {g0, 15, 15},
		{g0, 14, 14}, {g0, 13, 13}, {g0, 12, 12}, {g0, 11, 11}, {g0, 10, 10}, {b1, 0, 3}, {b0, 15, 15}, {b0, 14, 14}, {b0, 13, 13}, {b0, 12, 12}, {b0, 11, 11}, {b0, 10, 10},
	}},
}

// decodeBC6H decodes the unsigned form, the only one that the engine has.
func decodeBC6H(dst []byte, stride int, src []byte) {
	const pixelSize = 6
	var pixels [16][3]uint16
	for x := 0; len(src) >= 16; x += 4 * pixelSize {
		decodeBC6HBlock(&pixels, src)
		for i, colour := range &pixels {
			out := dst[i/4*stride+x+i%4*pixelSize:][:pixelSize]
			le.PutUint16(out, colour[0])
			le.PutUint16(out[2:], colour[1])
			le.PutUint16(out[4:], colour[2])
		}
		src = src[16:]
	}
}

func decodeBC6HBlock(pixels *[16][3]uint16, block []byte) {
	s := newBitStream(block)
	number := s.take(2)
	if number >= 2 {
		number |= s.take(3) << 2
	}
	mode := &bc6hModes[number]
	if mode.subsets == 0 {
		clear(pixels[:])
		return
	}
	endpoints := mode.takeEndpoints(&s)
	part := &oneSubset
	width := uint(4)
	if mode.subsets == 2 {
		part = &twoSubsets[s.take(5)]
		width = 3
	}
	indexes := part.takeIndexes(&s, width)
	for i := range pixels {
		weight := int(bptcWeights[width][indexes&(1<<width-1)])
		pair := endpoints[part.subsets>>(2*i)&1*6:][:6]
		for channel := range 3 {
			blended := (pair[channel]*(64-weight) + pair[3+channel]*weight + 32) >> 6
			pixels[i][channel] = uint16(blended * 31 >> 6)
		}
		indexes >>= width
	}
}

// takeEndpoints returns the channels, widened to 16 bits.
func (m *bc6hMode) takeEndpoints(s *bitStream) (channels [12]int) {
	for _, field := range m.fields {
		channels[field.channel] |= int(s.take(uint(field.last-field.first+1))) << field.first
	}
	largest := 1<<m.precision - 1
	if m.deltaWidths[0] > 0 {
		for i := r1; i < 6*m.subsets; i++ {
			channels[i] = (channels[i%3] + signExtend(channels[i], m.deltaWidths[i%3])) & largest
		}
	}
	for i, value := range channels[:6*m.subsets] {
		switch {
		case m.precision >= 15 || value == 0:
		case value == largest:
			channels[i] = 0xFFFF
		default:
			channels[i] = (value<<16 + 0x8000) >> m.precision
		}
	}
	return channels
}
