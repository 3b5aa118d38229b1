package mesh

import (
	"cmp"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// salvageStatic reads a static mesh that fits no layout. It finds the first inline
// vertices by their header, which repeats itself, and works outwards from there.
func (s *source) salvageStatic(r *asset.ExportReader) (*Mesh, error) {
	const headerSize = 16
	if s.reachedVertices {
		return nil, s.noLayoutFits()
	}
	repeats := func(b []byte) bool { return le.Uint32(b[4:]) > 0 && le.Uint64(b) == le.Uint64(b[8:]) }
	start, found := firstOf(search(r, maxSearch, []byte{positionSize, 0, 0, 0}, headerSize, repeats))
	if asset.IsReadError(r.Err()) {
		return nil, r.Err()
	}
	if !found {
		return nil, s.noLayoutFits()
	}
	// These two stand for the forms of vertices: in separate arrays, and in one.
	for _, release := range [...]asset.Release{422, 418} {
		t := s.newTrial(r, start, layout{release: release})
		m := t.salvagedMesh()
		if t.ok() {
			return m, nil
		}
		if err := s.judge(t); err != nil {
			return nil, err
		}
	}
	return nil, s.noLayoutFits()
}

func (t *trial) salvagedMesh() *Mesh {
	start := t.Pos()
	m := &Mesh{Geometry: t.vertices(), NaniteUnknown: t.mayHaveNanite()}
	t.colors(m.Geometry)
	indices := t.staticIndices()
	t.require(indices.count()%3 == 0, errArray)
	if !t.ok() {
		return nil
	}
	m.Omissions = []string{"it fits no known layout, so a finer LOD may have been missed"}
	sections := t.sectionsBefore(start, indices.count())
	if sections == nil {
		sections = []storedSection{{slot: -1, triangles: indices.count() / 3}}
		m.Omissions = append(m.Omissions, "its sections cannot be found, so it is one piece with no material")
	}
	t.addSections(m.Geometry, sections, indices)
	return m
}

// sectionsBefore looks shortly before the vertices for an array of sections that
// covers the indices exactly. It returns nil if there is none.
func (t *trial) sectionsBefore(vertices int64, indices int) []storedSection {
	const longestGap, smallest, largest, mostSections = 96, 28, 64, 256
	t.SetPos(max(0, vertices-longestGap-largest*mostSections-4))
	before := t.Bytes(int(vertices - t.Pos()))
	for at := len(before) - smallest - 4; at >= 0; at-- {
		count := int(le.Uint32(before[at:]))
		items := before[at+4:]
		for size := smallest; count >= 1 && count <= mostSections && size <= largest; size++ {
			if gap := len(items) - count*size; gap < 0 || gap > longestGap {
				continue
			}
			var sections []storedSection
			for item := range slices.Chunk(items[:count*size], size) {
				sections = append(sections, storedSection{
					slot: int(le.Uint32(item)), firstIndex: int(le.Uint32(item[4:])), triangles: int(le.Uint32(item[8:])),
				})
			}
			if coverExactly(sections, indices) {
				return sections
			}
		}
	}
	return nil
}

func coverExactly(sections []storedSection, indices int) bool {
	byIndex := func(a, b storedSection) int { return cmp.Compare(a.firstIndex, b.firstIndex) }
	next := 0
	for _, s := range slices.SortedFunc(slices.Values(sections), byIndex) {
		if s.slot >= MaxSections || s.triangles > 0 && s.firstIndex != next {
			return false
		}
		next += 3 * s.triangles
	}
	return next == indices
}
