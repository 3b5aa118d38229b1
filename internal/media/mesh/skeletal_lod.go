package mesh

import "slices"

// duplicatesGone is the class flag of a section's strip.
const duplicatesGone = 1

// A skeletalChoice is a choice, and what the LODs need of the mesh and it of them.
type skeletalChoice struct {
	choice
	bones int
	// rest stands after the chosen LOD's colours.
	rest     *trial
	hasCloth bool
}

func (t *trial) skeletalLOD(chosen *skeletalChoice) {
	flags := t.strip()
	if t.release <= 423 {
		t.earlySkeletalLOD(flags, chosen)
		return
	}
	cookedOut := t.Bool32()
	inline := t.Bool32()
	t.skipArray(2) // required bones
	if cookedOut || !flags.hasGeometry() {
		return
	}
	sections := t.skeletalSections(chosen)
	t.skipArray(2) // active bones
	length := int64(t.U32())
	if inline && t.release < 508 {
		// The length is not relied on for the LOD that is used, as mod tools may leave it stale.
		start := t.Pos()
		t.skeletalBuffers(sections, chosen)
		if chosen.geometry == nil {
			t.SetPos(start + length)
		}
		return
	}
	buffers := t.Bulk()
	if payload := t.openLOD(buffers, &chosen.choice); payload != nil {
		payload.skeletalBuffers(sections, chosen)
		t.Fail(payload.Err())
	}
	if chosen.geometry == nil && !buffers.IsEmpty() {
		t.skipSkeletalSummary(flags, chosen.hasCloth)
	}
}

func (t *trial) earlySkeletalLOD(flags strip, chosen *skeletalChoice) {
	sections := t.skeletalSections(chosen)
	indices := t.skeletalIndices()
	t.skipArray(2) // active bones
	t.skipArray(2) // required bones
	if flags.hasGeometry() && flags.keeps(belowMinimum) {
		t.skinnedGeometry(sections, indices, chosen)
		t.require(chosen.geometry != nil, errNoVertices)
		return
	}
	// A count of weight profiles may follow, which is 0 where a strip cannot be.
	if next := t.Peek(4); len(next) == 4 && le.Uint32(next) == 0 {
		t.Skip(4)
	}
}

func (t *trial) skeletalBuffers(sections []storedSection, chosen *skeletalChoice) {
	t.strip()
	t.skinnedGeometry(sections, t.skeletalIndices(), chosen)
}

func (t *trial) skinnedGeometry(sections []storedSection, indices indexBuffer, chosen *skeletalChoice) {
	g := t.vertices()
	if g.Vertices == 0 {
		return
	}
	g.Skin = t.skin(g.Vertices, sections)
	for _, s := range sections {
		g.Weight += 2 * int64(len(s.boneMap))
	}
	// Only a property says whether colours follow, but they can be known by their header.
	header := uint64(colorSize) | uint64(g.Vertices)<<32
	if next := t.Peek(2 + 16); len(next) == 2+16 && le.Uint64(next[2:]) == header && le.Uint64(next[10:]) == header {
		t.colors(g)
	}
	if t.ok() && !t.onlyProves {
		t.Fail(t.remapSlots(chosen.lod, sections))
	}
	t.addSections(g, sections, indices)
	if t.ok() {
		chosen.geometry = g
		chosen.rest = t
	}
}

func (t *trial) skeletalIndices() indexBuffer {
	width := int(t.U8())
	if width != 4 {
		t.require(width == 2, errArray)
		width = 2
	}
	return indexBuffer{data: t.packed(width), width: width}
}

func (t *trial) skeletalSections(chosen *skeletalChoice) []storedSection {
	const leastSize = 64
	var sections []storedSection
	for range t.records(leastSize, MaxSections) {
		if !t.ok() {
			break
		}
		sections = append(sections, t.skeletalSection(chosen.bones))
	}
	chosen.hasCloth = slices.ContainsFunc(sections, func(s storedSection) bool { return s.hasCloth })
	return sections
}

func (t *trial) skeletalSection(bones int) storedSection {
	flags := t.strip()
	s := storedSection{slot: int(int16(t.U16())), firstIndex: t.number(), triangles: t.number()}
	t.Bool32() // recomputes tangents
	if t.release >= 426 {
		t.Skip(1) // by which colour channel
	}
	t.Bool32() // casts a shadow
	if t.release >= 500 {
		t.Bool32() // is ray traced
	}
	s.firstVertex = t.number()
	clothLODs := 1
	if t.release >= 500 {
		clothLODs = t.records(4, maxLODs)
	}
	for range clothLODs {
		if t.array(64).Size() > 0 {
			s.hasCloth = true
		}
	}
	s.boneMap = make([]uint16, t.records(2, MaxBones))
	for i := range s.boneMap {
		s.boneMap[i] = t.U16()
		t.require(int(s.boneMap[i]) < bones, errSkeleton)
	}
	s.vertices = t.number()
	t.Skip(4 + 22) // most influences, and the cloth asset
	if t.release < 423 || flags.keeps(duplicatesGone) {
		t.skipArray(4)
		t.skipArray(8)
	}
	if t.sectionExtra > 0 {
		t.Skip(int64(4 + t.sectionExtra)) // the flag may lie anywhere in this
	} else {
		s.disabled = t.Bool32()
	}
	return s
}

// skipSkeletalSummary steps over the counts that follow a streamed LOD's reference.
func (t *trial) skipSkeletalSummary(flags strip, hasCloth bool) {
	const indexSummarySize = 5
	t.Skip(indexSummarySize)
	if t.release < 500 && flags.keeps(adjacencyGone) {
		t.Skip(indexSummarySize)
	}
	t.Skip(8) // UV sets and vertices
	t.skipBools(2)
	t.Skip(16) // stride and count of positions and of colours
	t.weightHeader()
	t.skipFrom(425, 4) // count of lookups
	if hasCloth {
		t.skipClothMapping()
		t.Skip(8)
	}
	t.skipArray(8) // names of weight profiles
	t.skipFrom(506, 24)
}

func (t *trial) skipClothMapping() {
	if t.release >= 500 {
		t.skipArray(12)
	} else {
		t.skipArray(8)
	}
}
