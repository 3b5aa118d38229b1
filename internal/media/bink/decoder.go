package bink

import (
	"math"

	"github.com/uefs/uefs/internal/media/audio"
)

// A decoder turns packets into samples, for one goroutine.
type decoder struct {
	packetReader
	unpacker  unpacker
	transform *transform
	// hasTails says that tails are those of the packet before the reader's.
	hasTails bool
	// tails has the overlap that each channel's last block left.
	tails   [maxChannels][maxBlockSize / 16]float32
	block   block
	scratch spectrum
	samples []byte
}

func (s *stream) newDecoder() audio.BlockDecoder {
	return &decoder{
		packetReader: packetReader{stream: s, window: audio.Window{Stream: s.data}},
		unpacker:     unpacker{bandEdges: bandEdges(s.Rate, s.blockSize)},
		transform:    transforms[s.blockSize](),
		samples:      make([]byte, 2*s.Channels*s.packetFrames),
	}
}

// Decode implements audio.BlockDecoder.
func (d *decoder) Decode(packet int64) ([]byte, error) {
	if !d.hasTails || packet != d.at.packet {
		d.hasTails = false
		if err := d.seek(max(packet-1, 0)); err != nil {
			return nil, err
		}
	}
	for d.at.packet <= packet {
		if err := d.decodeNext(); err != nil {
			return nil, err
		}
	}
	return d.samples, nil
}

func (d *decoder) decodeNext() error {
	packet := d.at.packet
	payload, frames, err := d.next()
	if err != nil {
		return err
	}
	if needed := min(d.Frames-packet*int64(d.packetFrames), int64(d.packetFrames)); int64(frames) < needed {
		return audio.Damaged("Bink packet %d keeps %d frames, and the header needs %d of it", packet, frames, needed)
	}
	d.unpacker.start(payload)
	for channel := range d.Channels {
		if !d.unpacker.unpack(d.block[:d.blockSize], channel, d.Channels) {
			return audio.Damaged("Bink packet %d does not decode", packet)
		}
		d.transform.apply(&d.block, &d.scratch)
		d.overlap(channel)
		quantize(d.samples[2*channel:], 2*d.Channels, d.block[:d.packetFrames])
	}
	d.hasTails = true
	return nil
}

// overlap fades from the tail of the channel's last block into this one.
func (d *decoder) overlap(channel int) {
	tail := d.tails[channel][:d.blockSize-d.packetFrames]
	if d.hasTails {
		share := 1 / float32(len(tail))
		for i, old := range tail {
			d.block[i] = old + (d.block[i]-old)*(float32(i)*share)
		}
	}
	copy(tail, d.block[d.packetFrames:])
}

// quantize rounds and clamps values to 16 bits, and stores one every stride bytes.
func quantize(samples []byte, stride int, values []float32) {
	// A sum with this has the rounded value in its low bits. Further from zero the
	// bits are no longer the value, but they stay on its side of the clamp.
	const bias, biasBits = 3 << 22, 0x4B400000
	at := 0
	for _, value := range values {
		rounded := int64(int32(math.Float32bits(value+bias))) - biasBits
		if rounded != int64(int16(rounded)) {
			rounded = min(max(rounded, math.MinInt16), math.MaxInt16)
		}
		le.PutUint16(samples[at:at+2:at+2], uint16(rounded))
		at += stride
	}
}
