package gltf

import (
	"cmp"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/recent"
)

// deltaSize is a delta's bytes in the file: a vertex number, and apart from it a vector.
const deltaSize = 4 + 12

// Deltas must be sorted, so a morph target is converted whole. The cache keeps a large
// one from being converted again for each read, and holds the largest that there can be.
var (
	convertedMorphs = recent.New[[]byte](2 * deltaSize * mesh.MaxDeltas)
	lastMorphID     atomic.Uint64
)

// A sparseMorph is the numbers of the vertices that a morph target moves, then the movements.
type sparseMorph struct {
	mesh.Morph
	id       uint64
	vertices int
	// converting keeps concurrent reads from each holding a copy.
	converting sync.Mutex
}

// count is fixed before the deltas are seen, since the file's size depends on it.
func (m *sparseMorph) count() int { return min(m.Count, m.vertices) }

func (b *builder) addMorph(morph mesh.Morph, vertices int) target {
	bounds := new(box)
	a := accessor{ComponentType: float, Count: vertices, Type: "VEC3", Min: &bounds.least, Max: &bounds.most}
	m := &sparseMorph{Morph: morph, id: lastMorphID.Add(1), vertices: vertices}
	if count := int64(m.count()); count > 0 {
		indices := b.addView(m, bufferView{ByteLength: 4 * count})
		values := b.addView(io.NewSectionReader(m, 4*count, 12*count), bufferView{ByteLength: 12 * count})
		a.Sparse = &sparse{Count: m.count(), Indices: sparsePart{BufferView: indices, ComponentType: unsignedInt}, Values: sparsePart{BufferView: values}}
		b.measurements = append(b.measurements, func() error { return m.measure(bounds) })
	}
	return target{Position: b.addAccessor(a)}
}

// deltas returns count of them, in the order of their vertices. Those
// that repeat a vertex or have none give way to ones that move nothing.
func (m *sparseMorph) deltas() ([]mesh.Delta, error) {
	deltas, err := m.Read()
	if err != nil {
		return nil, err
	}
	byVertex := func(a, b mesh.Delta) int { return cmp.Compare(a.Vertex, b.Vertex) }
	deltas = slices.DeleteFunc(deltas, func(d mesh.Delta) bool { return int64(d.Vertex) >= int64(m.vertices) })
	slices.SortStableFunc(deltas, byVertex)
	deltas = slices.CompactFunc(deltas, func(a, b mesh.Delta) bool { return a.Vertex == b.Vertex })
	moved := deltas
	for still := (mesh.Delta{}); len(deltas) < m.count(); still.Vertex++ {
		if _, isMoved := slices.BinarySearchFunc(moved, still, byVertex); !isMoved {
			deltas = append(deltas, still)
		}
	}
	slices.SortFunc(deltas, byVertex)
	return deltas[:m.count()], nil
}

func (m *sparseMorph) measure(bounds *box) error {
	deltas, err := m.deltas()
	if err != nil {
		return err
	}
	// Otherwise some vertex stays where it is, and the box holds 0.
	if len(deltas) == m.vertices {
		bounds.reset(&deltas[0].Move)
	}
	for _, delta := range deltas {
		bounds.include(&delta.Move)
	}
	return nil
}

func (m *sparseMorph) ReadAt(p []byte, off int64) (int, error) {
	m.converting.Lock()
	defer m.converting.Unlock()
	converted, found := convertedMorphs.Get(m.id)
	if !found {
		deltas, err := m.deltas()
		if err != nil {
			return 0, err
		}
		converted = make([]byte, deltaSize*len(deltas))
		for i, delta := range deltas {
			le.PutUint32(converted[4*i:], delta.Vertex)
			x, y, z := toMetres(&delta.Move)
			putVector((*[12]byte)(converted[4*len(deltas)+12*i:]), x, y, z)
		}
		convertedMorphs.Put(m.id, converted, len(converted))
	}
	return copy(p, converted[off:]), nil
}
