package adpcm

import "github.com/uefs/uefs/internal/media/audio"

// Places in the format chunk.
const (
	weightsOffset = 22
	framesOffset  = 50
)

const (
	engineHeaderSize = 7
	// maxEngineChannels bounds a decoder's memory, since each has a window of its own.
	maxEngineChannels = 16
)

// weights are the pairs by which a block may predict a sample from the two before.
type weights [7][2]int

var stepScales = [16]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}

// OpenEngine returns the WAV of the engine's form of Microsoft ADPCM. No field
// gives the order of its blocks, so the first read finds that from the samples.
// Where they do not tell, streamed sounds are taken to be stored row by row.
func OpenEngine(w *audio.Wave, streamed bool) (audio.Sound, error) {
	if len(w.Format) < framesOffset {
		return audio.Sound{}, audio.Damaged("its ADPCM format chunk has only %d bytes", len(w.Format))
	}
	if w.Channels > maxEngineChannels {
		return audio.Sound{}, audio.Unsupported("it is ADPCM of %d channels, and the limit is %d", w.Channels, maxEngineChannels)
	}
	if err := checkBlockSize(w.BlockSize, engineHeaderSize); err != nil {
		return audio.Sound{}, err
	}
	var pairs weights
	for i := range pairs {
		pairs[i] = [2]int{sampleAt(w.Format, weightsOffset+4*i), sampleAt(w.Format, weightsOffset+4*i+2)}
	}
	l := &layout{data: w.Data, channels: w.Channels, blockSize: w.BlockSize, blockFrames: 2 * (w.BlockSize - 6), decode: pairs.decode}
	if w.Channels > 1 {
		l.byChannel = audio.Lazy(func() (bool, error) { return l.isByChannel(!streamed && w.Channels == 2) })
	}
	frames := l.frames()
	if len(w.Format) >= framesOffset+4 {
		frames = int64(le.Uint32(w.Format[framesOffset:]))
	}
	if frames > l.frames() {
		return audio.Sound{}, audio.Damaged("its header claims %d frames, and its blocks hold %d", frames, l.frames())
	}
	return l.wav(w.Summary("adpcm", frames))
}

func (w *weights) decode(samples []int16, block []byte) bool {
	// maxStep is far above what an encoder reaches, and keeps the products in range.
	const maxStep = 1 << 21
	if int(block[0]) >= len(w) {
		return false
	}
	pair := w[block[0]]
	step := sampleAt(block, 1)
	last := sampleAt(block, 3)
	beforeLast := sampleAt(block, 5)
	samples[0] = int16(beforeLast)
	samples[1] = int16(last)
	for i := range samples[2:] {
		nibble := block[engineHeaderSize+i/2] >> (4 - i%2*4) & 0xF
		signed := int(int8(nibble<<4) >> 4)
		beforeLast, last = last, clamp((pair[0]*last+pair[1]*beforeLast)>>8+step*signed)
		samples[2+i] = int16(last)
		step = min(max(16, step*stepScales[nibble]>>8), maxStep)
	}
	return true
}

// isByChannel extends the end of each of the first blocks by one sample, and
// sees which block starts nearer to that: the next, or that of the next row.
// Blocks that favour neither, as silence does, are not counted.
func (l *layout) isByChannel(ifTied bool) (bool, error) {
	const wanted, mostTried = 16, 1 << 10
	d := l.newDecoder()
	window := &d.windows[0]
	blocks := l.rows() * int64(l.channels)
	var counted, lead int
	for block := int64(0); block < min(blocks-int64(l.channels), mostTried) && counted < wanted; block++ {
		if (block+1)%l.rows() == 0 {
			continue // by channel, the next block would start another channel
		}
		if err := d.decodeBlock(window, block); err != nil {
			return false, err
		}
		expected := 2*int(d.samples[l.blockFrames-1]) - int(d.samples[l.blockFrames-2])
		var distances [2]int
		for i, next := range []int64{block + 1, block + int64(l.channels)} {
			if err := d.decodeBlock(window, next); err != nil {
				return false, err
			}
			distances[i] = max(int(d.samples[0])-expected, expected-int(d.samples[0]))
		}
		if distances[0] != distances[1] {
			lead += distances[1] - distances[0]
			counted++
		}
	}
	return lead > 0 || lead == 0 && ifTied, nil
}
