package gltf

import (
	"math"
	"strconv"

	"github.com/uefs/uefs/internal/media/mesh"
)

// setSize is the number of influences in one pair of JOINTS and WEIGHTS attributes.
const setSize = 4

func (b *builder) addInfluences(g *mesh.Geometry, attributes map[string]int) {
	joints := accessor{ComponentType: unsignedShort, Count: g.Vertices, Type: "VEC4"}
	weights := accessor{ComponentType: unsignedByte, Normalized: true, Count: g.Vertices, Type: "VEC4"}
	weightField := byteWeights
	if g.Skin.FullWeight > math.MaxUint8 {
		weights.ComponentType = unsignedShort
		weightField = shortWeights
	}
	for set := 0; set*setSize < g.Skin.Influences; set++ {
		attributes["JOINTS_"+strconv.Itoa(set)] = addArray(b, joints, vertexTarget, influenceArray(g.Skin, set, jointNumbers))
		attributes["WEIGHTS_"+strconv.Itoa(set)] = addArray(b, weights, vertexTarget, influenceArray(g.Skin, set, weightField))
	}
}

// An influenceField is what an array has of each influence.
type influenceField int

const (
	jointNumbers influenceField = iota
	byteWeights
	shortWeights
)

func influenceArray(s *mesh.Skin, set int, field influenceField) array[mesh.Influence] {
	recordSize := 2 * setSize
	if field == byteWeights {
		recordSize = setSize
	}
	encode := func(records []byte, influences []mesh.Influence) {
		for ; len(records) > 0; records = records[recordSize:] {
			vertex := influences[:s.Influences]
			influences = influences[s.Influences:]
			if !isSound(vertex, s.FullWeight) {
				repair(vertex, s.FullWeight)
			}
			if rest := vertex[set*setSize:]; len(rest) >= setSize {
				field.put(records, (*[setSize]mesh.Influence)(rest))
			} else {
				var padded [setSize]mesh.Influence
				copy(padded[:], rest)
				field.put(records, &padded)
			}
		}
	}
	return array[mesh.Influence]{source: s.Read, scratch: &influenceScratch, itemsPerRecord: s.Influences, recordSize: recordSize, encode: encode}
}

func (f influenceField) put(record []byte, set *[setSize]mesh.Influence) {
	switch f {
	case jointNumbers:
		le.PutUint64(record, uint64(set[0].Bone)|uint64(set[1].Bone)<<16|uint64(set[2].Bone)<<32|uint64(set[3].Bone)<<48)
	case byteWeights:
		le.PutUint32(record, uint32(set[0].Weight)|uint32(set[1].Weight)<<8|uint32(set[2].Weight)<<16|uint32(set[3].Weight)<<24)
	case shortWeights:
		le.PutUint64(record, uint64(set[0].Weight)|uint64(set[1].Weight)<<16|uint64(set[2].Weight)<<32|uint64(set[3].Weight)<<48)
	}
}

// isSound is a quick test that nearly every vertex passes. It may fail one that needs no repair.
func isSound(influences []mesh.Influence, full int) bool {
	var seen, repeated uint64
	for _, influence := range influences {
		if influence.Weight != 0 {
			bit := uint64(1) << (influence.Bone % 64)
			repeated |= seen & bit
			seen |= bit
			full -= int(influence.Weight)
		}
	}
	return full == 0 && repeated == 0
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
