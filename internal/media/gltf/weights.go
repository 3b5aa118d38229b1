package gltf

import (
	"math"
	"slices"
	"strconv"

	"github.com/uefs/uefs/internal/media/mesh"
)

// setSize is the number of influences in one pair of JOINTS and WEIGHTS attributes.
const setSize = 4

func (b *builder) addInfluences(g *mesh.Geometry, attributes map[string]int) {
	joints := accessor{ComponentType: unsignedShort, Count: g.Vertices, Type: "VEC4"}
	weights := accessor{ComponentType: unsignedByte, Normalized: true, Count: g.Vertices, Type: "VEC4"}
	weightSize, putWeight := 1, putByteWeight
	if g.Skin.FullWeight > math.MaxUint8 {
		weights.ComponentType = unsignedShort
		weightSize, putWeight = 2, putShortWeight
	}
	for set := 0; set*setSize < g.Skin.Influences; set++ {
		attributes["JOINTS_"+strconv.Itoa(set)] = addArray(b, joints, vertexTarget, influenceArray(g.Skin, set, 2, putJoint))
		attributes["WEIGHTS_"+strconv.Itoa(set)] = addArray(b, weights, vertexTarget, influenceArray(g.Skin, set, weightSize, putWeight))
	}
}

func putJoint(b []byte, influence mesh.Influence)       { le.PutUint16(b, influence.Bone) }
func putByteWeight(b []byte, influence mesh.Influence)  { b[0] = uint8(influence.Weight) }
func putShortWeight(b []byte, influence mesh.Influence) { le.PutUint16(b, influence.Weight) }

// influenceArray has one field, of size bytes, of each influence of a set.
func influenceArray(s *mesh.Skin, set, size int, put func([]byte, mesh.Influence)) array[mesh.Influence] {
	encode := func(records []byte, influences []mesh.Influence) {
		clear(records)
		for vertex := range slices.Chunk(influences, s.Influences) {
			repair(vertex, s.FullWeight)
			for i, influence := range vertex[set*setSize : min((set+1)*setSize, len(vertex))] {
				put(records[i*size:], influence)
			}
			records = records[setSize*size:]
		}
	}
	return array[mesh.Influence]{source: s.Read, scratch: &influenceScratch, itemsPerRecord: s.Influences, recordSize: setSize * size, encode: encode}
}

// repair makes a vertex's influences what glTF demands: each bone once, and weights
// that add up to full. A vertex with no weight at all follows the root.
func repair(influences []mesh.Influence, full int) {
	sum := sumOf(influences)
	if sum > full {
		for i := range influences {
			influences[i].Weight = uint16(int(influences[i].Weight) * full / sum)
		}
		sum = sumOf(influences)
	}
	heaviest := &influences[0]
	for i := range influences {
		this := &influences[i]
		for j := 0; j < i && this.Weight > 0; j++ {
			if earlier := &influences[j]; earlier.Bone == this.Bone && earlier.Weight > 0 {
				earlier.Weight += this.Weight
				this.Weight = 0
			}
		}
		if this.Weight == 0 {
			this.Bone = 0
		}
		if this.Weight > heaviest.Weight {
			heaviest = this
		}
	}
	heaviest.Weight += uint16(full - sum)
}

func sumOf(influences []mesh.Influence) int {
	sum := 0
	for _, influence := range influences {
		sum += int(influence.Weight)
	}
	return sum
}
