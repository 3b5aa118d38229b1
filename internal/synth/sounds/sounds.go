// Package sounds writes the streams of the engine's and Wwise's codecs, for tests,
// benchmarks and the sample game.
package sounds

import (
	"encoding/binary"
	"math"
)

var le = binary.LittleEndian

// A Signal has the samples of each channel, on the scale of 16 bits.
type Signal struct {
	Rate     int
	Channels [][]float64
}

// Frames returns the length.
func (s Signal) Frames() int { return len(s.Channels[0]) }

// Tones returns a signal with a sine of another pitch in each channel.
func Tones(rate, channels, frames int) Signal {
	s := Signal{Rate: rate}
	for channel := range channels {
		samples := make([]float64, frames)
		for i := range samples {
			samples[i] = 8000 * math.Sin(2*math.Pi*float64(i*(223+167*channel))/float64(rate))
		}
		s.Channels = append(s.Channels, samples)
	}
	return s
}

// Interleaved returns the samples frame by frame.
func (s Signal) Interleaved() (samples []int16) {
	for frame := range s.Frames() {
		for _, channel := range s.Channels {
			samples = append(samples, int16(math.Round(channel[frame])))
		}
	}
	return samples
}

// PCM returns the interleaved samples as bytes.
func (s Signal) PCM() (data []byte) {
	for _, sample := range s.Interleaved() {
		data = le.AppendUint16(data, uint16(sample))
	}
	return data
}

// U16 returns numbers as fields of 16 bits.
func U16(values ...int) (data []byte) {
	for _, value := range values {
		data = le.AppendUint16(data, uint16(value))
	}
	return data
}

// U32 returns numbers as fields of 32 bits.
func U32(values ...int) (data []byte) {
	for _, value := range values {
		data = le.AppendUint32(data, uint32(value))
	}
	return data
}
