package mesh

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

const batchHeaderSize = 40

var (
	errProfiles = errors.New("weight profiles lie before them, whose layout is not implemented")
	errBatch    = errors.New("a morph target's deltas lie outside their buffer, so the mesh is damaged")
)

// morphBuffers hold all of a LOD's morph targets, as batches of bit-packed deltas.
type morphBuffers struct {
	// data starts with a header for each batch.
	data *io.SectionReader
	// firstBatch and batches have an item for each morph target.
	firstBatch, batches []uint32
	step                float32
}

// packedMorphs reads the morph targets of the exports from the chosen LOD's buffers.
func (s *source) packedMorphs(exports []int, propertiesEnd int64, lod skeletalChoice) ([]Morph, error) {
	t := lod.rest
	buffers := t.morphBuffers(lod.hasCloth)
	if errors.Is(t.Err(), errProfiles) || asset.IsReadError(t.Err()) {
		return nil, t.Err()
	}
	if !t.ok() {
		return nil, errMorph
	}
	order, err := s.morphOrder(exports, propertiesEnd)
	if err != nil {
		return nil, err
	}
	morphs := make([]Morph, len(buffers.batches))
	for i := range morphs {
		morphs[i], err = buffers.morph(i)
		if err != nil {
			return nil, err
		}
		morphs[i].Name = fmt.Sprintf("Morph_%d", i)
		if len(order) == len(morphs) {
			morphs[i].Name = s.pkg.Exports[order[i]].Name
		}
	}
	return morphs, nil
}

// morphBuffers goes on from a LOD's colours.
func (t *trial) morphBuffers(hasCloth bool) morphBuffers {
	if hasCloth {
		t.strip()
		t.skipPacked()
		t.skipClothMapping()
	}
	t.require(t.number() == 0, errProfiles)
	if t.release >= 506 {
		t.Skip(24)
		t.skipPacked() // ray-tracing data
	} else {
		t.skipArray(1)
	}
	t.require(t.Bool32(), errMorph)
	b := morphBuffers{data: t.array(4)}
	t.skipArray(16) // limits
	t.skipArray(16)
	b.firstBatch = t.morphNumbers()
	b.batches = t.morphNumbers()
	total := int64(t.number())
	b.step = t.f32()
	t.require(len(b.firstBatch) == len(b.batches) && total*batchHeaderSize <= b.data.Size(), errMorph)
	unclaimed := total
	for i := 0; i < len(b.batches) && t.ok(); i++ {
		count := int64(b.batches[i])
		unclaimed -= count
		t.require(int64(b.firstBatch[i])+count <= total && unclaimed >= 0 && count <= MaxDeltas/16, errMorph)
	}
	return b
}

func (t *trial) morphNumbers() []uint32 {
	numbers := make([]uint32, t.records(4, MaxMorphs))
	for i := range numbers {
		numbers[i] = t.U32()
	}
	return numbers
}

// morphOrder finds the property MorphTargets by its bytes, which need no mappings:
// a count, then a reference to each of the exports. It returns nil if there is none.
func (s *source) morphOrder(exports []int, propertiesEnd int64) ([]int, error) {
	r := s.pkg.ReadExport(s.export)
	properties := r.ReadPayload(r.Section(propertiesEnd))
	var order []int
	isList := func(b []byte) bool {
		var listed []int
		for reference := range slices.Chunk(b[4:], 4) {
			export := int(le.Uint32(reference)) - 1
			if _, isMorph := slices.BinarySearch(exports, export); !isMorph || s.spent > maxRecords {
				return false
			}
			s.spent++
			listed = append(listed, export)
		}
		if order == nil && slices.Equal(slices.Sorted(slices.Values(listed)), exports) {
			order = listed
		}
		return order != nil
	}
	_, found := firstOf(search(properties, maxSearch, le.AppendUint32(nil, uint32(len(exports))), 4+4*len(exports), isList))
	if !found && asset.IsReadError(properties.Err()) {
		return nil, properties.Err()
	}
	return order, nil
}

// A batch is a run of deltas that share their widths and bases.
type batch struct {
	offset     int64
	count      int
	baseVertex uint32
	base       [3]int32
	// widths are those of the vertex, x, y and z, and stride that of a whole delta, in bits.
	widths [4]int
	stride int
}

func batchAt(header []byte) batch {
	const hasNormals = 1 << 20
	packed := le.Uint32(header[4:])
	b := batch{offset: int64(le.Uint32(header)), count: int(packed >> 21), baseVertex: le.Uint32(header[8:])}
	for i := range b.widths {
		b.widths[i] = int(packed >> (5 * i) & 31)
		b.stride += b.widths[i]
	}
	for i := range b.base {
		b.base[i] = int32(le.Uint32(header[12+4*i:]))
		if packed&hasNormals != 0 {
			b.stride += int(le.Uint32(header[24:]) >> (5 * i) & 31)
		}
	}
	return b
}

func (b *batch) size() int { return (b.count*b.stride + 7) / 8 }

func (m *morphBuffers) batchesOf(morph int) ([]batch, error) {
	batches := make([]batch, m.batches[morph])
	err := streamOf(column{records: m.data, stride: batchHeaderSize}, oneByOne(batchAt))(int(m.firstBatch[morph]), batches)
	return batches, err
}

func (m *morphBuffers) morph(number int) (Morph, error) {
	batches, err := m.batchesOf(number)
	if err != nil {
		return Morph{}, err
	}
	count := 0
	for _, b := range batches {
		count += b.count
		if b.offset+int64(b.size()) > m.data.Size() || count > MaxDeltas {
			return Morph{}, errBatch
		}
	}
	return Morph{Count: count, Read: func() ([]Delta, error) { return m.deltas(number, count) }}, nil
}

func (m *morphBuffers) deltas(morph, count int) ([]Delta, error) {
	batches, err := m.batchesOf(morph)
	deltas := make([]Delta, 0, count)
	for i := 0; i < len(batches) && err == nil; i++ {
		b := &batches[i]
		err = withBytes(m.data, b.offset, b.size(), func(raw []byte) error {
			for element := range b.count {
				deltas = append(deltas, b.delta(raw, element, m.step))
			}
			return nil
		})
	}
	return deltas, err
}

func (b *batch) delta(raw []byte, element int, step float32) Delta {
	at := element * b.stride
	d := Delta{Vertex: b.baseVertex + uint32(element) + BitsAt(raw, at, b.widths[0])}
	for axis := range d.Move {
		at += b.widths[axis]
		d.Move[axis] = float32(b.base[axis]+int32(BitsAt(raw, at, b.widths[axis+1]))) * step
	}
	return d
}

// BitsAt returns up to 32 bits, counted from the lowest of the first byte. Those
// past the end are 0.
func BitsAt(data []byte, first, width int) uint32 {
	var word [8]byte
	copy(word[:], data[min(first/8, len(data)):])
	return uint32(le.Uint64(word[:]) >> (first % 8) & (1<<width - 1))
}
