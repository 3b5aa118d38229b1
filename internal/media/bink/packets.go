package bink

import (
	"cmp"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/media/audio"
)

const (
	packetMark       = 0x9999
	packetHeaderSize = 4
	// shortPacket, in place of a length, says that the length and a count of frames follow.
	shortPacket = 0xFFFF
	// markEvery is how many packets a walk passes between the places that it records.
	markEvery = 64
)

// A place is where a packet starts, or the seek block before it.
type place struct{ packet, offset int64 }

// marks are the known places of a stream, in order.
type marks struct {
	mu     sync.Mutex
	places []place
}

// A packetReader walks through a stream for one goroutine.
type packetReader struct {
	*stream
	window audio.Window
	at     place
}

// next returns the payload of a packet, and how many of its frames are kept.
func (r *packetReader) next() (payload []byte, frames int, err error) {
	offset, err := audio.SkipSeekBlocks(&r.window, r.at.offset)
	if err != nil {
		return nil, 0, err
	}
	header, err := r.window.Bytes(offset, packetHeaderSize)
	if err != nil {
		return nil, 0, err
	}
	if le.Uint16(header) != packetMark {
		return nil, 0, audio.Damaged("Bink packet %d does not start at byte %d, where the one before ends", r.at.packet, offset)
	}
	offset += packetHeaderSize
	size := int(le.Uint16(header[2:]))
	frames = r.packetFrames
	if size == shortPacket {
		header, err = r.window.Bytes(offset, 4)
		if err != nil {
			return nil, 0, err
		}
		offset += 4
		size = int(le.Uint16(header))
		frames = int(le.Uint16(header[2:]))
	}
	payload, err = r.window.Bytes(offset, size)
	r.at = place{r.at.packet + 1, offset + int64(size)}
	return payload, frames, err
}

// seek moves to a packet without decoding any. It starts from the nearest known
// place, and leaves out all that the seek table or the seek blocks let it.
func (r *packetReader) seek(packet int64) error {
	r.marks.mu.Lock()
	defer r.marks.mu.Unlock()
	if r.marks.places == nil {
		if err := r.readTable(); err != nil {
			return err
		}
	}
	i, found := slices.BinarySearchFunc(r.marks.places, packet, func(p place, packet int64) int { return cmp.Compare(p.packet, packet) })
	if !found {
		i--
	}
	r.at = r.marks.places[i]
	var passed []place
	for marked := r.at; r.at.packet < packet; {
		if !r.jump(packet) {
			if _, _, err := r.next(); err != nil {
				return err
			}
		}
		if r.at.packet >= marked.packet+markEvery {
			marked = r.at
			passed = append(passed, marked)
		}
	}
	r.marks.places = slices.Insert(r.marks.places, i+1, passed...)
	return nil
}

// readTable makes the first marks. A table is trusted only if it accounts for
// every packet and every byte, since the packets can be walked without it.
func (r *packetReader) readTable() error {
	table := make([]byte, 2*r.tableEntries)
	if err := audio.ReadFull(r.data, table, headerSize); err != nil {
		return err
	}
	at := place{0, r.firstPacket()}
	places := []place{at}
	for entry := range slices.Chunk(table, 2) {
		if at.packet >= places[len(places)-1].packet+markEvery {
			places = append(places, at)
		}
		at = place{at.packet + r.tableStride, at.offset + int64(le.Uint16(entry))}
	}
	if at.offset != r.data.Size() || at.packet < r.packets || at.packet >= r.packets+r.tableStride {
		places = places[:1]
	}
	r.marks.places = places
	return nil
}

// jump steps over all the packets that a seek block lists, unless that would
// pass the packet wanted. The next seek block must confirm the place. If it does
// not, the walk through the packets meets whatever is wrong.
func (r *packetReader) jump(wanted int64) bool {
	block, found, _ := audio.ReadSeekBlock(&r.window, r.at.offset)
	if !found || block.Packets == 0 || r.at.packet+block.Packets > wanted {
		return false
	}
	last, err := block.LastPacket(&r.window)
	if err != nil {
		return false
	}
	start := r.at
	r.at = place{start.packet + block.Packets - 1, last}
	_, _, err = r.next()
	next, found, _ := audio.ReadSeekBlock(&r.window, r.at.offset)
	if err != nil || !found || next.FirstFrame != r.at.packet*int64(r.packetFrames) {
		r.at = start
		return false
	}
	return true
}
