package pixel

import "math/bits"

// A bc7Mode gives the widths of a block's fields, in the order that they are stored.
type bc7Mode struct {
	subsets                    int
	partition, rotation, swap  uint
	colour, alpha              uint
	endpointLowBit, pairLowBit uint
	index, secondIndex         uint
}

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, colour: 4, endpointLowBit: 1, index: 3},
	{subsets: 2, partition: 6, colour: 6, pairLowBit: 1, index: 3},
	{subsets: 3, partition: 6, colour: 5, index: 2},
	{subsets: 2, partition: 6, colour: 7, endpointLowBit: 1, index: 2},
	{subsets: 1, rotation: 2, swap: 1, colour: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, colour: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, colour: 7, alpha: 7, endpointLowBit: 1, index: 4},
	{subsets: 2, partition: 6, colour: 5, alpha: 5, endpointLowBit: 1, index: 2},
}

func (m *bc7Mode) partitionOf(number uint64) *partition {
	switch m.subsets {
	case 2:
		return &twoSubsets[number&63]
	case 3:
		return &threeSubsets[number&63]
	}
	return &oneSubset
}

func decodeBC7InGo(dst []byte, stride int, src []byte) {
	var pixels [16]uint32
	for x := 0; len(src) >= 16; x += 16 {
		decodeBC7Block(&pixels, src)
		putRGBA(dst[x:], stride, &pixels)
		src = src[16:]
	}
}

func putRGBA(dst []byte, stride int, pixels *[16]uint32) {
	for y := range 4 {
		row := dst[y*stride:][:16]
		le.PutUint64(row, uint64(pixels[4*y])|uint64(pixels[4*y+1])<<32)
		le.PutUint64(row[8:], uint64(pixels[4*y+2])|uint64(pixels[4*y+3])<<32)
	}
}

func decodeBC7Block(pixels *[16]uint32, block []byte) {
	number := bits.TrailingZeros8(block[0])
	if number == len(bc7Modes) {
		clear(pixels[:])
		return
	}
	mode := &bc7Modes[number]
	s := newBitStream(block).from(uint(number) + 1)
	part := mode.partitionOf(s.take(mode.partition))
	rotation := s.take(mode.rotation)
	swapped := s.take(mode.swap) == 1
	var endpoints [8]uint64
	mode.takeEndpoints(&s, endpoints[:2*mode.subsets])

	indexes := part.takeIndexes(&s, mode.index)
	blendBC7(pixels, &endpoints, part.subsets, indexes, mode.index)
	if mode.secondIndex == 0 {
		return
	}
	var second [16]uint32
	blendBC7(&second, &endpoints, 0, part.takeIndexes(&s, mode.secondIndex), mode.secondIndex)
	fromSecond := uint32(0xFF000000)
	if swapped {
		fromSecond = ^fromSecond
	}
	// Alpha trades places with the channel that the rotation names, or with itself.
	shift := 8 * ((rotation + 3) % 4)
	for i, first := range pixels {
		colour := first&^fromSecond | second[i]&fromSecond
		difference := (colour>>24 ^ colour>>shift) & 0xFF
		pixels[i] = colour ^ difference<<24 ^ difference<<shift
	}
}

// takeEndpoints reads colours of 8 bits a channel, in lanes.
func (m *bc7Mode) takeEndpoints(s *bitStream, endpoints []uint64) {
	count := uint(len(endpoints))
	reds := s.take(count * m.colour)
	greens := s.take(count * m.colour)
	blues := s.take(count * m.colour)
	alphas := s.take(count * m.alpha)
	lowBits := s.take(count*m.endpointLowBit + count/2*m.pairLowBit)
	hasLowBit := (m.endpointLowBit | m.pairLowBit) & 1
	colourWidth := (m.colour + hasLowBit) & 15
	colourMask := uint64(1)<<m.colour - 1
	for i := range endpoints {
		lowBit := lowBits >> (uint(i) >> m.pairLowBit) & 1
		lanes := toLanes(int(reds&colourMask), int(greens&colourMask), int(blues&colourMask), 0)
		lanes = (lanes<<hasLowBit | lowBit*(laneOnes>>16)) << (8 - colourWidth)
		lanes |= lanes >> colourWidth & laneBytes
		alpha := uint32(255)
		if m.alpha > 0 {
			alpha = widen(uint32(alphas&(1<<m.alpha-1)<<hasLowBit|lowBit), m.alpha+hasLowBit)
		}
		endpoints[i] = lanes | uint64(alpha)<<48
		reds >>= m.colour
		greens >>= m.colour
		blues >>= m.colour
		alphas >>= m.alpha
	}
}

// blendBC7 relies on lanes that borrow from each other being right again in the sum.
func blendBC7(pixels *[16]uint32, endpoints *[8]uint64, subsets uint32, indexes uint64, width uint) {
	weights := &bptcWeights[width]
	mask := (uint64(1)<<width - 1) & 15
	for i := range pixels {
		first := endpoints[subsets&3*2]
		second := endpoints[subsets&3*2+1]
		pixels[i] = packLanes((64*first + 32*laneOnes + (second-first)*uint64(weights[indexes&mask])) >> 6)
		subsets >>= 2
		indexes >>= width & 7
	}
}
