package property

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A cost is how unlikely some bytes are as a value of some type, in bits: one more
// halves the odds. Random bytes cost eight each, and the values that designers enter
// cost less in their own type and more in any other.
type cost float64

const (
	impossible cost = 1 << 20
	// repeatedKeyCost is charged for a map in which a key comes twice.
	repeatedKeyCost cost = 64
	zeroCost        cost = 2
)

var le = binary.LittleEndian

func integerCost(n int64) cost {
	if n == 0 {
		return zeroCost
	}
	if n < 0 {
		return 1.5 + integerCost(-max(n, -math.MaxInt64))
	}
	switch length := cost(bits.Len64(uint64(n))); {
	case length <= 8:
		return length + 4
	case length <= 16:
		return length + 5.5
	case length <= 24:
		return length + 9
	default:
		return length + 16
	}
}

func integersCost(data []byte) (total cost) {
	for ; len(data) > 0; data = data[4:] {
		total += integerCost(int64(int32(le.Uint32(data))))
	}
	return total
}

// reals are floats of one width, in bytes.
type reals struct{ width, fractionBits int }

func realsOf(width int) reals {
	if width == 4 {
		return reals{4, 23}
	}
	return reals{8, 52}
}

var floats = realsOf(4)

func (r reals) at(data []byte, i int) float64 {
	if r.width == 4 {
		return float64(math.Float32frombits(le.Uint32(data[4*i:])))
	}
	return math.Float64frombits(le.Uint64(data[8*i:]))
}

// digitsCost is less for a round number, such as 2.5.
func (r reals) digitsCost(f float64) cost {
	const fraction = 1<<52 - 1
	used := 52 - min(bits.TrailingZeros64(math.Float64bits(f)&fraction), 52)
	return min(cost(r.fractionBits+1), cost(used+4+r.width/4))
}

// cost charges for a sign, a size and digits. A small integer read as a float is
// absurdly tiny, and random bytes are tiny or huge.
func (r reals) cost(f float64) cost {
	switch size := math.Abs(f); {
	case size == 0:
		return zeroCost
	case size >= 0x1p-7 && size < 0x1p14:
		return 5.7 + r.digitsCost(f)
	case size >= 0x1p-24 && size < 0x1p30:
		return 10 + r.digitsCost(f)
	case size >= 0x1p-126 && size <= math.MaxFloat32:
		return 23 + r.digitsCost(f)
	}
	return cost(8*r.width + 40)
}

// unitCost is cost for a number that is mostly from 0 to 1.
func (r reals) unitCost(f float64) cost {
	switch {
	case f == 1:
		return zeroCost
	case f >= 0x1p-7 && f < 1:
		return 3.5 + r.digitsCost(f)
	}
	return r.cost(f)
}

func (r reals) vectorCost(data []byte) (total cost) {
	for i := range len(data) / r.width {
		total += r.cost(r.at(data, i))
	}
	return total
}

// rotatorCost is never less than vectorCost, since small vectors are as common as angles.
func (r reals) rotatorCost(data []byte) cost {
	total := r.vectorCost(data)
	for i := range 3 {
		if turns := math.Abs(r.at(data, i)) / 360; turns > 10 {
			total += 12
		} else if turns > 1 {
			total += 5
		}
	}
	return total
}

// quaternionCost leaves out one part, which follows from the length of 1.
func (r reals) quaternionCost(data []byte) cost {
	var squares float64
	var total, dearest cost
	for i := range 4 {
		part := r.at(data, i)
		partCost := 1 + r.unitCost(math.Abs(part))
		squares += part * part
		total += partCost
		dearest = max(dearest, partCost)
	}
	if math.Abs(squares-1) < 1e-4 {
		return total - dearest + min(dearest, cost(r.fractionBits-12))
	}
	return total + 32
}

func (r reals) boxCost(data []byte) cost {
	if isValid := data[len(data)-1]; isValid > 1 {
		return impossible
	}
	return r.vectorCost(data) + 1
}

// linearColorCost allows for channels above 1, which glowing colours have.
func linearColorCost(data []byte) (total cost) {
	const alpha = 3
	for i := range 4 {
		channel := floats.at(data, i)
		total += floats.unitCost(channel)
		if channel < 0 || i == alpha && channel > 1 {
			total += 8
		}
	}
	return total
}

func colorCost(data []byte) (total cost) {
	for _, channel := range data[:3] {
		if channel == 0 || channel == 0xFF {
			total += 3
		} else {
			total += 8.4
		}
	}
	switch alpha := data[3]; alpha {
	case 0xFF:
		return total + 0.5
	case 0:
		return total + 5
	}
	return total + 10.5
}

func guidCost(data []byte) cost {
	if le.Uint64(data)|le.Uint64(data[8:]) == 0 {
		return 3 * zeroCost
	}
	return 128
}

const (
	ticksPerMillisecond = 10_000
	ticksPerSecond      = 1000 * ticksPerMillisecond
	// wildTicksCost is that of a date or a duration that nobody would enter.
	wildTicksCost cost = 96
)

func dateCost(data []byte) cost {
	const year1900, year2200 = 599_266_080_000_000_000, 693_937_152_000_000_000
	switch ticks := int64(le.Uint64(data)); {
	case ticks == 0:
		return 2 * zeroCost
	case ticks < year1900 || ticks > year2200:
		return wildTicksCost
	case ticks%ticksPerSecond == 0:
		return 35
	case ticks%ticksPerMillisecond == 0:
		return 45
	}
	return 58
}

func timespanCost(data []byte) cost {
	const century = 100 * 365 * 24 * 60 * 60 * ticksPerSecond
	switch ticks := int64(le.Uint64(data)); {
	case ticks > century || ticks < -century:
		return wildTicksCost
	case ticks%ticksPerSecond == 0:
		return 2 + integerCost(ticks/ticksPerSecond)
	case ticks%ticksPerMillisecond == 0:
		return 4 + integerCost(ticks/ticksPerMillisecond)
	default:
		return 16 + integerCost(ticks)
	}
}

func perPlatformCost(data []byte) cost {
	if isCooked := le.Uint32(data) == 1; !isCooked {
		return impossible
	}
	return floats.cost(floats.at(data, 1))
}

// unknownCost is that of a struct whose every word may be an integer, a float or a
// hash. A known type must explain the bytes better than that.
func unknownCost(data []byte) (total cost) {
	const choiceCost = 1.5
	for ; len(data) >= 4; data = data[4:] {
		total += choiceCost + min(integersCost(data[:4]), floats.cost(floats.at(data, 0)), 32)
	}
	return total + cost(8*len(data))
}
