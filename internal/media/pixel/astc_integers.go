package pixel

import (
	"slices"
	"sync"
)

// An integerRange is one of the ranges that ASTC packs integers of. A value has
// some plain low bits, and above them may have a digit of base 3 or 5. The digits
// of a group of values are packed together, and stored between their low bits.
type integerRange struct {
	base, lowBits uint
	// colours and weights scale each value to 255 and to 64.
	colours, weights [256]uint8
	// digits gives the digits that a group's packed bits stand for.
	digits *[256][5]uint8
}

// size returns the bits that count values take.
func (r *integerRange) size(count uint) uint {
	switch r.base {
	case 3:
		return count*r.lowBits + (8*count+4)/5
	case 5:
		return count*r.lowBits + (7*count+2)/3
	}
	return count * r.lowBits
}

// maxIntegers is the longest sequence, with room for the rest of its last group.
const maxIntegers = 64 + 4

// unpack reads count values, and gives each as scale has it.
func (r *integerRange) unpack(values *[maxIntegers]uint8, s bitStream, count uint, scale *[256]uint8) {
	s = s.first(r.size(count))
	n := r.lowBits & 15
	mask := uint64(1)<<n - 1
	switch r.base {
	case 3:
		for i := uint(0); i < count; i += 5 {
			first := s.take(8 + 5*n)
			second := first >> (n + 2)
			third := second >> (n + 2)
			fourth := third >> (n + 1)
			fifth := fourth >> (n + 2)
			digits := &r.digits[uint8(first>>n&3|second>>n&3<<2|third>>n&1<<4|fourth>>n&3<<5|fifth>>n<<7)]
			group := values[i : i+5]
			group[0] = scale[digits[0]<<n|uint8(first&mask)]
			group[1] = scale[digits[1]<<n|uint8(second&mask)]
			group[2] = scale[digits[2]<<n|uint8(third&mask)]
			group[3] = scale[digits[3]<<n|uint8(fourth&mask)]
			group[4] = scale[digits[4]<<n|uint8(fifth&mask)]
		}
	case 5:
		for i := uint(0); i < count; i += 3 {
			first := s.take(7 + 3*n)
			second := first >> (n + 3)
			third := second >> (n + 2)
			digits := &r.digits[uint8(first>>n&7|second>>n&3<<3|third>>n<<5)]
			group := values[i : i+3]
			group[0] = scale[digits[0]<<n|uint8(first&mask)]
			group[1] = scale[digits[1]<<n|uint8(second&mask)]
			group[2] = scale[digits[2]<<n|uint8(third&mask)]
		}
	default:
		for i := uint(0); i < count; i += 4 {
			four := s.take(4 * n)
			group := values[i : i+4]
			group[0] = scale[uint8(four&mask)]
			group[1] = scale[uint8(four>>n&mask)]
			group[2] = scale[uint8(four>>(2*n)&mask)]
			group[3] = scale[uint8(four>>(3*n))]
		}
	}
}

func unpackTrits(packed uint8) (trits [5]uint8) {
	rest := packed & 31
	switch {
	case packed>>2&7 == 7:
		rest = packed>>5<<2 | packed&3
		trits[3], trits[4] = 2, 2
	case packed>>5&3 == 3:
		trits[3], trits[4] = packed>>7, 2
	default:
		trits[3], trits[4] = packed>>5&3, packed>>7
	}
	switch {
	case rest&3 == 3:
		trits[0], trits[1], trits[2] = min(rest>>2&3, 2), rest>>4, 2
	case rest>>2&3 == 3:
		trits[0], trits[1], trits[2] = rest&3, 2, 2
	default:
		trits[0], trits[1], trits[2] = rest&3, rest>>2&3, rest>>4
	}
	return trits
}

