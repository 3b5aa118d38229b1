package assets

import "slices"

// noAdjacency is the class flag of a skeletal LOD that has no second index buffer.
const noAdjacency = 1

func (m Mesh) writeSkeletal(w *writer) {
	w.strip(0)
	m.writeBounds(w)
	m.writeSlots(w)
	m.writeBones(w)
	w.bool32(true) // cooked
	w.raw(m.BeforeLODs)
	w.count(len(m.LODs))
	for lod := range m.LODs {
		if w.Release <= 423 {
			m.writeEarlySkeletalLOD(w, &m.LODs[lod])
		} else {
			m.writeSkeletalLOD(w, lod)
		}
	}
	if w.Release >= 505 {
		w.emptyNanite()
	}
	w.zerosFrom(424, 2)
	w.count(0)
}

func (m Mesh) writeBones(w *writer) {
	w.count(len(m.Bones))
	for _, bone := range m.Bones {
		w.name(bone.Name)
		w.count(bone.Parent)
	}
	w.count(len(m.Bones))
	for _, bone := range m.Bones {
		w.reals(slices.Concat(bone.Rotation[:], bone.Translation[:], bone.Scale[:]))
	}
	w.count(len(m.Bones))
	for i, bone := range m.Bones {
		w.name(bone.Name)
		w.count(i)
	}
}

func (m Mesh) writeBoneList(w *writer) {
	w.count(len(m.Bones))
	for i := range m.Bones {
		w.u16(uint16(i))
	}
}

func (m Mesh) writeEarlySkeletalLOD(w *writer, l *LOD) {
	w.strip(noAdjacency | belowMinimumLOD*bit(l.Place == CookedOut))
	m.writeSkeletalSections(w, l)
	l.writeSkeletalIndices(w)
	m.writeBoneList(w)
	m.writeBoneList(w)
	if l.Place != CookedOut {
		l.writeSkinnedVertices(w)
	}
	w.zerosFrom(423, 4) // no weight profiles
}

func (m Mesh) writeSkeletalLOD(w *writer, lod int) {
	l := &m.LODs[lod]
	w.strip(noAdjacency)
	w.bool32(l.Place == CookedOut)
	w.bool32(l.Place == Inline)
	m.writeBoneList(w)
	if l.Place == CookedOut {
		return
	}
	m.writeSkeletalSections(w, l)
	m.writeBoneList(w)
	buffers := m.buffers(lod, w.Release)
	w.count(len(buffers))
	if l.Place == Inline && w.Release < 508 {
		w.raw(buffers)
		return
	}
	m.writeBuffersAsBulk(w, lod)
	w.u8(uint8(l.indexWidth()))
	w.count(len(l.corners()))
	l.summariseVertices(w)
	l.writeWeightHeader(w)
	if w.Release >= 425 {
		w.count(len(l.Vertices) * int(bit(l.VariableWeights)))
	}
	if l.hasCloth() {
		writeClothMapping(w)
		w.counts(64, 1)
	}
	w.count(0) // no weight profiles
	w.zerosFrom(506, 24)
}

func (m Mesh) writeSkeletalSections(w *writer, l *LOD) {
	w.count(len(l.Sections))
	firstCorner, firstVertex := 0, 0
	for _, s := range l.Sections {
		w.strip(0)
		w.u16(uint16(s.Slot))
		w.counts(firstCorner, len(s.Corners)/3)
		w.bool32(false) // recomputes tangents
		w.zerosFrom(426, 1)
		w.bool32(true) // casts a shadow
		w.zerosFrom(500, 4)
		w.count(firstVertex)
		if w.Release >= 500 {
			w.count(1)
		}
		w.bool32(s.HasCloth)
		w.zeros(64 * int(bit(s.HasCloth)))
		w.count(len(s.BoneMap))
		for _, bone := range s.BoneMap {
			w.u16(bone)
		}
		w.counts(s.Vertices, l.influences())
		w.zeros(22 + 2*4) // no cloth asset, and no duplicated vertices
		w.bool32(s.Disabled)
		w.raw(m.AfterSection)
		firstCorner += len(s.Corners)
		firstVertex += s.Vertices
	}
}

func (l *LOD) writeSkeletalIndices(w *writer) {
	corners := l.corners()
	w.u8(uint8(l.indexWidth()))
	w.counts(l.indexWidth(), len(corners))
	for _, corner := range corners {
		w.sized(l.indexWidth(), corner)
	}
}

func (m Mesh) writeSkeletalBuffers(w *writer, lod int) {
	l := &m.LODs[lod]
	w.strip(noAdjacency)
	l.writeSkeletalIndices(w)
	l.writeSkinnedVertices(w)
	w.count(0) // no weight profiles
	if w.Release >= 506 {
		w.zeros(24)
		w.count(1)
	}
	w.zerosFrom(427, 4) // no data for ray tracing
	if w.Release >= 500 {
		m.writeMorphBuffers(w, lod)
	}
	w.zerosFrom(503, 4) // no named attributes
	if w.Release >= 504 {
		w.strip(1) // no half edges
	}
}

func (l *LOD) hasCloth() bool {
	return slices.ContainsFunc(l.Sections, func(s MeshSection) bool { return s.HasCloth })
}

func (l *LOD) writeSkinnedVertices(w *writer) {
	l.writeVertices(w)
	l.writeWeights(w)
	if l.HasColors {
		l.writeColors(w)
	}
	if l.hasCloth() {
		w.strip(0)
		w.counts(64, 1)
		w.zeros(64)
		writeClothMapping(w)
	}
}

func writeClothMapping(w *writer) {
	w.count(1)
	w.zeros(8)
	w.zerosFrom(500, 4)
}

// influences is the most that a vertex has. Unless they vary, that is rounded up to four.
func (l *LOD) influences() int {
	most := 1
	for _, v := range l.Vertices {
		most = max(most, len(v.Influences))
	}
	if l.VariableWeights {
		return most
	}
	return (most + 3) &^ 3
}

func (l *LOD) writeWeightHeader(w *writer) {
	influences := l.influences()
	if w.Release <= 424 {
		w.bool32(influences > 4)
		if w.Release == 424 {
			w.count(2 * influences)
		}
		w.count(len(l.Vertices))
		return
	}
	w.bool32(l.VariableWeights)
	w.counts(influences, influences*len(l.Vertices), len(l.Vertices))
	w.bool32(l.WideBones)
	if w.Release >= 502 {
		w.bool32(l.WideWeights)
	}
}

func (l *LOD) writeWeights(w *writer) {
	var data writer
	var lookup []int
	fixed := make([]Influence, l.influences())
	for _, v := range l.Vertices {
		influences := v.Influences
		if l.VariableWeights {
			lookup = append(lookup, len(data.buffer)<<8|len(influences))
		} else {
			clear(fixed)
			copy(fixed, influences)
			influences = fixed
		}
		for _, influence := range influences {
			data.sized(1+int(bit(l.WideBones)), uint32(influence.Bone))
		}
		for _, influence := range influences {
			data.sized(1+int(bit(l.WideWeights)), uint32(influence.Weight))
		}
	}
	w.strip(0)
	l.writeWeightHeader(w)
	if w.Release <= 424 {
		w.counts(2*len(fixed), len(l.Vertices))
		w.raw(data.buffer)
		return
	}
	w.counts(1, len(data.buffer))
	w.raw(data.buffer)
	w.strip(0)
	w.counts(len(lookup), 4, len(lookup))
	w.counts(lookup...)
}
