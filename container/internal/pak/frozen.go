package pak

import (
	"encoding/binary"

	"github.com/uefs/uefs/container/internal/format"
)

// A frozen index, which only UE4.25 writes, is an image of the engine's memory.
// These are the places and sizes of its parts.
const (
	spanSize       = 16
	rootMountPoint = 0
	rootRecords    = 16
	rootFolders    = 32

	frozenRecordSize = 80
	frozenHashAt     = 24
	frozenBlocksAt   = 48
	frozenTailAt     = 64
	folderSlotSize   = 80
	fileSlotSize     = 32
)

// An image is a frozen index. Like a format.Cursor, it remembers a failure.
type image struct {
	data   []byte
	failed bool
	// slots counts down, so that maps which share their slots cannot multiply them.
	slots int64
}

func newImage(data []byte) *image { return &image{data: data, slots: int64(len(data) / fileSlotSize)} }

// span follows the relative pointer at a place, to items of the given size in bits.
func (m *image) span(at, itemBits int64) (start, count int64) {
	size := int64(len(m.data))
	if at+spanSize > size {
		m.failed = true
		return 0, 0
	}
	start = at + int64(binary.LittleEndian.Uint64(m.data[at:]))>>1
	count = int64(binary.LittleEndian.Uint32(m.data[at+8:]))
	if count == 0 {
		return 0, 0
	}
	if start < 0 || start > size || (count*itemBits+7)/8 > size-start {
		m.failed = true
		return 0, 0
	}
	return start, count
}

func (m *image) array(at, itemSize int64) []byte {
	start, count := m.span(at, 8*itemSize)
	return m.data[start:][:count*itemSize]
}

func (m *image) text(at int64, scratch *[]byte) []byte {
	return format.DecodeText(scratch, m.array(at, 2), true)
}

// eachSlot visits the slots in use of the map at a place.
func (m *image) eachSlot(at, slotSize int64, visit func(slot int64) error) error {
	first, count := m.span(at, 8*slotSize)
	inUse, bits := m.span(at+spanSize, 1)
	m.slots -= count
	if m.slots < 0 {
		return errIndexCut
	}
	for i := int64(0); i < min(count, bits) && !m.failed; i++ {
		if m.data[inUse+i/8]>>(i%8)&1 == 0 {
			continue
		}
		if err := visit(first + i*slotSize); err != nil {
			return err
		}
	}
	return m.err()
}

func (m *image) err() error {
	if m.failed {
		return errIndexCut
	}
	return nil
}

func (m *image) record(at int64) (r record) {
	c := format.NewCursor(m.data[at:])
	r.offset, r.stored, r.size = int64(c.U64()), int64(c.U64()), int64(c.U64())
	r.hashAt = int(at + frozenHashAt)
	r.bounds = m.array(at+frozenBlocksAt, blockRecordSize)
	r.blocks = int64(len(r.bounds) / blockRecordSize)
	c = format.NewCursor(m.data[at+frozenTailAt:])
	r.blockSize, r.method, r.flags = c.U32(), c.U32(), c.U8()
	return r
}

func (a *Archive) loadFrozen(index []byte) error {
	m := newImage(index)
	a.summary.MountPoint = string(m.text(rootMountPoint, new([]byte)))
	_, count := m.span(rootRecords, 8*frozenRecordSize)
	if m.failed {
		return errIndexCut
	}
	a.walk = walkFrozen
	return a.loadNamed(index, int(count), func(location int64) (record, error) { return m.record(location), nil })
}

func walkFrozen(index []byte, visit visitor) error {
	m := newImage(index)
	records, count := m.span(rootRecords, 8*frozenRecordSize)
	var folderText, nameText []byte
	text := 0
	return m.eachSlot(rootFolders, folderSlotSize, func(slot int64) error {
		folder := m.text(slot, &folderText)
		// Folders with no files are never visited, and may all share one long name.
		text += len(folder)
		if text > 2*len(index) {
			return errIndexCut
		}
		return m.eachSlot(slot+spanSize, fileSlotSize, func(slot int64) error {
			number := int64(binary.LittleEndian.Uint32(index[slot+spanSize:]))
			if number >= count {
				return errIndexCut
			}
			location := records + number*frozenRecordSize
			if m.record(location).flags&flagDeleted != 0 {
				location = locationDeleted
			}
			return visit(folder, m.text(slot, &nameText), location)
		})
	})
}
