package gltf

import (
	"bytes"
	"math"

	"github.com/uefs/uefs/internal/media/mesh"
)

// addSkeleton makes bone i node i, so it comes before any other node.
func (b *builder) addSkeleton(name string, bones []mesh.Bone) {
	s := skin{Name: name}
	inverses := make([]transform, len(bones))
	matrices := make([]byte, 0, 64*len(bones))
	for i, bone := range bones {
		n := nodeOf(bone)
		b.Nodes = append(b.Nodes, n)
		s.Joints = append(s.Joints, i)
		inverses[i] = inverseOf(n)
		if bone.Parent >= 0 {
			b.Nodes[bone.Parent].Children = append(b.Nodes[bone.Parent].Children, i)
			inverses[i] = inverses[i].times(&inverses[bone.Parent])
		}
		matrices = inverses[i].appendColumns(matrices)
	}
	view := b.addView(bytes.NewReader(matrices), bufferView{ByteLength: int64(len(matrices))})
	s.InverseBindMatrices = b.addAccessor(accessor{BufferView: &view, ComponentType: float, Count: len(bones), Type: "MAT4"})
	b.Skins = []skin{s}
}

func nodeOf(bone mesh.Bone) node {
	t, q, s := bone.Translation, bone.Rotation, bone.Scale
	x, y, z := toMetres(&mesh.Vector{float32(t[0]), float32(t[1]), float32(t[2])})
	n := node{
		Name:        bone.Name,
		Translation: &[3]float32{x, y, z},
		Rotation:    &[4]float32{0, 0, 0, 1},
		Scale:       &[3]float32{float32(s[0]), float32(s[2]), float32(s[1])},
	}
	if length := math.Hypot(math.Hypot(q[0], q[1]), math.Hypot(q[2], q[3])); length > 1e-9 {
		n.Rotation = &[4]float32{float32(q[0] / length), float32(q[2] / length), float32(q[1] / length), float32(-q[3] / length)}
	}
	return n
}

// A transform is the top three rows of an affine matrix.
type transform [3][4]float64

// inverseOf undoes a node's translation, then its rotation, then its scale. A scale
// of 0 cannot be undone, and stays.
func inverseOf(n node) transform {
	x, y, z, w := float64(n.Rotation[0]), float64(n.Rotation[1]), float64(n.Rotation[2]), float64(n.Rotation[3])
	inverse := transform{
		{1 - 2*(y*y+z*z), 2 * (x*y + z*w), 2 * (x*z - y*w)},
		{2 * (x*y - z*w), 1 - 2*(x*x+z*z), 2 * (y*z + x*w)},
		{2 * (x*z + y*w), 2 * (y*z - x*w), 1 - 2*(x*x+y*y)},
	}
	for row, scale := range n.Scale {
		for column, translation := range n.Translation {
			if scale != 0 {
				inverse[row][column] /= float64(scale)
			}
			inverse[row][3] -= inverse[row][column] * float64(translation)
		}
	}
	return inverse
}

func (t *transform) times(other *transform) transform {
	var product transform
	for row := range product {
		product[row][3] = t[row][3]
		for column := range product[row] {
			for k := range other {
				product[row][column] += t[row][k] * other[k][column]
			}
		}
	}
	return product
}

func (t *transform) appendColumns(b []byte) []byte {
	for column, bottom := range [...]float32{0, 0, 0, 1} {
		for row := range t {
			b = le.AppendUint32(b, math.Float32bits(finite(float32(t[row][column]))))
		}
		b = le.AppendUint32(b, math.Float32bits(bottom))
	}
	return b
}
