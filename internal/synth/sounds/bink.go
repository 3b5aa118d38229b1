package sounds

import (
	"math"
	"math/bits"
	"slices"
)

// Bink is a sound in Bink Audio, before it is made a stream.
type Bink struct {
	Channels, Rate, Frames int
	// Packets have their headers.
	Packets [][]byte
}

// binkBlockSize returns the coefficients of a block, and the frames that it yields.
func binkBlockSize(rate int) (size, frames int) {
	size = 2048
	for _, limit := range []int{44100, 22050} {
		if rate < limit {
			size /= 2
		}
	}
	return size, size - size/16
}

// EncodeBink quantises every coefficient with one step, which stepIndex chooses.
// At 0 the error is below one unit of 16 bits.
func EncodeBink(s Signal, stepIndex int) Bink {
	b := Bink{Channels: len(s.Channels), Rate: s.Rate, Frames: s.Frames()}
	size, frames := binkBlockSize(s.Rate)
	cosines := make([]float64, 4*size)
	for i := range cosines {
		cosines[i] = math.Cos(math.Pi * float64(i) / float64(2*size))
	}
	for start := 0; start < b.Frames; start += frames {
		var payload bitBuffer
		for pair := range slices.Chunk(s.Channels, 2) {
			payload.write(0, 2)
			for _, samples := range pair {
				payload.writeBlock(cosineTransform(samples[start:min(start+size, b.Frames)], cosines), s.Rate, stepIndex)
			}
			payload.write(0, -payload.count&31)
		}
		header := U16(0x9999, len(payload.data))
		if left := b.Frames - start; left < frames {
			header = U16(0x9999, 0xFFFF, len(payload.data), left)
		}
		b.Packets = append(b.Packets, append(header, payload.data...))
	}
	return b
}

// cosineTransform is the plain sum, so that it shares nothing with the decoder's fast form.
func cosineTransform(samples, cosines []float64) []float64 {
	coefficients := make([]float64, len(cosines)/4)
	for k := range coefficients {
		var sum float64
		for n, sample := range samples {
			sum += sample * cosines[k*(2*n+1)&(len(cosines)-1)]
		}
		coefficients[k] = sum / math.Sqrt(float64(len(coefficients)))
	}
	coefficients[0] /= 2
	return coefficients
}

type bitBuffer struct {
	data  []byte
	count int
}

func (b *bitBuffer) write(value, width int) {
	for i := range width {
		if b.count%8 == 0 {
			b.data = append(b.data, 0)
		}
		b.data[b.count/8] |= byte(value>>i&1) << (b.count % 8)
		b.count++
	}
}

func (b *bitBuffer) writeSign(value float64) { b.write(int(math.Float64bits(value)>>63), 1) }

func (b *bitBuffer) writeBlock(coefficients []float64, rate, stepIndex int) {
	for _, value := range coefficients[:2] {
		exponent := bits.Len(uint(math.Abs(value)))
		b.write(exponent, 5)
		b.write(int(math.Ldexp(math.Abs(value), 23-exponent)), 23)
		b.writeSign(value)
	}
	// In tens of hertz.
	for _, band := range []int{0, 10, 20, 30, 40, 51, 63, 77, 92, 108, 127, 148, 172, 200, 232, 270, 315, 370, 440, 530, 640, 770, 950, 1200, 1550} {
		if 10*band < (rate+1)/2 {
			b.write(stepIndex, 7)
		}
	}
	step := math.Pow(10, 0.0664*float64(stepIndex))
	const groupLength, groupCode = 32, 2
	for group := range slices.Chunk(coefficients[2:], groupLength) {
		magnitudes := make([]int, len(group))
		for i, value := range group {
			magnitudes[i] = min(int(math.Round(math.Abs(value)/step)), math.MaxInt16)
		}
		width := bits.Len(uint(slices.Max(magnitudes)))
		b.write(1, 1)
		b.write(groupCode, 4)
		b.write(width, 4)
		for _, magnitude := range magnitudes {
			b.write(magnitude, width)
		}
		for i, magnitude := range magnitudes {
			if magnitude != 0 {
				b.writeSign(group[i])
			}
		}
	}
}

// Repeated returns a sound of so many packets, which goes round all of b's but the last.
func (b Bink) Repeated(packets int) Bink {
	_, frames := binkBlockSize(b.Rate)
	whole := b.Packets[:len(b.Packets)-1]
	b.Packets = slices.Repeat(whole, packets/len(whole)+1)[:packets]
	b.Frames = packets * frames
	return b
}

func packetSizes(packets [][]byte) (table []byte) {
	for _, packet := range packets {
		table = le.AppendUint16(table, uint16(len(packet)))
	}
	return table
}

func (b Bink) header(tableEntries int) []byte {
	longest, size := 0, 28
	for _, packet := range b.Packets {
		longest = max(longest, len(packet)-4)
		size += 2 + len(packet)
	}
	return slices.Concat([]byte{'A', 'B', 'E', 'U', 1, byte(b.Channels), 0, 0}, U32(b.Rate, b.Frames), U16(longest, 1), U32(size), U16(tableEntries, 1))
}

// Stream returns the form of 5.1, with the seek table in the header.
func (b Bink) Stream() []byte {
	return slices.Concat(b.header(len(b.Packets)), packetSizes(b.Packets), slices.Concat(b.Packets...))
}

// Chunks returns the form from 5.3: the header, and then chunks that each start with a seek block.
func (b Bink) Chunks(packetsEach int) [][]byte {
	_, frames := binkBlockSize(b.Rate)
	chunks := [][]byte{b.header(0)}
	for packets := range slices.Chunk(b.Packets, packetsEach) {
		firstFrame := (len(chunks) - 1) * packetsEach * frames
		distances := append(U16(0), packetSizes(packets[:len(packets)-1])...)
		chunks = append(chunks, slices.Concat([]byte("SEEK\x00"), U16(frames), U32(firstFrame, len(packets)), distances, slices.Concat(packets...)))
	}
	return chunks
}
