package bink

import "math"

// bandFrequencies are where the bands start, in Hz.
var bandFrequencies = [...]int{
	0, 100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720, 2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400, 7700, 9500, 12000, 15500,
}

var groupLengths = [16]uint{16, 24, 32, 40, 48, 64, 72, 80, 88, 96, 104, 112, 120, 128, 256, 512}

// steps has the step of each 7-bit index.
var steps = func() (steps [128]float32) {
	for i := range steps {
		steps[i] = float32(math.Pow(10, 0.0664*float64(min(i, 95))))
	}
	return steps
}()

// bandEdges returns the first coefficient of each band, and then the block's size.
func bandEdges(rate, blockSize int) (edges []int) {
	nyquist := (rate + 1) / 2
	for _, frequency := range bandFrequencies {
		if frequency < nyquist {
			edges = append(edges, 2*max(1, blockSize/2*frequency/nyquist))
		}
	}
	return append(edges, blockSize)
}

// padding follows the payload. It is longer than the largest group with its
// signs, so that the position needs checking only between groups.
var padding [512*16/8 + 16]byte

// An unpacker reads the coefficients of a packet's blocks. Bits come lowest first.
type unpacker struct {
	bandEdges []int
	padded    []byte
	// position and end count bits.
	position, end uint
}

func (u *unpacker) start(payload []byte) {
	u.padded = append(append(u.padded[:0], payload...), padding[:]...)
	u.position = 0
	u.end = 8 * uint(len(payload))
}

// peek returns at least 56 bits.
func peek(data []byte, position uint) uint64 {
	at := position / 8
	return le.Uint64(data[at:at+8:at+8]) >> (position % 8)
}

func (u *unpacker) read(bits uint) uint {
	value := peek(u.padded, u.position) & (1<<bits - 1)
	u.position += bits
	return uint(value)
}

// unpack reads the next channel's block. It reports whether that fits the
// payload, and for the last channel whether it uses all of it.
func (u *unpacker) unpack(coefficients []float32, channel, channels int) bool {
	if channel%2 == 0 {
		u.position += 2 // each pair of channels starts with two unused bits
	}
	coefficients[0] = u.readFloat()
	coefficients[1] = u.readFloat()
	var bandSteps [len(bandFrequencies)]float32
	for band := range u.bandEdges[1:] {
		bandSteps[band] = steps[u.read(7)]
	}
	for rest := coefficients[2:]; len(rest) > 0 && u.position <= u.end; {
		length := uint(8)
		if u.read(1) == 1 {
			length = groupLengths[u.read(4)]
		}
		group := rest[:min(length, uint(len(rest)))]
		rest = rest[len(group):]
		if width := u.read(4); width == 0 {
			clear(group)
		} else {
			u.position = unpackGroup(group, u.padded, u.position, width)
		}
		if len(rest) == 0 {
			u.scale(coefficients, &bandSteps)
			return u.endChannel(channel, channels)
		}
	}
	return false
}

func (u *unpacker) scale(coefficients []float32, bandSteps *[len(bandFrequencies)]float32) {
	for band, end := range u.bandEdges[1:] {
		step := bandSteps[band]
		values := coefficients[u.bandEdges[band]:end]
		for i := 1; i < len(values); i += 2 { // edges are even
			values[i-1] *= step
			values[i] *= step
		}
	}
}

// endChannel steps over the padding after a pair of channels.
func (u *unpacker) endChannel(channel, channels int) bool {
	isLast := channel == channels-1
	if isLast || channel%2 == 1 {
		u.position = (u.position + 31) &^ 31
	}
	return u.position == u.end || u.position < u.end && !isLast
}

// readFloat reads a leading coefficient. No audio has an exponent past the
// mantissa's width, and vgmstream's output shows that one counts as zero.
func (u *unpacker) readFloat() float32 {
	const mantissaBits = 23
	exponent := u.read(5)
	value := float32(u.read(mantissaBits)) * float32(int64(1)<<exponent) / (1 << mantissaBits)
	if exponent > mantissaBits {
		value = 0
	}
	if u.read(1) == 1 {
		return -value
	}
	return value
}

// unpackGroup reads an even number of magnitudes, and after them the signs of
// those that are not zero. It returns the position past the signs.
func unpackGroup(group []float32, data []byte, position, width uint) uint {
	width &= 15
	signPosition := position + width*uint(len(group))
	mask := uint64(1)<<width - 1
	for i := 1; i < len(group); i += 2 {
		magnitudes := peek(data, position)
		position += 2 * width
		first := magnitudes & mask
		second := magnitudes >> width & mask
		// A count is 1 for a magnitude that has a sign, and else 0.
		firstCount := -first >> 63
		secondCount := -second >> 63
		signs := peek(data, signPosition)
		signPosition += uint(firstCount + secondCount)
		group[i-1] = withSign(first, signs)
		group[i] = withSign(second, signs>>firstCount)
	}
	return signPosition
}

// withSign takes the sign from the lowest bit of signs. A zero may take any.
func withSign(magnitude, signs uint64) float32 {
	negative := -int32(signs & 1)
	return float32((int32(magnitude) ^ negative) - negative)
}
