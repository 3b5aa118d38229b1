package ogg

import "github.com/uefs/uefs/internal/media/audio"

const (
	// OpusRate is what Opus counts positions in, whatever the sound's own rate.
	OpusRate = 48_000
	// maxOpusFrames is the longest packet: 120 ms.
	maxOpusFrames = 5760
	opusMagic     = "OpusHead"
)

// OpusHead returns the identification packet of RFC 7845. Skip is the frames to
// drop from the start. Mapping is the family, and what follows it if that is not 0.
func OpusHead(s audio.Summary, skip uint16, mapping ...byte) []byte {
	const version, gain = 1, 0
	packet := append([]byte(opusMagic), version, byte(s.Channels))
	packet = le.AppendUint16(packet, skip)
	packet = le.AppendUint32(packet, uint32(s.Rate))
	packet = le.AppendUint16(packet, gain)
	return append(packet, mapping...)
}

// OpusTags returns the comment packet.
func OpusTags() []byte { return Comment("OpusTags") }

// OpusFrames returns the duration of a packet at OpusRate, by section 3.1 of RFC
// 6716, or 0 if the packet is invalid.
func OpusFrames(packet []byte) int {
	if len(packet) == 0 {
		return 0
	}
	var each int
	switch config := packet[0] >> 3; {
	case config < 12:
		each = [4]int{480, 960, 1920, 2880}[config%4]
	case config < 16:
		each = 480 << (config % 2)
	default:
		each = 120 << (config % 4)
	}
	count := [4]int{1, 2, 2, 0}[packet[0]&3]
	if count == 0 && len(packet) > 1 {
		count = int(packet[1] & 0x3F)
	}
	if each*count > maxOpusFrames {
		return 0
	}
	return each * count
}

// CheckOpus is OpusFrames with an error for an invalid packet.
func CheckOpus(packet []byte, at Place) (frames int, err error) {
	frames = OpusFrames(packet)
	if frames == 0 {
		return 0, audio.Damaged("Opus packet %d has no valid duration", at.Number)
	}
	return frames, nil
}
