package ogg

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/media/audio"
)

const (
	// An audio page is closed once it has pageBytes or pagePackets.
	pageBytes   = 8 << 10
	pagePackets = 128
	// firstPagePackets keeps a short sound from having one page, for which FFmpeg
	// gets the length wrong.
	firstPagePackets = 2
	// maxPacketSize lets any packet fit in the page that it starts in.
	maxPacketSize = 24_000
	// maxAudioPages bounds the memory of a plan. That many hold up to 8 GiB.
	maxAudioPages = 1 << 20
)

// A plan says what each page holds: header pages first, then audio pages.
type plan struct {
	headers []headerPage
	audio   []audioPage
	// ends has the offset in the file at which each page ends.
	ends []int64
	// end is the last position.
	end int64
}

// A headerPage has some segments of a packet, which zeros extend to packetSize.
type headerPage struct {
	packet                   []byte
	packetSize               int
	firstSegment, endSegment int
}

// An audioPage has whole packets.
type audioPage struct {
	first Place
	// position is that before its first packet.
	position, size int64
}

func (f *file) makePlan() (*plan, error) {
	p := &plan{end: math.MaxInt64}
	reader := f.NewReader()
	total, err := p.planAudio(reader)
	if err != nil {
		return nil, err
	}
	p.end, err = f.End(total)
	if err != nil {
		return nil, err
	}
	if err := p.trimAudio(reader); err != nil {
		return nil, err
	}
	if err := p.planHeaders(f); err != nil {
		return nil, err
	}
	var end int64
	for _, h := range p.headers {
		end += h.size()
		p.ends = append(p.ends, end)
	}
	for _, a := range p.audio {
		end += a.size
		p.ends = append(p.ends, end)
	}
	return p, nil
}

// planAudio walks all the packets, and returns their frames.
func (p *plan) planAudio(reader PacketReader) (int64, error) {
	var current page
	var next audioPage
	for len(p.audio) < maxAudioPages {
		planned := next
		after, err := p.fillAudio(&current, planned, reader)
		if err != nil || len(current.lacing) == 0 {
			return planned.position, err
		}
		planned.size = current.size()
		p.audio = append(p.audio, planned)
		next = audioPage{first: after, position: current.position}
	}
	return 0, audio.Unsupported("it needs more than %d Ogg pages", maxAudioPages)
}

// trimAudio drops the packets past the end, which a stream may cut only from its last page.
func (p *plan) trimAudio(reader PacketReader) error {
	p.audio = slices.DeleteFunc(p.audio, func(a audioPage) bool { return a.position >= p.end })
	if len(p.audio) == 0 {
		return audio.Damaged("its packets hold no audio")
	}
	last := &p.audio[len(p.audio)-1]
	var current page
	_, err := p.fillAudio(&current, *last, reader)
	last.size = current.size()
	return err
}

// fillAudio reads the packets of a page, and returns the place after them.
func (p *plan) fillAudio(into *page, planned audioPage, reader PacketReader) (Place, error) {
	into.reset()
	into.position = planned.position
	at := planned.first
	packets := pagePackets
	if at == (Place{}) {
		packets = firstPagePackets
	}
	for ; packets > 0 && len(into.body) < pageBytes && into.position < p.end; packets-- {
		packet, frames, next, err := reader.Packet(at)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return at, err
		}
		if len(packet) > maxPacketSize {
			return at, audio.Damaged("packet %d has %d bytes, and the limit is %d", at.Number, len(packet), maxPacketSize)
		}
		into.add(packet)
		into.position = min(into.position+int64(frames), p.end)
		at = next
	}
	return at, nil
}

// planHeaders pads the comment to all the room that the other pages leave.
func (p *plan) planHeaders(f *file) error {
	if max(len(f.Identification), len(f.Setup)) >= segmentSize*segmentSize {
		return audio.Unsupported("its setup of %d bytes does not fit one Ogg page", len(f.Setup))
	}
	identification := splitHeader(f.Identification, len(f.Identification), 1)
	var setup []headerPage
	if f.Setup != nil {
		setup = splitHeader(f.Setup, len(f.Setup), 1)
	}
	room := f.size
	for _, h := range slices.Concat(identification, setup) {
		room -= h.size()
	}
	for _, a := range p.audio {
		room -= a.size
	}
	// No packet has a laced size that is a multiple of 256, and then one more page helps.
	for pages := max(1, int(room/maxPageSize)); ; pages++ {
		wanted := room - int64(pages)*pageHeaderSize
		size := int(wanted - 1 - (wanted-1)/(segmentSize+1))
		if size < len(f.Comment) {
			return audio.Damaged("it has more packets than its header allows for")
		}
		if laced(size) == wanted && size/segmentSize < pages*segmentSize {
			p.headers = slices.Concat(identification, splitHeader(f.Comment, size, pages), setup)
			return nil
		}
	}
}

// splitHeader shares a packet's segments evenly among pages.
func splitHeader(packet []byte, size, pages int) []headerPage {
	segments := size/segmentSize + 1
	split := make([]headerPage, pages)
	for i := range split {
		split[i] = headerPage{packet: packet, packetSize: size, firstSegment: i * segments / pages, endSegment: (i + 1) * segments / pages}
	}
	return split
}

// span returns the part of the packet that is on the page.
func (h headerPage) span() (start, end int) {
	return h.firstSegment * segmentSize, min(h.endSegment*segmentSize, h.packetSize)
}

func (h headerPage) size() int64 {
	start, end := h.span()
	return int64(pageHeaderSize + h.endSegment - h.firstSegment + end - start)
}

func (h headerPage) fill(into *page) {
	into.reset()
	start, end := h.span()
	part := make([]byte, end-start)
	copy(part, h.packet[min(start, len(h.packet)):])
	into.add(part)
	if h.endSegment*segmentSize <= h.packetSize {
		into.lacing = into.lacing[:len(into.lacing)-1] // the packet goes on
		into.position = noPosition
	}
	if start > 0 {
		into.flags = continuesPacket
	}
}

// fill makes the page of a number.
func (p *plan) fill(into *page, number int, reader PacketReader) error {
	if number < len(p.headers) {
		p.headers[number].fill(into)
	} else {
		planned := p.audio[number-len(p.headers)]
		if _, err := p.fillAudio(into, planned, reader); err != nil {
			return err
		}
		if into.size() != planned.size {
			return audio.Damaged("it has changed since it was first read")
		}
	}
	switch number {
	case 0:
		into.flags |= firstPage
	case len(p.ends) - 1:
		into.flags |= lastPage
	}
	return nil
}
