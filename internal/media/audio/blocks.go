package audio

import "sync/atomic"

// A BlockDecoder makes the samples of a stream's blocks, for one goroutine at a time.
type BlockDecoder interface {
	// Decode returns a block as interleaved 16-bit samples, valid until the next
	// call. Blocks come in any order, but mostly each after the one before.
	Decode(block int64) ([]byte, error)
}

// DecodedWAV returns the WAV of a stream in which every block but the last has
// blockFrames frames. A read decodes only the blocks that it touches.
func DecodedWAV(s Summary, blockFrames int, newDecoder func() BlockDecoder) (Sound, error) {
	return NewWAV(s, &decodedBlocks{blockSize: int64(2 * s.Channels * blockFrames), newDecoder: newDecoder})
}

type decodedBlocks struct {
	blockSize  int64
	newDecoder func() BlockDecoder
	// idle is left by the latest read, so that the next can go on from there.
	// Reads at the same time get decoders of their own.
	idle atomic.Pointer[blockCursor]
}

type blockCursor struct {
	decoder BlockDecoder
	block   int64
	samples []byte
}

func (d *decodedBlocks) ReadAt(p []byte, offset int64) (int, error) {
	cursor := d.idle.Swap(nil)
	if cursor == nil {
		cursor = &blockCursor{decoder: d.newDecoder(), block: -1}
	}
	done := 0
	for done < len(p) {
		at := offset + int64(done)
		if block := at / d.blockSize; block != cursor.block {
			samples, err := cursor.decoder.Decode(block)
			if err != nil {
				return done, err
			}
			cursor.block = block
			cursor.samples = samples
		}
		done += copy(p[done:], cursor.samples[at%d.blockSize:])
	}
	d.idle.Store(cursor)
	return done, nil
}
