package wwise

import (
	"io"

	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/ogg"
)

const (
	vorbisFormatSize = 66
	// lengthSize is that of the prefix of the setup, and of each packet.
	lengthSize = 2
	// The sizes that Vorbis allows a block, as powers of two.
	minBlockBits, maxBlockBits = 6, 13
)

type vorbisMedium struct {
	audio.Summary
	setup
	bytesPerSecond      uint32
	shortBits, longBits byte
	// packedSetup is without its length.
	packedSetup, packets *io.SectionReader
}

func parseVorbis(wave *audio.Wave) (vorbisMedium, error) {
	if len(wave.Format) != vorbisFormatSize {
		return vorbisMedium{}, audio.Unsupported("its Vorbis header has %d bytes, and Wwise has written %d since before UE4", len(wave.Format), vorbisFormatSize)
	}
	setupStart := int64(le.Uint32(wave.Format[40:])) + lengthSize
	audioStart := int64(le.Uint32(wave.Format[44:]))
	v := vorbisMedium{
		Summary:        wave.Summary("wwise-vorbis", int64(le.Uint32(wave.Format[24:]))),
		bytesPerSecond: le.Uint32(wave.Format[8:]),
		shortBits:      wave.Format[64],
		longBits:       wave.Format[65],
		packedSetup:    io.NewSectionReader(wave.Data, setupStart, audioStart-setupStart),
		packets:        io.NewSectionReader(wave.Data, audioStart, wave.Data.Size()-audioStart),
	}
	switch {
	case v.Frames == 0:
		return vorbisMedium{}, audio.ErrNoAudio
	case setupStart > audioStart || audioStart-setupStart >= 1<<(8*lengthSize) || audioStart > wave.Data.Size():
		return vorbisMedium{}, audio.Damaged("its Vorbis setup is said to run from %d to %d of %d bytes", setupStart, audioStart, wave.Data.Size())
	case v.shortBits < minBlockBits || v.shortBits > v.longBits || v.longBits > maxBlockBits:
		return vorbisMedium{}, audio.Damaged("its Vorbis blocks are said to have 2^%d and 2^%d frames", v.shortBits, v.longBits)
	}
	return v, nil
}

func openVorbis(wave *audio.Wave, codebooks func() (*Codebooks, error)) (audio.Sound, error) {
	v, err := parseVorbis(wave)
	if err != nil {
		return audio.Sound{}, err
	}
	table, err := codebooks()
	if err != nil {
		return audio.Sound{}, err
	}
	packed, err := audio.Head(v.packedSetup, int(v.packedSetup.Size()))
	if err != nil {
		return audio.Sound{}, err
	}
	v.setup, err = rebuildSetup(packed, v.Channels, table)
	if err != nil {
		return audio.Sound{}, err
	}
	const framing = 1
	file := ogg.Stream{
		Identification: append(v.identification(), framing),
		Comment:        append(ogg.Comment("\x03vorbis"), framing),
		Setup:          v.setup.packet,
		PacketBytes:    v.packets.Size(),
		Packets:        v.Frames>>(v.shortBits-1) + 2,
		NewReader: func() ogg.PacketReader {
			return &vorbisReader{vorbisMedium: &v, window: audio.Window{Stream: v.packets}}
		},
		End: ogg.EndAt(v.Frames),
	}.File()
	return audio.NewSound(".ogg", file, v.Summary), nil
}

func (v *vorbisMedium) identification() []byte {
	const version, noLimit = 0, 0
	packet := le.AppendUint32([]byte("\x01vorbis"), version)
	packet = append(packet, byte(v.Channels))
	packet = le.AppendUint32(packet, uint32(v.Rate))
	packet = le.AppendUint32(packet, noLimit)
	packet = le.AppendUint32(packet, 8*v.bytesPerSecond)
	packet = le.AppendUint32(packet, noLimit)
	return append(packet, v.longBits<<4|v.shortBits)
}

// A vorbisReader keeps in ogg.Place.State the size of the block before.
type vorbisReader struct {
	*vorbisMedium
	window audio.Window
	buffer []byte
}

func (r *vorbisReader) Packet(at ogg.Place) ([]byte, int, ogg.Place, error) {
	if at.Offset == r.packets.Size() {
		return nil, 0, at, io.EOF
	}
	stored, err := r.window.Prefixed(at.Offset, lengthSize)
	if err != nil {
		return nil, 0, at, err
	}
	if len(stored) == 0 {
		return nil, 0, at, audio.Damaged("Vorbis packet %d is empty", at.Number)
	}
	next := ogg.Place{Offset: at.Offset + lengthSize + int64(len(stored)), Number: at.Number + 1, State: 1 << r.shortBits}
	packet := stored
	// With one size of block, packets are stored in standard form.
	if r.shortBits != r.longBits {
		packet, err = r.restore(at, &next, len(stored))
	}
	frames := (at.State + next.State) / 4
	if at.Number == 0 {
		frames = 0
	}
	return packet, frames, next, err
}

// restore puts back the bit of a packet's type, and for a long block the two that
// say whether its neighbours are long.
func (r *vorbisReader) restore(at ogg.Place, next *ogg.Place, size int) ([]byte, error) {
	// The first byte of the next packet comes after its length.
	lookahead := min(lengthSize+1, r.packets.Size()-next.Offset)
	stored, err := r.window.Bytes(at.Offset+lengthSize, size+int(lookahead))
	if err != nil {
		return nil, err
	}
	modeBits := ilog(len(r.longModes) - 1)
	mode := int(stored[0]) & (1<<modeBits - 1)
	if mode >= len(r.longModes) {
		return nil, audio.Damaged("Vorbis packet %d has mode %d, and the setup has %d", at.Number, mode, len(r.longModes))
	}
	w := bitWriter{data: r.buffer[:0]}
	w.write(0, 1)
	w.write(mode, modeBits)
	if r.longModes[mode] {
		next.State = 1 << r.longBits
		nextMode := int(stored[len(stored)-1]) & (1<<modeBits - 1)
		w.write(bit(at.State == next.State), 1)
		w.write(bit(lookahead > lengthSize && nextMode < len(r.longModes) && r.longModes[nextMode]), 1)
	}
	w.write(int(stored[0]>>modeBits), 8-modeBits)
	w.writeBytes(stored[1:size])
	r.buffer = w.bytes()
	return r.buffer, nil
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
