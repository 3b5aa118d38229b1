package audio

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

var le = binary.LittleEndian

const (
	riffHeaderSize = 12
	wavHeaderSize  = 44
	// maxChunks bounds the search of a RIFF file. Real ones have under ten.
	maxChunks = 1 << 10
	// maxFormatSize is as much of a format chunk as any codec needs.
	maxFormatSize = 128
)

// ErrPartial means a RIFF file that ends before one of its chunks does.
var ErrPartial = fmt.Errorf("%w: it ends before its data does", ErrDamaged)

// A Wave is a RIFF file of sound, in any codec.
type Wave struct {
	Tag                             uint16
	Channels, Rate, BlockSize, Bits int
	// Format is the start of the "fmt " chunk. It has at least 16 bytes.
	Format []byte
	Data   *io.SectionReader

	stream *io.SectionReader
	padded bool
}

// ParseWave reads the headers of a file that starts with "RIFF". Padded says
// that a byte follows each chunk of odd size: the standard has it, and Wwise does not.
func ParseWave(stream *io.SectionReader, padded bool) (*Wave, error) {
	w := &Wave{stream: stream, padded: padded}
	format, err := w.Chunk("fmt ")
	if err != nil {
		return nil, err
	}
	w.Format, err = Head(format, maxFormatSize)
	if err != nil {
		return nil, err
	}
	if len(w.Format) < 16 {
		return nil, Damaged("its format chunk has only %d bytes", len(w.Format))
	}
	w.Tag = le.Uint16(w.Format)
	w.Channels = int(le.Uint16(w.Format[2:]))
	w.Rate = int(le.Uint32(w.Format[4:]))
	w.BlockSize = int(le.Uint16(w.Format[12:]))
	w.Bits = int(le.Uint16(w.Format[14:]))
	w.Data, err = w.Chunk("data")
	if err != nil {
		return nil, err
	}
	return w, w.Summary("", 0).Check()
}

// Chunk returns the content of the first chunk that has a tag.
func (w *Wave) Chunk(tag string) (*io.SectionReader, error) {
	var header [8]byte
	offset := int64(riffHeaderSize)
	for range maxChunks {
		start := offset + int64(len(header))
		if offset == w.stream.Size() {
			break
		}
		if start > w.stream.Size() {
			return nil, ErrPartial
		}
		if err := ReadFull(w.stream, header[:], offset); err != nil {
			return nil, err
		}
		size := int64(le.Uint32(header[4:]))
		offset = start + size
		if offset > w.stream.Size() {
			return nil, ErrPartial
		}
		if string(header[:4]) == tag {
			return io.NewSectionReader(w.stream, start, size), nil
		}
		if w.padded {
			offset += size & 1
		}
	}
	return nil, Damaged("it has no %q chunk", tag)
}

// Summary completes what the format chunk tells.
func (w *Wave) Summary(format string, frames int64) Summary {
	return Summary{Format: format, Channels: w.Channels, Rate: w.Rate, Frames: frames}
}

// PCMFrames returns the length of data that is interleaved 16-bit samples.
func (w *Wave) PCMFrames() (int64, error) {
	if w.Bits != 16 {
		return 0, Unsupported("it is PCM of %d bits, and only 16 are known", w.Bits)
	}
	return w.Data.Size() / int64(2*w.Channels), nil
}

// NewWAV puts a header before interleaved 16-bit samples. No read of samples
// passes the summary's length.
func NewWAV(s Summary, samples io.ReaderAt) (Sound, error) {
	if err := s.Check(); err != nil {
		return Sound{}, err
	}
	if s.Frames == 0 {
		return Sound{}, ErrNoAudio
	}
	frameSize := 2 * s.Channels
	size := s.Frames * int64(frameSize)
	if size > math.MaxUint32-wavHeaderSize {
		return Sound{}, Unsupported("it decodes to %d bytes, and a WAV holds 4 GiB", size)
	}
	header := append(make([]byte, 0, wavHeaderSize), "RIFF"...)
	header = le.AppendUint32(header, uint32(wavHeaderSize-8+size))
	header = append(header, "WAVEfmt \x10\x00\x00\x00\x01\x00"...)
	header = le.AppendUint16(header, uint16(s.Channels))
	header = le.AppendUint32(header, uint32(s.Rate))
	header = le.AppendUint32(header, uint32(s.Rate*frameSize))
	header = le.AppendUint16(header, uint16(frameSize))
	header = append(header, "\x10\x00data"...)
	header = le.AppendUint32(header, uint32(size))
	return NewSound(".wav", io.NewSectionReader(wav{header, samples}, 0, wavHeaderSize+size), s), nil
}

// A wav joins its parts itself, since asset.Concat would report a packet that
// does not decode as a failure of the source.
type wav struct {
	header  []byte
	samples io.ReaderAt
}

func (w wav) ReadAt(p []byte, offset int64) (int, error) {
	done := copy(p, w.header[min(offset, wavHeaderSize):])
	if done == len(p) {
		return done, nil
	}
	n, err := w.samples.ReadAt(p[done:], offset+int64(done)-wavHeaderSize)
	return done + n, err
}
