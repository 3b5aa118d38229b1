package assets

import (
	"math"
	"slices"
)

func (m Mesh) morphedLOD() int {
	return slices.IndexFunc(m.LODs, func(l LOD) bool { return l.Place != CookedOut })
}

func (m Mesh) writeMorphTarget(w *writer, morph Morph) {
	w.strip(0)
	w.zerosFrom(507, 4) // no packed copy
	w.count(len(m.LODs))
	for lod := range m.LODs {
		deltas := morph.Deltas
		if lod != m.morphedLOD() {
			deltas = nil
		}
		if w.Release >= 500 {
			w.bool32(m.PackedMorphs)
		}
		w.count(len(deltas))
		for i := 0; i < len(deltas) && !m.PackedMorphs; i++ {
			w.floats(deltas[i].Move[:]...)
			w.floats(0, 0, 0) // the normal stays
			w.u32(deltas[i].Vertex)
		}
		w.counts(len(m.LODs[lod].Vertices), 1, 0) // it touches section 0
		w.zerosFrom(420, 4)
		w.zerosFrom(505, 4) // no source file
	}
}

// The packing of deltas. A movement is a multiple of morphStep, and of at most 2,048 cm.
const (
	morphStep       = 1.0 / 256
	morphBatchSize  = 64
	morphIndexWidth = 21
	morphMoveWidth  = 20
	morphBase       = -1 << (morphMoveWidth - 1)
)

func (m Mesh) writeMorphBuffers(w *writer, lod int) {
	present := m.PackedMorphs && lod == m.morphedLOD()
	w.bool32(present)
	if !present {
		return
	}
	var batches [][]Delta
	var firsts, counts []int
	for _, morph := range m.Morphs {
		own := slices.Collect(slices.Chunk(morph.Deltas, morphBatchSize))
		firsts = append(firsts, len(batches))
		counts = append(counts, len(own))
		batches = append(batches, own...)
	}
	var headers, bits writer
	for _, batch := range batches {
		const headerSize = 40
		widths := morphIndexWidth | morphMoveWidth<<5 | morphMoveWidth<<10 | morphMoveWidth<<15
		headers.counts(headerSize*len(batches)+len(bits.buffer), widths|len(batch)<<21, int(batch[0].Vertex), morphBase, morphBase, morphBase)
		headers.zeros(16) // no normals
		bits.raw(packDeltas(batch))
		bits.align(4)
	}
	w.count((len(headers.buffer) + len(bits.buffer)) / 4)
	w.raw(headers.buffer)
	w.raw(bits.buffer)
	for range 2 {
		w.count(len(m.Morphs))
		w.zeros(16 * len(m.Morphs)) // limits
	}
	for _, list := range [][]int{firsts, counts} {
		w.count(len(list))
		w.counts(list...)
	}
	w.count(len(batches))
	w.floats(morphStep, morphStep)
}

// packDeltas takes them in the order of their vertices.
func packDeltas(batch []Delta) []byte {
	var packed []byte
	used := 0
	put := func(width int, n uint32) {
		for i := range width {
			if used%8 == 0 {
				packed = append(packed, 0)
			}
			packed[used/8] |= uint8(n>>i&1) << (used % 8)
			used++
		}
	}
	for i, delta := range batch {
		put(morphIndexWidth, delta.Vertex-batch[0].Vertex-uint32(i))
		for _, move := range delta.Move {
			put(morphMoveWidth, uint32(math.Round(float64(move)/morphStep)-morphBase))
		}
	}
	return packed
}
