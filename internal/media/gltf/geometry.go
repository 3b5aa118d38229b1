package gltf

import (
	"math"
	"strconv"

	"github.com/uefs/uefs/internal/media/mesh"
)

// addVertices returns the attributes that all primitives share, but for the colours.
func (b *builder) addVertices(g *mesh.Geometry) map[string]int {
	floats := func(kind string) accessor { return accessor{ComponentType: float, Count: g.Vertices, Type: kind} }
	attributes := map[string]int{"POSITION": b.addPositions(g)}
	attributes["NORMAL"] = addArray(b, floats("VEC3"), vertexTarget,
		array[mesh.Vector]{source: g.Normals, scratch: &vectorScratch, recordSize: 12, encode: encodeNormals})
	if g.Tangents != nil {
		attributes["TANGENT"] = addArray(b, floats("VEC4"), vertexTarget,
			array[mesh.Tangent]{source: g.Tangents, scratch: &tangentScratch, recordSize: 16, encode: encodeTangents})
	}
	for set, uvs := range g.UVs {
		attributes["TEXCOORD_"+strconv.Itoa(set)] = addArray(b, floats("VEC2"), vertexTarget,
			array[[2]float32]{source: uvs, scratch: &uvScratch, recordSize: 8, encode: encodeUVs})
	}
	if g.Skin != nil {
		b.addInfluences(g, attributes)
	}
	return attributes
}

func (b *builder) addPositions(g *mesh.Geometry) int {
	bounds := new(box)
	b.measurements = append(b.measurements, func() error { return measure(g, bounds) })
	a := accessor{ComponentType: float, Count: g.Vertices, Type: "VEC3", Min: &bounds.least, Max: &bounds.most}
	return addArray(b, a, vertexTarget, array[mesh.Vector]{source: g.Positions, scratch: &vectorScratch, recordSize: 12, encode: encodePositions})
}

func measure(g *mesh.Geometry, bounds *box) error {
	batch := vectorScratch.get()
	defer vectorScratch.pool.Put(batch)
	for first := 0; first < g.Vertices; first += batchItems {
		positions := batch[:min(batchItems, g.Vertices-first)]
		if err := g.Positions(first, positions); err != nil {
			return err
		}
		if first == 0 {
			bounds.reset(&positions[0])
		}
		for i := range positions {
			bounds.include(&positions[i])
		}
	}
	return nil
}

func (b *builder) addColors(g *mesh.Geometry) int {
	a := accessor{ComponentType: unsignedByte, Normalized: true, Count: g.Vertices, Type: "VEC4"}
	return addArray(b, a, vertexTarget, array[[4]uint8]{source: g.Colors, scratch: &colorScratch, recordSize: 4, encode: encodeColors})
}

// addIndices keeps 65535 out of short indices, where glTF reserves it.
func (b *builder) addIndices(section mesh.Section, vertices int) int {
	a := accessor{ComponentType: unsignedShort, Count: 3 * section.Triangles, Type: "SCALAR"}
	indices := array[uint32]{source: section.Indices, scratch: &indexScratch, recordSize: 2, encode: encodeShortIndices}
	if vertices > math.MaxUint16 {
		a.ComponentType = unsignedInt
		indices.recordSize = 4
		indices.encode = encodeLongIndices
	}
	return addArray(b, a, indexTarget, indices)
}

func encodePositions(records []byte, positions []mesh.Vector) {
	for i := range positions {
		x, y, z := toMetres(&positions[i])
		putVector((*[12]byte)(records[12*i:]), x, y, z)
	}
}

func encodeNormals(records []byte, normals []mesh.Vector) {
	for i := range normals {
		x, y, z := toUnit(&normals[i])
		putVector((*[12]byte)(records[12*i:]), x, y, z)
	}
}

func encodeTangents(records []byte, tangents []mesh.Tangent) {
	for i := range tangents {
		record := records[16*i : 16*i+16]
		x, y, z := toUnit(&tangents[i].Direction)
		putVector((*[12]byte)(record), x, y, z)
		putFloat(record[12:], tangents[i].Handedness)
	}
}

func encodeUVs(records []byte, uvs [][2]float32) {
	for i := range uvs {
		record := records[8*i : 8*i+8]
		putFloat(record, finite(uvs[i][0]))
		putFloat(record[4:], finite(uvs[i][1]))
	}
}

func encodeColors(records []byte, colors [][4]uint8) {
	for i, color := range colors {
		*(*[4]uint8)(records[4*i:]) = color
	}
}

func encodeShortIndices(records []byte, indices []uint32) {
	for i, index := range indices {
		le.PutUint16(records[2*i:2*i+2], uint16(index))
	}
}

func encodeLongIndices(records []byte, indices []uint32) {
	for i, index := range indices {
		le.PutUint32(records[4*i:4*i+4], index)
	}
}
