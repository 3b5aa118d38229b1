package assets

import "github.com/uefs/uefs/internal/asset"

// belowMinimumLOD is the class flag of an early LOD that is cooked out.
const belowMinimumLOD = 2

func (m Mesh) writeStatic(w *writer) {
	w.strip(0)
	w.bool32(true)      // cooked
	w.zeros(8 + 16 + 4) // no collision, a GUID, no sockets
	w.raw(m.BeforeLODs)
	w.count(len(m.LODs))
	inline := 0
	for lod := range m.LODs {
		m.writeStaticLOD(w, lod)
		inline += int(bit(m.LODs[lod].Place == Inline))
	}
	if w.Release >= 423 {
		w.u8(uint8(inline))
	}
	if w.Release >= 500 {
		w.emptyNanite()
		w.zerosFrom(505, 4) // no proxy for ray tracing
		w.strip(0)
		w.zeros(4 * len(m.LODs)) // no cards
	}
	w.strip(0)
	w.zeros(4 * len(m.LODs)) // no distance fields
	m.writeBounds(w)
	if w.Release != 415 {
		w.zeros(1)
		w.zerosBefore(506, 3)
	}
	w.zeros(8 * 4) // screen sizes
	w.zerosFrom(420, 8*4)
	if w.Release >= 504 {
		w.strip(0)
	}
	if w.Release >= 420 {
		w.zerosBefore(500, 4) // no occluder
	}
	w.bool32(false) // no SpeedTree
	m.writeSlots(w)
}

func (w *writer) emptyNanite() {
	w.strip(0)
	w.zeros(4 + 20 + 5*4 + 4*4) // flags, bulk data, five arrays and four counts
	w.zerosFrom(501, 4)
	w.zerosFrom(502, 4)
	w.zerosBefore(506, 4)
	w.zerosFrom(506, 4+28)
	w.zerosFrom(507, 2*4+8)
	w.zerosBefore(508, 4)
	w.zerosFrom(508, 4+4)
}

func (m Mesh) writeStaticLOD(w *writer, lod int) {
	l := &m.LODs[lod]
	w.strip(belowMinimumLOD * bit(l.Place == CookedOut))
	m.writeStaticSections(w, l)
	if w.Release >= 506 {
		m.writeBounds(w)
	}
	w.floats(0) // deviation
	if w.Release <= 422 {
		if l.Place != CookedOut {
			l.writeStaticBuffers(w)
		}
		return
	}
	w.bool32(l.Place == CookedOut)
	w.bool32(l.Place == Inline)
	if l.Place == CookedOut {
		return
	}
	w.zerosFrom(505, 4) // no geometry for ray tracing
	if l.Place == Inline {
		w.raw(m.buffers(lod, w.Release))
	} else {
		m.writeBuffersAsBulk(w, lod)
		w.zeros(2 * 4)
		l.summariseVertices(w)
		w.count(len(l.corners()))
		w.bool32(l.indexWidth() == 4)
		w.zeros(4 * 8) // the other index buffers
		w.zerosBefore(500, 8)
		w.zerosFrom(506, 24)
	}
	w.zeros(3 * 4) // sizes in memory
}

func (m Mesh) writeStaticSections(w *writer, l *LOD) {
	w.count(len(l.Sections))
	first := 0
	for _, s := range l.Sections {
		w.counts(s.Slot, first, len(s.Corners)/3, 0, max(len(l.Vertices)-1, 0))
		first += len(s.Corners)
		w.bool32(true) // collides
		w.bool32(true) // casts a shadow
		w.zerosFrom(425, 4)
		for _, added := range [...]asset.Release{426, 501} {
			if w.Release >= added {
				w.bool32(true)
			}
		}
		w.raw(m.AfterSection)
	}
}

func (l *LOD) writeStaticBuffers(w *writer) {
	l.writeVertices(w)
	l.writeColors(w)
	w.staticIndices(l.corners(), l.indexWidth())
	for range 3 + bit(w.Release < 500) {
		w.staticIndices(nil, 2)
	}
	if w.Release >= 425 {
		w.zerosFrom(506, 24)
		w.counts(1, 0) // no data for ray tracing
	}
	w.zerosFrom(417, 12*(len(l.Sections)+1)) // samplers
}

func (w *writer) staticIndices(corners []uint32, width int) {
	w.bool32(width == 4)
	w.counts(1, width*len(corners))
	for _, corner := range corners {
		w.sized(width, corner)
	}
	w.zerosFrom(425, 4)
}
