package ogg

import (
	"bytes"
	"io"
	"slices"

	"github.com/uefs/uefs/internal/media/audio"
)

const vorbisMagic = "\x01vorbis"

// Open returns a stream that is an Ogg file of Vorbis or Opus already.
func Open(stream *io.SectionReader) (audio.Sound, error) {
	// The first page has one packet, whose first bytes tell all that is needed.
	const packetOffset, packetBytes = pageHeaderSize + 1, 16
	var head [packetOffset + packetBytes]byte
	if err := audio.ReadFull(stream, head[:], 0); err != nil {
		return audio.Sound{}, err
	}
	sound := audio.Sound{File: stream}
	var summary audio.Summary
	var skip int64
	switch packet := head[packetOffset:]; {
	case !bytes.HasPrefix(head[:], []byte(Magic)):
		return audio.Sound{}, audio.Damaged("it does not start with an Ogg page")
	case bytes.HasPrefix(packet, []byte(vorbisMagic)):
		sound.Extension = ".ogg"
		summary = audio.Summary{Format: "vorbis", Channels: int(packet[11]), Rate: int(le.Uint32(packet[12:]))}
	case bytes.HasPrefix(packet, []byte(opusMagic)):
		sound.Extension = ".opus"
		summary = audio.Summary{Format: "opus", Channels: int(packet[9]), Rate: OpusRate}
		skip = int64(le.Uint16(packet[10:]))
	default:
		return audio.Sound{}, audio.Unsupported("its Ogg stream is neither Vorbis nor Opus")
	}
	sound.Summarize = func() (audio.Summary, error) {
		position, err := lastPosition(stream)
		s := summary
		s.Frames = max(position-skip, 0)
		return s, err
	}
	return sound, summary.Check()
}

// lastPosition finds the last page that is intact and has a position.
func lastPosition(stream *io.SectionReader) (int64, error) {
	// Audio could hold the magic by chance, but not this often.
	const mostTried = 64
	tail := make([]byte, min(stream.Size(), 2*maxPageSize))
	if err := audio.ReadFull(stream, tail, stream.Size()-int64(len(tail))); err != nil {
		return 0, err
	}
	start := len(tail)
	for range mostTried {
		start = bytes.LastIndex(tail[:start], []byte(Magic))
		if start < 0 {
			break
		}
		if page := tail[start:]; isIntact(page) && int64(le.Uint64(page[positionOffset:])) >= 0 {
			return int64(le.Uint64(page[positionOffset:])), nil
		}
	}
	return 0, audio.Damaged("its Ogg stream ends in no whole page")
}

// isIntact reports whether data starts with a page whose checksum is right.
func isIntact(data []byte) bool {
	if len(data) < pageHeaderSize {
		return false
	}
	size := pageHeaderSize + int(data[pageHeaderSize-1])
	for _, length := range data[pageHeaderSize:min(size, len(data))] {
		size += int(length)
	}
	if size > len(data) {
		return false
	}
	page := slices.Clone(data[:size])
	le.PutUint32(page[checksumOffset:], 0)
	return checksum(page) == le.Uint32(data[checksumOffset:])
}
