package pack

import (
	"bytes"
	"encoding/binary"
)

// An image is a frozen pak index, whose parts point to each other by distance.
type image struct{ record }

// point appends items, makes the span at a place lead to them, and returns where
// they start.
func (m *image) point(at int, items []byte, count int) int {
	m.zeros(-len(m.record) & 7) // memory is aligned
	start := len(m.record)
	m.bytes(items)
	binary.LittleEndian.PutUint64(m.record[at:], uint64(start-at)<<1|1)
	binary.LittleEndian.PutUint64(m.record[at+8:], uint64(count)<<32|uint64(count))
	return start
}

func (m *image) pointToText(at int, text string) {
	var wide record
	units := wide.utf16(text + "\x00")
	m.point(at, wide, units)
}

// pointToSlots fills in a map and returns its first slot in use. A free one, full
// of rubbish, comes before that.
func (m *image) pointToSlots(at, slotSize, count int) int {
	inUse := bytes.Repeat([]byte{0xFF}, 4*(count/32+1))
	inUse[0] = 0xFE
	m.point(at+16, inUse, count+1)
	return m.point(at, append(bytes.Repeat([]byte{0xDD}, slotSize), make([]byte, count*slotSize)...), count+1) + slotSize
}

func (w *pakWriter) frozenIndex() record {
	const rootSize, recordSize, folderSlotSize, fileSlotSize = 88, 80, 80, 32
	m := image{make(record, rootSize)}
	m.pointToText(0, w.MountPoint)
	records := m.point(16, make([]byte, recordSize*len(w.entries)), len(w.entries))
	for i := range w.entries {
		e, at := &w.entries[i], records+i*recordSize
		var r record
		r.u64(e.offset)
		r.u64(e.stored)
		r.u64(e.size)
		r.bytes(e.hash[:])
		r.zeros(4 + 16)
		r.u32(e.blockSize)
		r.u32(e.method)
		r.u8(e.flags())
		copy(m.record[at:], r)
		m.point(at+48, w.blockBounds(e), len(e.blocks))
	}
	folders := w.folders(nil)
	folderSlots := m.pointToSlots(32, folderSlotSize, len(folders))
	for i, folder := range folders {
		at := folderSlots + i*folderSlotSize
		m.pointToText(at, folder.path)
		fileSlots := m.pointToSlots(at+16, fileSlotSize, len(folder.entries))
		for j, entry := range folder.entries {
			m.pointToText(fileSlots+j*fileSlotSize, w.name(entry))
			binary.LittleEndian.PutUint32(m.record[fileSlots+j*fileSlotSize+16:], uint32(entry))
		}
	}
	return m.record
}
