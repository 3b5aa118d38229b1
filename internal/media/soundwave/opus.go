package soundwave

import (
	"io"
	"math"

	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/ogg"
)

const (
	ue5OpusMagic      = "UEOPUS\x00\x00"
	ue5OpusHeaderSize = 42
	ue4OpusMagic      = "UE4OPUS\x00"
	ue4OpusHeaderSize = 17
)

// An opusStream is the engine's Opus: a header, and packets that each follow a length.
type opusStream struct {
	audio.Summary
	// packets is what follows the header.
	packets *io.SectionReader
	count   int64
	// prefixSize is 2, or 4 where a game stores each packet's frames after its length.
	prefixSize int64
	// skip is the frames to drop from the start, at ogg.OpusRate.
	skip int64
	end  func(total int64) (int64, error)
}

func newOpusStream(stream *io.SectionReader, header []byte) (*opusStream, error) {
	size := int64(len(header))
	s := &opusStream{Summary: audio.Summary{Format: "opus"}, packets: io.NewSectionReader(stream, size, stream.Size()-size), prefixSize: 2}
	return s, audio.ReadFull(stream, header, 0)
}

func openUE5Opus(stream *io.SectionReader) (audio.Sound, error) {
	header := make([]byte, ue5OpusHeaderSize)
	s, err := newOpusStream(stream, header)
	if err != nil {
		return audio.Sound{}, err
	}
	field := func(offset int) int64 { return int64(le.Uint32(header[offset:])) }
	s.Channels = int(header[9])
	s.Rate = int(field(10))
	s.Frames = int64(min(le.Uint64(header[18:]), math.MaxUint32))
	s.count = field(26)
	// The delay and the silences count at the rate that the encoder ran at.
	scale := max(1, ogg.OpusRate/max(1, field(14)))
	s.skip = scale * (field(30) + field(34))
	silenceBehind := scale * field(38)
	s.end = func(total int64) (int64, error) {
		// The packets hold at least this much, whichever rate the header's frames count at.
		_, err := ogg.EndAt(s.skip + s.Frames*ogg.OpusRate/int64(max(s.Rate, ogg.OpusRate)))(total)
		return total - silenceBehind, err
	}
	return s.sound()
}

func openUE4Opus(stream *io.SectionReader) (audio.Sound, error) {
	header := make([]byte, ue4OpusHeaderSize)
	s, err := newOpusStream(stream, header)
	if err != nil {
		return audio.Sound{}, err
	}
	s.Rate = int(le.Uint16(header[8:]))
	s.Frames = int64(le.Uint32(header[10:]))
	s.Channels = int(header[14])
	s.count = int64(le.Uint16(header[15:]))
	if err := s.Check(); err != nil {
		return audio.Sound{}, err
	}
	// The first packet's length, perhaps its frames, and the two bytes that code its duration.
	first := make([]byte, 6)
	if err := audio.ReadFull(s.packets, first, 0); err != nil {
		return audio.Sound{}, err
	}
	stated, coded := int(le.Uint16(first[2:])), ogg.OpusFrames(first[4:])
	if coded != 0 && (stated == coded || stated*ogg.OpusRate == coded*s.Rate) {
		s.prefixSize = 4
	}
	// The encoder's delay is not stored. An eighth of a packet is close to it.
	s.skip = int64(ogg.OpusFrames(first[s.prefixSize:]) / 8)
	s.end = ogg.EndAt(s.Frames * ogg.OpusRate / int64(s.Rate))
	return s.sound()
}

func (s *opusStream) sound() (audio.Sound, error) {
	switch err := s.Check(); {
	case err != nil:
		return audio.Sound{}, err
	case s.Frames == 0:
		return audio.Sound{}, audio.ErrNoAudio
	case s.Channels > 2:
		return audio.Sound{}, audio.Unsupported("it is Opus of %d channels, and the engine does not store how they are coded", s.Channels)
	case s.skip > math.MaxUint16:
		return audio.Sound{}, audio.Damaged("its header claims %d frames of delay", s.skip)
	}
	const monoOrStereo = 0
	file := ogg.Stream{
		Identification: ogg.OpusHead(s.Summary, uint16(s.skip), monoOrStereo),
		Comment:        ogg.OpusTags(),
		PacketBytes:    s.packets.Size(),
		Packets:        s.count,
		NewReader:      func() ogg.PacketReader { return &opusReader{s.prefixSize, audio.Window{Stream: s.packets}} },
		End:            s.end,
	}.File()
	return audio.NewSound(".opus", file, s.Summary), nil
}

type opusReader struct {
	prefixSize int64
	window     audio.Window
}

func (r *opusReader) Packet(at ogg.Place) ([]byte, int, ogg.Place, error) {
	offset, err := audio.SkipSeekBlocks(&r.window, at.Offset)
	if err != nil {
		return nil, 0, at, err
	}
	if offset == r.window.Stream.Size() {
		return nil, 0, at, io.EOF
	}
	packet, err := r.window.Prefixed(offset, r.prefixSize)
	if err != nil {
		return nil, 0, at, err
	}
	frames, err := ogg.CheckOpus(packet, at)
	return packet, frames, ogg.Place{Offset: offset + r.prefixSize + int64(len(packet)), Number: at.Number + 1}, err
}
