package mesh

import "github.com/uefs/uefs/internal/asset"

// The class flags of a static LOD's strip. Skeletal LODs have the first two.
const (
	adjacencyGone  = 1
	belowMinimum   = 2
	reversedGone   = 4
	rayTracingGone = 8
)

const (
	guidSize = 16
	// staticSectionFields is the size of a section without its flags.
	staticSectionFields = 20
	// maxStaticStarts bounds the places at which the fields may begin. The first
	// is nearly always right.
	maxStaticStarts = 8
)

func (s *source) staticMesh() (*Mesh, error) {
	r := s.pkg.ReadExport(s.export)
	var m *Mesh
	var err error
	tried := 0
	for start := range starts(s.pkg, r, maxSearch, 1, 0, 0, 0) {
		m, err = s.tryStatic(r, start)
		tried++
		if m != nil || err != nil || tried == maxStaticStarts {
			break
		}
	}
	if m == nil && err == nil {
		m, err = s.salvageStatic(r)
	}
	if err != nil || s.onlyProves {
		return m, err
	}
	m.Slots, err = s.staticSlots(r, m)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// tryStatic returns nil if no layout fits. The geometry proves itself, whatever a
// game has changed further on, but a layout that also reaches Nanite's record is better.
func (s *source) tryStatic(r *asset.ExportReader, start int64) (*Mesh, error) {
	var geometryOnly *Mesh
	provenExtra := maxSectionExtra
	for l := range layouts(s.pkg) {
		if l.sectionExtra > provenExtra {
			break
		}
		t := s.newTrial(r, start, l)
		m := t.staticMesh()
		if t.ok() {
			return m, nil
		}
		if err := s.judge(t); err != nil {
			return nil, err
		}
		if m.Geometry != nil && geometryOnly == nil {
			geometryOnly = m
			geometryOnly.NaniteUnknown = true
			provenExtra = l.sectionExtra
		}
	}
	return geometryOnly, nil
}

// staticMesh has the geometry that it found even if the trial fails after that.
func (t *trial) staticMesh() *Mesh {
	flags := t.strip()
	t.require(t.Bool32(), errNotCooked)
	t.reference() // body setup
	t.reference() // navigation collision
	t.Skip(guidSize)
	t.skipArray(4) // sockets
	t.require(flags.hasGeometry(), errServer)
	if t.hasMobileLOD {
		t.Skip(4)
	}
	m := &Mesh{LODs: t.records(2, maxLODs), NaniteUnknown: t.release < 500 && t.mayHaveNanite()}
	var chosen choice
	for lod := 0; lod < m.LODs && t.ok(); lod++ {
		t.staticLOD(lod, &chosen)
		if chosen.geometry != nil && t.release < 500 {
			break
		}
	}
	chosen.apply(m)
	if t.release >= 500 {
		t.Skip(1) // the number of inline LODs
		m.Nanite = t.nanite(flags)
	}
	if m.Nanite == nil {
		t.requireGeometry(&chosen)
	}
	return m
}

func (t *trial) staticLOD(lod int, chosen *choice) {
	flags := t.strip()
	sections := t.staticSections()
	if t.release >= 506 {
		t.skipBounds()
	}
	t.Skip(4) // deviation
	if t.release <= 422 {
		if flags.hasGeometry() && flags.keeps(belowMinimum) {
			t.staticGeometry(lod, sections, chosen)
			t.skipOtherBuffers(flags, len(sections), chosen)
		}
		return
	}
	cookedOut := t.Bool32()
	inline := t.Bool32()
	if cookedOut || !flags.hasGeometry() {
		return
	}
	if t.release >= 505 {
		t.Bool32() // has ray-tracing geometry
	}
	if inline {
		flags = t.strip()
		t.staticGeometry(lod, sections, chosen)
		t.skipOtherBuffers(flags, len(sections), chosen)
	} else {
		t.streamedStaticLOD(lod, sections, chosen)
	}
	t.Skip(3 * 4) // sizes in memory
}

func (t *trial) streamedStaticLOD(lod int, sections []storedSection, chosen *choice) {
	buffers := t.Bulk()
	t.Skip(80) // a summary of the buffers
	if t.release < 500 {
		t.Skip(8)
	}
	t.skipFrom(506, 24)
	if chosen.geometry != nil {
		return
	}
	if payload := t.openLOD(buffers, chosen); payload != nil {
		payload.strip()
		payload.staticGeometry(lod, sections, chosen)
		t.Fail(payload.Err())
	}
}

func (t *trial) staticSections() []storedSection {
	flags := 2
	for _, added := range [...]asset.Release{425, 426, 501} {
		if t.release >= added {
			flags++
		}
	}
	sections := make([]storedSection, t.records(staticSectionFields, MaxSections))
	for i := range sections {
		sections[i] = t.staticSectionFields()
		if t.sectionExtra > 0 {
			t.Skip(int64(4*flags + t.sectionExtra)) // what a game adds may lie among the flags
		} else {
			t.skipBools(flags)
		}
	}
	return sections
}

func (t *trial) staticSectionFields() storedSection {
	s := storedSection{slot: int(t.I32()), firstIndex: t.number(), triangles: t.number()}
	t.Skip(8) // lowest and highest vertex
	return s
}

// staticGeometry reads a LOD's buffers as far as its triangles, and offers them.
func (t *trial) staticGeometry(lod int, sections []storedSection, chosen *choice) {
	g := t.vertices()
	t.colors(g)
	indices := t.staticIndices()
	if chosen.geometry != nil || g.Vertices == 0 {
		return
	}
	t.addSections(g, sections, indices)
	if t.ok() {
		chosen.lod = lod
		chosen.geometry = g
	}
}

func (t *trial) staticIndices() indexBuffer {
	indices := indexBuffer{width: 2}
	if t.Bool32() {
		indices.width = 4
	}
	indices.data = t.packed(1)
	if t.release >= 425 {
		t.Bool32()
	}
	return indices
}

// skipOtherBuffers steps over the rest of a LOD, unless nothing after it is needed.
func (t *trial) skipOtherBuffers(flags strip, sections int, chosen *choice) {
	if chosen.geometry != nil && t.release < 500 {
		return
	}
	t.staticIndices() // depth only
	if flags.keeps(reversedGone) {
		t.staticIndices()
		t.staticIndices()
	}
	if t.release < 500 && flags.keeps(adjacencyGone) {
		t.staticIndices()
	}
	if t.release >= 425 && flags.keeps(rayTracingGone) {
		t.skipFrom(506, 24)
		t.skipPacked()
	}
	for sampler := 0; t.release >= 417 && sampler <= sections; sampler++ {
		t.skipArray(4)
		t.skipArray(4)
		t.Skip(4)
	}
}
