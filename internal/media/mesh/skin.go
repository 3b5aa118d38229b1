package mesh

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sort"
)

var (
	errBone    = errors.New("a vertex is moved by a bone that does not exist, so the mesh is damaged")
	errWeights = errors.New("a vertex's weights lie outside their buffer, so the mesh is damaged")
)

// weights are those of a LOD, as stored. A vertex has its bones and then their weights.
type weights struct {
	vertices, influences int
	boneSize, weightSize int
	// variable means that lookup gives each vertex its own place and count.
	variable     bool
	data, lookup *io.SectionReader
	// owners are the sections that have vertices, in the order of those.
	owners []storedSection
}

func (t *trial) weightHeader() weights {
	w := weights{influences: 4, boneSize: 1, weightSize: 1}
	if t.release <= 424 {
		if t.Bool32() {
			w.influences = 8
		}
		t.skipFrom(424, 4) // stride
		w.vertices = t.number()
		return w
	}
	w.variable = t.Bool32()
	w.influences = t.number()
	t.Skip(4) // all vertices' influences together
	w.vertices = t.number()
	if t.Bool32() {
		w.boneSize = 2
	}
	if t.release >= 502 && t.Bool32() {
		w.weightSize = 2
	}
	return w
}

func (w *weights) stride() int { return w.influences * (w.boneSize + w.weightSize) }

func (t *trial) skin(vertices int, sections []storedSection) *Skin {
	t.strip()
	w := t.weightHeader()
	t.require(w.vertices == vertices && w.influences >= 1 && w.influences <= MaxInfluences, errArray)
	if t.release <= 424 {
		w.data = t.packedExactly(w.stride(), vertices)
	} else {
		w.data = t.packed(1)
		t.strip()
		lookups := t.number()
		w.lookup = t.packedExactly(4, lookups)
		if w.variable {
			t.require(lookups == vertices, errArray)
		} else {
			t.require(w.data.Size() == int64(vertices)*int64(w.stride()), errArray)
		}
	}
	w.owners = slices.DeleteFunc(slices.Clone(sections), func(s storedSection) bool { return s.vertices == 0 })
	slices.SortFunc(w.owners, func(a, b storedSection) int { return cmp.Compare(a.firstVertex, b.firstVertex) })
	end := 0
	for _, s := range w.owners {
		t.require(s.firstVertex >= end, errSection)
		end = s.firstVertex + s.vertices
	}
	t.require(end <= vertices, errSection)
	return &Skin{Influences: w.influences, FullWeight: 1<<(8*w.weightSize) - 1, Read: w.read}
}

func (w *weights) read(first int, influences []Influence) error {
	count := len(influences) / w.influences
	if w.variable {
		return w.readVariable(first, count, influences)
	}
	stride := w.stride()
	return withBytes(w.data, int64(first)*int64(stride), count*stride, func(raw []byte) error {
		for i := 0; i < count; {
			boneMap, end := w.boneMapAt(first + i)
			end = min(count, end-first)
			if !w.decode(influences[i*w.influences:end*w.influences], w.influences, raw[i*stride:], boneMap) {
				return errBone
			}
			i = end
		}
		return nil
	})
}

// A place is where one vertex's influences lie, when their number varies.
type place struct{ offset, influences int }

func (w *weights) readVariable(first, count int, influences []Influence) error {
	placeAt := func(b []byte) place { return place{offset: int(le.Uint32(b) >> 8), influences: int(b[0])} }
	places := make([]place, count)
	if err := streamOf(column{records: w.lookup, stride: 4}, oneByOne(placeAt))(first, places); err != nil {
		return err
	}
	start, end := int(w.data.Size()), 0
	for _, p := range places {
		start = min(start, p.offset)
		end = max(end, p.offset+p.influences*(w.boneSize+w.weightSize))
		if p.influences > w.influences || end > int(w.data.Size()) {
			return errWeights
		}
	}
	return withBytes(w.data, int64(start), max(end-start, 0), func(raw []byte) error {
		clear(influences)
		for i, p := range places {
			boneMap, _ := w.boneMapAt(first + i)
			if !w.decode(influences[i*w.influences:][:p.influences], p.influences, raw[p.offset-start:], boneMap) {
				return errBone
			}
		}
		return nil
	})
}

// boneMapAt returns that of a vertex's section, and where the vertices that share
// it end. It is nil for a vertex that no section owns.
func (w *weights) boneMapAt(vertex int) (boneMap []uint16, end int) {
	owner := sort.Search(len(w.owners), func(i int) bool { return w.owners[i].firstVertex+w.owners[i].vertices > vertex })
	if owner == len(w.owners) || w.owners[owner].firstVertex > vertex {
		return nil, vertex + 1
	}
	s := &w.owners[owner]
	return s.boneMap, s.firstVertex + s.vertices
}

// decode reads vertices that have perVertex influences each, and reports whether
// their bones exist. With no bone map they have no influences.
func (w *weights) decode(influences []Influence, perVertex int, stored []byte, boneMap []uint16) bool {
	switch {
	case boneMap == nil:
		clear(influences)
		return true
	case w.boneSize == 1 && w.weightSize == 1:
		return decodeByteInfluences(influences, perVertex, stored, boneMap)
	}
	for i := range influences {
		bones := stored[i/perVertex*perVertex*(w.boneSize+w.weightSize):]
		weight := numberAt(bones[perVertex*w.boneSize:], i%perVertex, w.weightSize)
		if !influences[i].set(int(numberAt(bones, i%perVertex, w.boneSize)), weight, boneMap) {
			return false
		}
	}
	return true
}

// decodeByteInfluences is decode for the usual form.
func decodeByteInfluences(influences []Influence, perVertex int, stored []byte, boneMap []uint16) bool {
	for first := 0; first < len(influences); first += perVertex {
		bones := stored[2*first:][:perVertex]
		weights := stored[2*first+perVertex:][:perVertex]
		vertex := influences[first:][:perVertex]
		for i := range vertex {
			if !vertex[i].set(int(bones[i]), uint16(weights[i]), boneMap) {
				return false
			}
		}
	}
	return true
}

// set reports whether the bone exists, which matters only if it has weight.
func (i *Influence) set(bone int, weight uint16, boneMap []uint16) bool {
	if weight == 0 || bone >= len(boneMap) {
		*i = Influence{}
		return weight == 0
	}
	*i = Influence{Bone: boneMap[bone], Weight: weight}
	return true
}

func numberAt(numbers []byte, i, size int) uint16 {
	if size == 1 {
		return uint16(numbers[i])
	}
	return le.Uint16(numbers[2*i:])
}
