package wwise

import (
	"io"

	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/ogg"
)

const opusFormatSize = 36

// surroundMappings has, by channels, the coupled streams and then the stream
// channel that each speaker plays.
var surroundMappings = map[int][]byte{
	1: {0, 0},
	2: {1, 0, 1},
	3: {1, 0, 2, 1},
	4: {2, 0, 1, 2, 3},
	5: {2, 0, 4, 1, 2, 3},
	6: {2, 0, 4, 1, 2, 3, 5},
	8: {3, 0, 6, 1, 2, 3, 4, 5, 7},
}

func openOpus(wave *audio.Wave) (audio.Sound, error) {
	if len(wave.Format) < opusFormatSize || wave.Format[34] != 1 {
		return audio.Sound{}, audio.Unsupported("its Opus header is of no known version")
	}
	summary := wave.Summary("wwise-opus", int64(le.Uint32(wave.Format[24:])))
	if summary.Frames == 0 {
		return audio.Sound{}, audio.ErrNoAudio
	}
	// Its frames count at Opus's own rate, as its delay does.
	summary.Rate = ogg.OpusRate
	packets := int64(le.Uint32(wave.Format[28:]))
	skip := le.Uint16(wave.Format[32:])
	mapping, err := opusMapping(wave.Format[35], wave.Channels)
	if err != nil {
		return audio.Sound{}, err
	}
	lengths, err := wave.Chunk("seek")
	if err != nil {
		return audio.Sound{}, err
	}
	if 2*packets > lengths.Size() {
		return audio.Sound{}, audio.Damaged("it claims %d Opus packets, and gives the length of %d", packets, lengths.Size()/2)
	}
	file := ogg.Stream{
		Identification: ogg.OpusHead(summary, skip, mapping...),
		Comment:        ogg.OpusTags(),
		PacketBytes:    wave.Data.Size() + 2*packets,
		Packets:        packets,
		NewReader: func() ogg.PacketReader {
			return &opusReader{packets: packets, lengths: audio.Window{Stream: lengths}, data: audio.Window{Stream: wave.Data}}
		},
		End: ogg.EndAt(int64(skip) + summary.Frames),
	}.File()
	return audio.NewSound(".opus", file, summary), nil
}

// opusMapping returns the end of the identification packet.
func opusMapping(family byte, channels int) ([]byte, error) {
	const monoOrStereo, surround, discrete = 0, 1, 255
	switch known := surroundMappings[channels]; {
	case family == monoOrStereo && channels <= 2:
		return []byte{family}, nil
	case family == surround && known != nil:
		return append([]byte{family, byte(channels) - known[0]}, known...), nil
	case family == discrete:
		mapping := []byte{family, byte(channels), 0}
		for channel := range channels {
			mapping = append(mapping, byte(channel))
		}
		return mapping, nil
	}
	return nil, audio.Unsupported("it is Opus of %d channels in mapping family %d, whose layout is not known", channels, family)
}

type opusReader struct {
	packets       int64
	lengths, data audio.Window
}

func (r *opusReader) Packet(at ogg.Place) ([]byte, int, ogg.Place, error) {
	if at.Number == r.packets {
		return nil, 0, at, io.EOF
	}
	length, err := r.lengths.Bytes(2*at.Number, 2)
	if err != nil {
		return nil, 0, at, err
	}
	packet, err := r.data.Bytes(at.Offset, int(le.Uint16(length)))
	if err != nil {
		return nil, 0, at, err
	}
	frames, err := ogg.CheckOpus(packet, at)
	return packet, frames, ogg.Place{Offset: at.Offset + int64(len(packet)), Number: at.Number + 1}, err
}
