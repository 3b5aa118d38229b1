package adpcm

import "github.com/uefs/uefs/internal/media/audio"

const (
	ptHeaderSize  = 5
	imaHeaderSize = 4
)

// OpenPT returns the WAV of a .wem in PTADPCM, which Wwise writes from 2019.1.
func OpenPT(w *audio.Wave) (audio.Sound, error) {
	return openWwise(w, "wwise-ptadpcm", ptHeaderSize, decodePT)
}

// OpenIMA returns the WAV of a .wem in the IMA ADPCM of earlier versions.
func OpenIMA(w *audio.Wave) (audio.Sound, error) {
	return openWwise(w, "wwise-ima", imaHeaderSize, decodeIMA)
}

func openWwise(w *audio.Wave, format string, headerSize int, decode func([]int16, []byte) bool) (audio.Sound, error) {
	size := w.BlockSize / w.Channels
	if size*w.Channels != w.BlockSize {
		return audio.Sound{}, audio.Damaged("its %d channels cannot share blocks of %d bytes", w.Channels, w.BlockSize)
	}
	if err := checkBlockSize(size, headerSize); err != nil {
		return audio.Sound{}, err
	}
	l := &layout{data: w.Data, channels: w.Channels, blockSize: size, blockFrames: 2*size - 8, decode: decode}
	return l.wav(w.Summary(format, l.frames()))
}

// nibbleAt counts the low half of each byte first.
func nibbleAt(data []byte, i int) int { return int(data[i/2] >> (i % 2 * 4) & 0xF) }

var (
	ptWeights      = [8]int{1, 3, 5, 7, 10, 14, 20, 28}
	ptLevelChanges = [8]int{-1, 0, 0, 0, 1, 1, 2, 2}
)

func decodePT(samples []int16, block []byte) bool {
	const maxLevel = 11
	beforeLast := sampleAt(block, 0)
	last := sampleAt(block, 2)
	level := int(block[4])
	if level > maxLevel {
		return false
	}
	samples[0] = int16(beforeLast)
	samples[1] = int16(last)
	for i := range samples[2:] {
		nibble := nibbleAt(block[ptHeaderSize:], i)
		rank := max(nibble-8, 7-nibble)
		difference := ptWeights[rank] << level >> 1
		if nibble < 8 {
			difference = -difference
		}
		beforeLast, last = last, clamp(2*last-beforeLast+difference)
		samples[2+i] = int16(last)
		level = min(max(level+ptLevelChanges[rank], 0), maxLevel)
	}
	return true
}

// The tables of the IMA's recommended practice.
var (
	imaSteps = [...]int{
		7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
		130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
		1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
		7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
	}
	imaIndexChanges = [8]int{-1, -1, -1, -1, 2, 4, 6, 8}
)

func decodeIMA(samples []int16, block []byte) bool {
	last := sampleAt(block, 0)
	index := int(block[2])
	if index >= len(imaSteps) {
		return false
	}
	samples[0] = int16(last)
	for i := range samples[1:] {
		nibble := nibbleAt(block[imaHeaderSize:], i)
		difference := (nibble&7*2 + 1) * imaSteps[index] >> 3
		if nibble >= 8 {
			difference = -difference
		}
		last = clamp(last + difference)
		samples[1+i] = int16(last)
		index = min(max(index+imaIndexChanges[nibble&7], 0), len(imaSteps)-1)
	}
	return true
}
