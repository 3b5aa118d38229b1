package gltf

import (
	"math"

	"github.com/uefs/uefs/internal/media/mesh"
)

// Hot loops take vectors by pointer and work on their components, since Go keeps
// an array out of registers.

const metresPerUnit = 0.01

func putFloat(b []byte, f float32) { le.PutUint32(b, math.Float32bits(f)) }

func putVector(b *[12]byte, x, y, z float32) {
	putFloat(b[:], x)
	putFloat(b[4:], y)
	putFloat(b[8:], z)
}

// finite replaces what glTF cannot hold, and real files do, with 0.
func finite(f float32) float32 {
	if f*0 != 0 {
		return 0
	}
	return f
}

// toMetres converts a position or a movement.
func toMetres(v *mesh.Vector) (x, y, z float32) {
	return finite(v[0]) * metresPerUnit, finite(v[2]) * metresPerUnit, finite(v[1]) * metresPerUnit
}

// toUnit converts a direction. One of no length points up, as glTF has no place for it.
func toUnit(v *mesh.Vector) (x, y, z float32) {
	length := float32(math.Sqrt(float64(v[0]*v[0] + v[1]*v[1] + v[2]*v[2])))
	if length == 0 {
		return 0, 1, 0
	}
	scale := 1 / length
	return v[0] * scale, v[2] * scale, v[1] * scale
}

// A box bounds points in metres. The zero box holds the origin.
type box struct{ least, most corner }

func (b *box) reset(first *mesh.Vector) {
	x, y, z := toMetres(first)
	b.least = corner{x, y, z}
	b.most = b.least
}

func (b *box) include(v *mesh.Vector) {
	x, y, z := toMetres(v)
	b.stretch(0, x)
	b.stretch(1, y)
	b.stretch(2, z)
}

func (b *box) stretch(axis int, number float32) {
	if number < b.least[axis] {
		b.least[axis] = number
	}
	if number > b.most[axis] {
		b.most[axis] = number
	}
}