func unpackQuints(packed uint8) [5]uint8 {
	rest := packed & 31
	last := packed >> 5 & 3
	if packed>>1&3 == 3 {
		switch {
		case last == 0 && packed&1 == 1:
			return [5]uint8{4, 4, 4}
		case last == 0:
			return [5]uint8{4, 4, packed >> 3 & 3}
		}
		rest = packed&0x19 | (3-last)<<1
		last = 4
	}
	if rest&7 == 5 {
		return [5]uint8{rest >> 3, 4, last}
	}
	return [5]uint8{rest & 7, rest >> 3, last}
}

// A scaling spreads a value that has a digit: step is what each unit of the digit
// adds, and pattern places the low bits, of which "a" is the lowest.
type scaling struct {
	step    uint
	pattern string
}

func (s scaling) apply(digit, low uint) uint8 {
	var sum uint
	for _, letter := range []byte(s.pattern) {
		sum <<= 1
		if letter != '0' {
			sum |= low >> (letter - 'a') & 1
		}
	}
	width := len(s.pattern)
	inverted := low & 1 * (1<<width - 1)
	return uint8(inverted&(1<<(width-2)) | ((digit*s.step+sum)^inverted)>>2)
}

// The scalings are by the number of values in a range.
var (
	colourScalings = map[uint]scaling{
		6: {204, "000000000"}, 10: {113, "000000000"}, 12: {93, "b000b0bb0"}, 20: {54, "b0000bb00"},
		24: {44, "cb000cbcb"}, 40: {26, "cb0000cbc"}, 48: {22, "dcb000dcb"}, 80: {13, "dcb0000dc"},
		96: {11, "edcb000ed"}, 160: {6, "edcb0000e"}, 192: {5, "fedcb000f"},
	}
	weightScalings = map[uint]scaling{
		6: {50, "0000000"}, 10: {28, "0000000"}, 12: {23, "b000b0b"}, 20: {13, "b0000b0"}, 24: {11, "cb000cb"},
	}
)

// repeatBits fills a number of bits with copies of a value.
func repeatBits(value, width, filled uint) uint8 {
	var repeated, length uint
	for ; length < filled; length += width {
		repeated = repeated<<width | value
	}
	return uint8(repeated >> (length - filled))
}

func (r *integerRange) count() uint { return r.base << r.lowBits }

func (r *integerRange) scaledColour(value uint) uint8 {
	if r.base == 1 {
		return repeatBits(value, r.lowBits, 8)
	}
	if s, isColourRange := colourScalings[r.count()]; isColourRange {
		return s.apply(value>>r.lowBits, value)
	}
	return 0
}

func (r *integerRange) scaledWeight(value uint) (weight uint8) {
	s, hasScaling := weightScalings[r.count()]
	switch {
	case r.lowBits == 0:
		return uint8(value * 64 / (r.base - 1))
	case r.base == 1:
		weight = repeatBits(value, r.lowBits, 6)
	case hasScaling:
		weight = s.apply(value>>r.lowBits, value)
	}
	if weight > 32 {
		weight++
	}
	return weight
}

// integerRanges lists the 21 ranges from the smallest, of 2 values, to that of 256.
var integerRanges = sync.OnceValue(func() (ranges []*integerRange) {
	var trits, quints [256][5]uint8
	for packed := range 256 {
		trits[packed] = unpackTrits(uint8(packed))
		quints[packed] = unpackQuints(uint8(packed))
	}
	for base, digits := range map[uint]*[256][5]uint8{1: nil, 3: &trits, 5: &quints} {
		for lowBits := uint(0); base<<lowBits <= 256; lowBits++ {
			r := &integerRange{base: base, lowBits: lowBits, digits: digits}
			if r.count() == 1 {
				continue
			}
			for value := range r.count() {
				r.colours[value] = r.scaledColour(value)
				r.weights[value] = r.scaledWeight(value)
			}
			ranges = append(ranges, r)
		}
	}
	slices.SortFunc(ranges, func(a, b *integerRange) int { return int(a.count()) - int(b.count()) })
	return ranges
})
