package ogg

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

var le = binary.LittleEndian

// Magic starts every page.
const Magic = "OggS"

// The places of a page's fields.
const (
	positionOffset = 6
	checksumOffset = 22
	pageHeaderSize = 27
)

// The flags of a page.
const (
	continuesPacket = 1
	firstPage       = 2
	lastPage        = 4
)

const (
	// segmentSize is the most that a lacing byte counts, and the most such bytes in a page.
	segmentSize = 255
	maxPageSize = pageHeaderSize + segmentSize + segmentSize*segmentSize
	// noPosition marks a page on which no packet ends.
	noPosition = -1
	serial     = 1
)

// A page is put together in place, and reused.
type page struct {
	flags        byte
	position     int64
	lacing, body []byte
}

func (p *page) reset() { *p = page{lacing: p.lacing[:0], body: p.body[:0]} }

func (p *page) add(packet []byte) {
	for range len(packet) / segmentSize {
		p.lacing = append(p.lacing, segmentSize)
	}
	p.lacing = append(p.lacing, byte(len(packet)%segmentSize))
	p.body = append(p.body, packet...)
}

func (p *page) size() int64 { return int64(pageHeaderSize + len(p.lacing) + len(p.body)) }

// encode returns the page's bytes, in the memory of buffer.
func (p *page) encode(buffer []byte, number int) []byte {
	data := append(buffer[:0], Magic...)
	data = append(data, 0, p.flags)
	data = le.AppendUint64(data, uint64(p.position))
	data = le.AppendUint32(data, serial)
	data = le.AppendUint32(data, uint32(number))
	data = le.AppendUint32(data, 0)
	data = append(data, byte(len(p.lacing)))
	data = append(data, p.lacing...)
	data = append(data, p.body...)
	le.PutUint32(data[checksumOffset:], checksum(data))
	return data
}

// checksum is the CRC of a page whose own field is zero. It is the mirror image
// of the one that processors speed up, so the bits are mirrored going in and out.
func checksum(data []byte) uint32 {
	crc := ^uint32(0)
	var mirrored [4 << 10]byte
	for len(data) > 0 {
		n := min(len(data), len(mirrored))
		i := 0
		for ; i+8 <= n; i += 8 {
			le.PutUint64(mirrored[i:], bits.Reverse64(binary.BigEndian.Uint64(data[i:])))
		}
		for ; i < n; i++ {
			mirrored[i] = bits.Reverse8(data[i])
		}
		crc = crc32.Update(crc, crc32.IEEETable, mirrored[:n])
		data = data[n:]
	}
	return bits.Reverse32(^crc)
}
