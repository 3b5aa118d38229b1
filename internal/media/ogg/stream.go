package ogg

import (
	"io"
	"sort"

	"github.com/uefs/uefs/internal/media/audio"
)

// A Place is where a packet is in its source. The zero Place is the first packet's.
type Place struct {
	Offset, Number int64
	// State is whatever the source must know of the packet before.
	State int
}

// A PacketReader gives the audio packets of a source, to one goroutine.
type PacketReader interface {
	// Packet returns the packet at a place, valid until the next call, with the
	// frames that it adds and the place after it. Past the last it returns io.EOF.
	Packet(at Place) (packet []byte, frames int, next Place, err error)
}

// A Stream is what an Ogg file is made from.
type Stream struct {
	// Identification, Comment and Setup are the header packets. Opus has no setup.
	Identification, Comment, Setup []byte
	// PacketBytes is at least the size of the audio packets, counting two more
	// bytes for each. Packets is at least their number.
	PacketBytes, Packets int64
	NewReader            func() PacketReader
	// End returns the position at which the sound ends, given the frames of all packets.
	End func(total int64) (int64, error)
}

// EndAt is the End of a stream whose header gives its length.
func EndAt(position int64) func(int64) (int64, error) {
	// Writers round differently, but by less than the longest packet.
	const slack = maxOpusFrames
	return func(total int64) (int64, error) {
		if total < position-slack {
			return 0, audio.Damaged("its header claims %d frames, and its packets hold %d", position, total)
		}
		return min(position, total), nil
	}
}

// Comment returns a comment packet that has no tags, after the codec's magic.
func Comment(magic string) []byte {
	const vendor = "uefs"
	packet := le.AppendUint32([]byte(magic), uint32(len(vendor)))
	packet = append(packet, vendor...)
	return le.AppendUint32(packet, 0)
}

// File returns the Ogg file. It reads no packet until it is read itself.
func (s Stream) File() *io.SectionReader {
	f := &file{Stream: s, size: s.promisedSize()}
	f.plan = audio.Lazy(f.makePlan)
	return io.NewSectionReader(f, 0, f.size)
}

func (s Stream) promisedSize() int64 {
	const commentRoom = 1024
	packets := min(s.Packets, s.PacketBytes/2)
	pages := s.PacketBytes/pageBytes + packets/pagePackets + 2
	size := commentRoom + s.PacketBytes + s.PacketBytes/segmentSize + pageHeaderSize*pages
	for _, header := range [][]byte{s.Identification, s.Setup} {
		if header != nil {
			size += pageHeaderSize + laced(len(header))
		}
	}
	return size
}

// laced returns the size of a packet with its lacing.
func laced(size int) int64 { return int64(size + size/segmentSize + 1) }

type file struct {
	Stream
	size int64
	plan func() (*plan, error)
}

// ReadAt relies on the SectionReader around it to stay within the file.
func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	plan, err := f.plan()
	if err != nil {
		return 0, err
	}
	reader := f.NewReader()
	var current page
	var data []byte
	done := 0
	for number := sort.Search(len(plan.ends), func(i int) bool { return plan.ends[i] > offset }); done < len(p); number++ {
		if err := plan.fill(&current, number, reader); err != nil {
			return done, err
		}
		data = current.encode(data, number)
		done += copy(p[done:], data[int64(len(data))-(plan.ends[number]-offset-int64(done)):])
	}
	return done, nil
}
