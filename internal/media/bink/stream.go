package bink

import (
	"encoding/binary"
	"io"

	"github.com/uefs/uefs/internal/media/audio"
)

var le = binary.LittleEndian

// Magic starts a stream.
const Magic = "ABEU"

const (
	headerSize  = 28
	maxChannels = 8
	// minBlockBytes is what the two leading coefficients of a block take.
	minBlockBytes = 7
)

// A stream is what all the decoders of one sound share.
type stream struct {
	audio.Summary
	data *io.SectionReader
	// blockSize counts coefficients, and packetFrames the frames that they yield.
	blockSize, packetFrames int
	packets                 int64
	// The seek table has tableEntries, each for tableStride packets.
	tableEntries, tableStride int64
	marks                     marks
}

// Open returns the WAV of a stream. It reads only the header.
func Open(data *io.SectionReader) (audio.Sound, error) {
	var header [headerSize]byte
	if err := audio.ReadFull(data, header[:], 0); err != nil {
		return audio.Sound{}, err
	}
	version, variant := header[4], le.Uint16(header[18:])
	if string(header[:4]) != Magic || version != 1 || variant != 1 {
		return audio.Sound{}, audio.Unsupported("it is Bink Audio of version %d and variant %d, and only 1 and 1 are known", version, variant)
	}
	s := &stream{
		Summary:      audio.Summary{Format: "bink", Channels: int(header[5]), Rate: int(le.Uint32(header[8:])), Frames: int64(le.Uint32(header[12:]))},
		data:         data,
		tableEntries: int64(le.Uint16(header[24:])),
		tableStride:  int64(le.Uint16(header[26:])),
	}
	if s.Channels > maxChannels {
		return audio.Sound{}, audio.Unsupported("it is Bink Audio of %d channels, and the limit is %d", s.Channels, maxChannels)
	}
	s.blockSize = blockSizeAt(s.Rate)
	s.packetFrames = s.blockSize - s.blockSize/16
	s.packets = (s.Frames + int64(s.packetFrames) - 1) / int64(s.packetFrames)
	if s.firstPacket()+s.packets*int64(packetHeaderSize+s.Channels*minBlockBytes) > data.Size() {
		return audio.Sound{}, audio.Damaged("its header claims %d frames, which %d bytes cannot hold", s.Frames, data.Size())
	}
	return audio.DecodedWAV(s.Summary, s.packetFrames, s.newDecoder)
}

func blockSizeAt(rate int) int {
	switch {
	case rate < 22050:
		return maxBlockSize / 4
	case rate < 44100:
		return maxBlockSize / 2
	}
	return maxBlockSize
}

// firstPacket returns the position after the header and its seek table.
func (s *stream) firstPacket() int64 { return headerSize + 2*s.tableEntries }
