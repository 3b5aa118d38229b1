package pixel

// The kinds of ASTC block.
type astcKind uint8

const (
	astcIllegal astcKind = iota
	astcBlended
	// A block of one colour has it in 16-bit fractions, or in halves.
	astcFlat
	astcFlatHDR
)

// An astcBlock is a block with its fields unpacked.
type astcBlock struct {
	flatColour uint64

	partitionCount uint
	partitionOf    []uint8
	endpointModes  [4]uint8
	// values has those of each partition's endpoints in turn.
	values [maxIntegers]uint8
	// weights has each pixel's, and above its low 16 bits that of the second plane.
	weights [maxASTCPixels]uint32
	// secondPlane is the channel that takes the second weight, or noSecondPlane.
	secondPlane uint8
}

const noSecondPlane = 4

var inFirstPartition [maxASTCPixels]uint8

func valueCount(endpointMode uint8) uint { return 2 + uint(endpointMode>>2)*2 }

func (b *astcBlock) unpack(t *astcTables, data []byte) astcKind {
	s := newBitStream(data)
	if s.low&0x1FF == 0x1FC {
		b.flatColour = s.high
		return kindOfFlatBlock(s.low)
	}
	mode := &t.modes[s.low&0x7FF]
	b.partitionCount = uint(s.low>>11&3) + 1
	if mode.count == 0 || mode.twoPlanes && b.partitionCount == 4 {
		return astcIllegal
	}
	start, end := b.unpackEndpointModes(t, s, 128-mode.size)
	b.secondPlane = noSecondPlane
	if mode.twoPlanes {
		end -= 2
		b.secondPlane = uint8(s.from(end).low & 3)
	}
	var count uint
	for _, endpointMode := range b.endpointModes[:b.partitionCount] {
		count += valueCount(endpointMode)
	}
	if count > maxColourValues || end < start {
		return astcIllegal
	}
	colourRange := t.colourRanges[count/2][end-start]
	if colourRange == nil {
		return astcIllegal
	}
	colourRange.unpack(&b.values, s.from(start), count, &colourRange.colours)
	b.unpackWeights(mode, s.reversed())
	return astcBlended
}

// kindOfFlatBlock checks the extent that the block claims, though nothing uses it.
func kindOfFlatBlock(bits uint64) astcKind {
	const coordinate = 1<<13 - 1
	hasExtent := bits>>12 != 1<<52-1
	isOrdered := bits>>12&coordinate < bits>>25&coordinate && bits>>38&coordinate < bits>>51
	switch {
	case bits>>10&3 != 3 || hasExtent && !isOrdered:
		return astcIllegal
	case bits>>9&1 == 1:
		return astcFlatHDR
	}
	return astcFlat
}

// unpackEndpointModes returns the bits that are left between the fields at the
// block's start and those below its weights.
func (b *astcBlock) unpackEndpointModes(t *astcTables, s bitStream, weightsStart uint) (start, end uint) {
	if b.partitionCount == 1 {
		b.partitionOf = inFirstPartition[:t.pixels]
		b.endpointModes[0] = uint8(s.low >> 13 & 15)
		return 17, weightsStart
	}
	seed := int(b.partitionCount-2)*partitionSeeds + int(s.low>>13&(partitionSeeds-1))
	b.partitionOf = t.partitions[seed*t.pixels:][:t.pixels]
	firstClass := s.low >> 23 & 3
	fields := s.low >> 25 & 15
	if firstClass == 0 {
		b.endpointModes = [4]uint8{uint8(fields), uint8(fields), uint8(fields), uint8(fields)}
		return 29, weightsStart
	}
	end = weightsStart - (3*b.partitionCount - 4)
	fields |= s.from(end).low << 4
	for i := range b.partitionCount {
		class := firstClass - 1 + fields>>i&1
		b.endpointModes[i] = uint8(class<<2 | fields>>(b.partitionCount+2*i)&3)
	}
	return 29, end
}

func (b *astcBlock) unpackWeights(mode *astcMode, s bitStream) {
	var stored [maxIntegers]uint8
	mode.weightRange.unpack(&stored, s, mode.count, &mode.weightRange.weights)
	// A tap at the edge looks past the grid, with a share of 0.
	var small [128]uint32
	grid := small[:]
	if mode.taps == nil {
		grid = b.weights[:]
	}
	if mode.twoPlanes {
		for i := range mode.count / 2 {
			grid[i] = uint32(stored[2*i]) | uint32(stored[2*i+1])<<16
		}
	} else {
		for i, weight := range stored[:mode.count] {
			grid[i] = uint32(weight)
		}
	}
	weights := b.weights[:len(mode.taps)]
	for i := range mode.taps {
		t := &mode.taps[i]
		above := t.topLeft & 63
		below := above + mode.gridWidth&15
		sum := small[above]*uint32(t.shares[0]) + small[above+1]*uint32(t.shares[1]) +
			small[below]*uint32(t.shares[2]) + small[below+1]*uint32(t.shares[3])
		weights[i] = (sum + 0x8_0008) >> 4 & 0x7F_007F
	}
}
