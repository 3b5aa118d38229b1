// Package gltftest reads .glb files for tests. It shares nothing with their writer.
package gltftest

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"testing"
)

var le = binary.LittleEndian

// A Model is a parsed file. Its fields are named as in the glTF standard.
type Model struct {
	Nodes []struct {
		Name                         string
		Children                     []int
		Translation, Rotation, Scale []float64
	}
	Meshes []struct {
		Primitives []Primitive
		Extras     struct {
			TargetNames, Omissions []string
			LOD, NaniteTriangles   int
		}
	}
	Skins []struct {
		InverseBindMatrices int
		Joints              []int
	}
	Materials []Material
	Textures  []struct{ Source int }
	Images    []struct {
		Name       string
		BufferView int
	}
	Accessors   []accessor
	BufferViews []struct{ ByteOffset, ByteLength int }

	binary []byte
}

// A Primitive holds numbers of accessors, and of its material.
type Primitive struct {
	Attributes map[string]int
	Indices    int
	Material   *int
	Targets    []map[string]int
}

// A Material is one of a Model.
type Material struct {
	Name, AlphaMode      string
	AlphaCutoff          float64
	DoubleSided          bool
	PBRMetallicRoughness struct {
		BaseColorFactor                            []float64
		BaseColorTexture, MetallicRoughnessTexture *Texture
	}
	NormalTexture, EmissiveTexture *Texture
	Extras                         struct {
		Slot, Material string
		Textures       map[string]string
	}
}

// A Texture is a material's reference to one.
type Texture struct{ Index int }

type accessor struct {
	BufferView                       *int
	ByteOffset, ComponentType, Count int
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           int
		Indices, Values struct{ BufferView, ComponentType int }
	}
}

// Parse fails the test unless the file is a .glb of its stated length.
func Parse(t testing.TB, file []byte) *Model {
	t.Helper()
	if len(file) < 28 || string(file[:4]) != "glTF" || int(le.Uint32(file[8:])) != len(file) {
		t.Fatalf("%d bytes are no .glb", len(file))
	}
	end := 20 + le.Uint32(file[12:])
	m := &Model{binary: file[end+8:]}
	if err := json.Unmarshal(file[20:end], m); err != nil {
		t.Fatal(err)
	}
	return m
}

// Primitives returns those of the only mesh.
func (m *Model) Primitives() []Primitive { return m.Meshes[0].Primitives }

func (m *Model) view(number int) []byte {
	view := m.BufferViews[number]
	return m.binary[view.ByteOffset:][:view.ByteLength]
}

// Image returns the name and the file of a texture, or nothing for nil.
func (m *Model) Image(texture *Texture) (name string, file []byte) {
	if texture == nil {
		return "", nil
	}
	image := m.Images[m.Textures[texture.Index].Source]
	return image.Name, m.view(image.BufferView)
}

// Attribute returns the first primitive's, or nil.
func (m *Model) Attribute(name string) [][]float64 {
	number, found := m.Primitives()[0].Attributes[name]
	if !found {
		return nil
	}
	return m.Read(number)
}

// Read returns the items of an accessor.
func (m *Model) Read(number int) [][]float64 {
	a := m.Accessors[number]
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[a.Type]
	numbers := make([]float64, a.Count*width)
	if a.BufferView != nil {
		decode(numbers, m.view(*a.BufferView)[a.ByteOffset:], a.ComponentType, a.Normalized)
	}
	if s := a.Sparse; s != nil {
		indices := make([]float64, s.Count)
		decode(indices, m.view(s.Indices.BufferView), s.Indices.ComponentType, false)
		for i, index := range indices {
			decode(numbers[int(index)*width:][:width], m.view(s.Values.BufferView)[4*width*i:], a.ComponentType, false)
		}
	}
	items := make([][]float64, a.Count)
	for i := range items {
		items[i] = numbers[i*width:][:width]
	}
	return items
}

func decode(numbers []float64, data []byte, componentType int, normalized bool) {
	for i := range numbers {
		full := 1.0
		switch componentType {
		case 5121:
			numbers[i], full = float64(data[i]), math.MaxUint8
		case 5123:
			numbers[i], full = float64(le.Uint16(data[2*i:])), math.MaxUint16
		case 5125:
			numbers[i] = float64(le.Uint32(data[4*i:]))
		default:
			numbers[i] = float64(math.Float32frombits(le.Uint32(data[4*i:])))
		}
		if normalized {
			numbers[i] /= full
		}
	}
}

// Triangles returns the vertex numbers of all the primitives' triangles.
func (m *Model) Triangles() [][3]int {
	var triangles [][3]int
	for _, p := range m.Primitives() {
		for indices := m.Read(p.Indices); len(indices) > 0; indices = indices[3:] {
			triangles = append(triangles, [3]int{int(indices[0][0]), int(indices[1][0]), int(indices[2][0])})
		}
	}
	return triangles
}
