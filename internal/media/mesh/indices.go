package mesh

import (
	"errors"
	"io"
)

// errIndex may also come of a later read, since Read looks at only the first indices.
var errIndex = errors.New("a triangle uses a vertex that does not exist, so the mesh is damaged")

// provingIndices is how many indices a trial checks. All of a large mesh's would
// make its size as dear to learn as its bytes.
const provingIndices = 2 << 10

// An indexBuffer is the corners of a LOD's triangles.
type indexBuffer struct {
	data  *io.SectionReader
	width int
}

func (b indexBuffer) count() int { return int(b.data.Size()) / b.width }

// stream starts at index number start.
func (b indexBuffer) stream(start, vertices int) Stream[uint32] {
	return func(first int, indices []uint32) error {
		return withBytes(b.data, int64(start+first)*int64(b.width), len(indices)*b.width, func(raw []byte) error {
			highest := decodeIndices(indices, raw, b.width)
			if int64(highest) >= int64(vertices) {
				return errIndex
			}
			return nil
		})
	}
}

func decodeIndices(indices []uint32, raw []byte, width int) (highest uint32) {
	if width == 2 {
		for i := range indices {
			index := uint32(le.Uint16(raw[2*i : 2*i+2]))
			indices[i] = index
			highest = max(highest, index)
		}
		return highest
	}
	for i := range indices {
		index := le.Uint32(raw[4*i : 4*i+4])
		indices[i] = index
		highest = max(highest, index)
	}
	return highest
}

// A storedSection is a section as either class has it.
type storedSection struct {
	slot, firstIndex, triangles int
	disabled                    bool

	// The rest is of skeletal meshes only.
	firstVertex, vertices int
	boneMap               []uint16
	hasCloth              bool
}

// addSections gives g the sections that are drawn.
func (t *trial) addSections(g *Geometry, stored []storedSection, indices indexBuffer) {
	unclaimed := indices.count()
	for _, s := range stored {
		if s.triangles == 0 || s.disabled {
			continue
		}
		// Sections that overlap could make a small file expand without bound.
		unclaimed -= 3 * s.triangles
		t.require(s.firstIndex+3*s.triangles <= indices.count() && unclaimed >= 0, errSection)
		g.Sections = append(g.Sections, Section{Slot: s.slot, Triangles: s.triangles, Indices: indices.stream(s.firstIndex, g.Vertices)})
	}
	t.require(len(g.Sections) > 0, errNoTriangles)
	if !t.ok() {
		return
	}
	first := g.Sections[0]
	sample := make([]uint32, min(3*first.Triangles, provingIndices))
	t.spend(len(sample))
	t.Fail(first.Indices(0, sample))
}
