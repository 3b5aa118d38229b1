package pixel

import "sync"

// Limits of the format.
const (
	maxASTCSide     = 12
	maxASTCPixels   = maxASTCSide * maxASTCSide
	maxWeights      = 64
	minWeightBits   = 24
	maxWeightBits   = 96
	maxColourValues = 18
	partitionSeeds  = 1024
)

// An astcFootprint is a size of block. Its tables are made when first needed.
type astcFootprint struct {
	side   int
	tables func() *astcTables
}

func newASTCFootprint(side int) *astcFootprint {
	return &astcFootprint{side: side, tables: sync.OnceValue(func() *astcTables { return newASTCTables(side) })}
}

type astcTables struct {
	pixels int
	// modes is by the first 11 bits of a block.
	modes [1 << 11]astcMode
	// partitions has the partition of each pixel, for each seed of 2, 3 and 4 partitions.
	partitions []uint8
	// colourRanges has the largest range that fits, by pairs of values and bits left.
	colourRanges [maxColourValues/2 + 1][128]*integerRange
}

// An astcMode describes the weights of a block. It is zero for an illegal mode.
type astcMode struct {
	weightRange *integerRange
	// count includes both planes, and size is in bits.
	count, size uint
	twoPlanes   bool
	gridWidth   uint8
	// taps is nil if the grid has a weight for each pixel.
	taps []tap
}

// A tap says how a pixel's weight is blended from four of the grid's, in 16ths.
type tap struct {
	topLeft uint8
	shares  [4]uint8
}

func newASTCTables(side int) *astcTables {
	t := &astcTables{pixels: side * side}
	ranges := integerRanges()
	var tapsOfGrid [maxASTCSide + 1][maxASTCSide + 1][]tap
	for bits := range t.modes {
		width, height, rangeNumber, twoPlanes := parseASTCMode(bits)
		if width == 0 || width > side || height > side {
			continue
		}
		m := astcMode{weightRange: ranges[rangeNumber], count: uint(width * height), twoPlanes: twoPlanes, gridWidth: uint8(width)}
		if twoPlanes {
			m.count *= 2
		}
		m.size = m.weightRange.size(m.count)
		if m.count > maxWeights || m.size < minWeightBits || m.size > maxWeightBits {
			continue
		}
		if tapsOfGrid[width][height] == nil && width*height < t.pixels {
			tapsOfGrid[width][height] = newTaps(side, width, height)
		}
		m.taps = tapsOfGrid[width][height]
		t.modes[bits] = m
	}
	for seed := partitionSeeds; seed < 4*partitionSeeds; seed++ {
		t.partitions = appendPartitions(t.partitions, side, uint32(seed))
	}
	const smallestColourRange = 4 // of 6 values
	for pairs := range t.colourRanges {
		for _, r := range ranges[smallestColourRange:] {
			for left := r.size(2 * uint(pairs)); left < 128; left++ {
				t.colourRanges[pairs][left] = r
			}
		}
	}
	return t
}

// parseASTCMode gives a width of 0 for a reserved mode.
func parseASTCMode(bits int) (width, height, rangeNumber int, twoPlanes bool) {
	a := bits >> 5 & 3
	b := bits >> 7 & 3
	precise := bits >> 9 & 1
	twoPlanes = bits>>10 == 1
	rangeBits := bits>>4&1 | bits&3<<1
	var grid [2]int
	if bits&3 != 0 {
		grid = [...][2]int{{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b&1 + 6}}[bits>>2&3]
		if bits>>2&3 == 3 && b >= 2 {
			grid = [2]int{b&1 + 2, a + 2}
		}
	} else {
		rangeBits |= bits >> 2 & 3 << 1
		grid = [...][2]int{{12, a + 2}, {a + 2, 12}, {a + 6, bits>>9&3 + 6}, [4][2]int{{6, 10}, {10, 6}}[a]}[b]
		if b == 2 {
			precise = 0
			twoPlanes = false
		}
	}
	if rangeBits < 2 {
		return 0, 0, 0, false
	}
	return grid[0], grid[1], rangeBits - 2 + 6*precise, twoPlanes
}

func newTaps(side, gridWidth, gridHeight int) (taps []tap) {
	step := (1024 + side/2) / (side - 1)
	for i := range side * side {
		// These have four bits of fraction.
		x := (step*(i%side)*(gridWidth-1) + 32) >> 6
		y := (step*(i/side)*(gridHeight-1) + 32) >> 6
		right := uint8(x & 15)
		down := uint8(y & 15)
		both := (right*down + 8) >> 4
		taps = append(taps, tap{uint8(x>>4 + y>>4*gridWidth), [4]uint8{16 - right - down + both, right - both, down - both, both}})
	}
	return taps
}

func hashSeed(p uint32) uint32 {
	p ^= p >> 15
	p *= 0xEEDE0891
	p ^= p >> 5
	p += p << 16
	p ^= p >> 7
	p ^= p >> 3
	p ^= p << 6
	return p ^ p>>17
}

// appendPartitions gives each pixel to the highest of some sawtooth ramps. The
// seed has one less than their number above its ten bits.
func appendPartitions(dst []uint8, side int, seed uint32) []uint8 {
	count := seed/partitionSeeds + 1
	random := hashSeed(seed)
	shifts := [2]uint32{5 - seed>>1&1, 5}
	if count == 3 {
		shifts[1] = 6
	}
	scale := 1
	if side*side < 31 {
		scale = 2
	}
	slope := func(ramp, axis uint32) int {
		root := random >> (8*ramp + 4*axis) & 15
		return scale * int(root*root>>shifts[axis^seed&1^1])
	}
	for i := range side * side {
		var chosen uint8
		highest := -1
		for ramp := range count {
			height := (slope(ramp, 0)*(i%side) + slope(ramp, 1)*(i/side) + int(random>>(14-4*ramp))) & 63
			if height > highest {
				chosen = uint8(ramp)
				highest = height
			}
		}
		dst = append(dst, chosen)
	}
	return dst
}
