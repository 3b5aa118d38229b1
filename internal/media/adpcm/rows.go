package adpcm

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/uefs/uefs/internal/media/audio"
)

var le = binary.LittleEndian

// maxBlockSize bounds the memory of a row. Real blocks have 36 to 512 bytes.
const maxBlockSize = 8 << 10

// A layout describes the blocks of a stream.
type layout struct {
	data                             *io.SectionReader
	channels, blockSize, blockFrames int
	// decode fills samples, and reports whether the block's header is valid.
	decode func(samples []int16, block []byte) bool
	// byChannel reports whether all of one channel's blocks come before the next
	// channel's. If it is nil, the stream is stored row by row.
	byChannel func() (bool, error)
}

func (l *layout) rows() int64 { return l.data.Size() / int64(l.channels*l.blockSize) }

func (l *layout) frames() int64 { return l.rows() * int64(l.blockFrames) }

func (l *layout) wav(s audio.Summary) (audio.Sound, error) {
	return audio.DecodedWAV(s, l.blockFrames, func() audio.BlockDecoder { return l.newDecoder() })
}

func checkBlockSize(size, headerSize int) error {
	if size <= headerSize || size > maxBlockSize {
		return audio.Damaged("its header claims ADPCM blocks of %d bytes", size)
	}
	return nil
}

type rowDecoder struct {
	*layout
	// windows has one for each channel, of which a stream stored by rows uses the first.
	windows []audio.Window
	samples []int16
	row     []byte
}

func (l *layout) newDecoder() *rowDecoder {
	d := &rowDecoder{
		layout:  l,
		windows: make([]audio.Window, l.channels),
		samples: make([]int16, l.blockFrames),
		row:     make([]byte, 2*l.channels*l.blockFrames),
	}
	for i := range d.windows {
		d.windows[i].Stream = l.data
	}
	return d
}

func (d *rowDecoder) Decode(row int64) ([]byte, error) {
	var byChannel bool
	if d.byChannel != nil {
		var err error
		byChannel, err = d.byChannel()
		if err != nil {
			return nil, err
		}
	}
	for channel := range d.channels {
		window := &d.windows[0]
		block := row*int64(d.channels) + int64(channel)
		if byChannel {
			window = &d.windows[channel]
			block = int64(channel)*d.rows() + row
		}
		if err := d.decodeBlock(window, block); err != nil {
			return nil, err
		}
		for frame, sample := range d.samples {
			le.PutUint16(d.row[2*(frame*d.channels+channel):], uint16(sample))
		}
	}
	return d.row, nil
}

// decodeBlock fills d.samples from a block, counted in stored order.
func (d *rowDecoder) decodeBlock(window *audio.Window, block int64) error {
	stored, err := window.Bytes(block*int64(d.blockSize), d.blockSize)
	if err != nil {
		return err
	}
	if !d.decode(d.samples, stored) {
		return audio.Damaged("ADPCM block %d has an impossible header", block)
	}
	return nil
}

func sampleAt(block []byte, offset int) int { return int(int16(le.Uint16(block[offset:]))) }

func clamp(sample int) int { return min(max(sample, math.MinInt16), math.MaxInt16) }
