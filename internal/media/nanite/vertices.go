package nanite

import (
	"math"
	"slices"

	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/wire"
)

func unzigzag(n uint32) uint32 { return n>>1 ^ -(n & 1) }

// A planeReader takes one attribute after another from a cluster's three planes of bytes.
type planeReader struct {
	*wire.Cursor
	planes   [3]int
	vertices int
	values   [maxClusterVertices][4]uint32
}

// read returns an attribute of each stored vertex. A value is stored as its
// difference from the last one, or for the first from starts, in size bytes.
func (r *planeReader) read(widths []int, size int, starts [4]uint32) [][4]uint32 {
	values := r.values[:r.vertices]
	clear(values)
	for plane := range min(size, len(r.planes)) {
		stored := bytesAt(r.Cursor, r.planes[plane], r.vertices*len(widths))
		r.planes[plane] += len(stored)
		for i := range len(stored) / len(widths) {
			for component, b := range stored[i*len(widths):][:len(widths)] {
				values[i][component] |= uint32(b) << (8 * plane)
			}
		}
	}
	for component, width := range widths {
		sum := starts[component]
		for i := range values {
			sum += unzigzag(values[i][component])
			values[i][component] = sum & (1<<width - 1)
		}
	}
	return values
}

func bytesFor(widths ...int) int { return (slices.Max(widths) + 7) / 8 }

// decodeVertices leaves zero the vertices whose numbers are not among stored.
func (h *clusterHeader) decodeVertices(c *wire.Cursor, stored []uint8) cluster {
	sets := len(h.uvRanges)
	decoded := cluster{vertices: make([]vertex, h.vertices), uvs: make([][2]float32, h.vertices*sets), uvSets: sets}
	r := planeReader{Cursor: c, planes: h.planes, vertices: len(stored)}

	var middles [4]uint32
	for axis, width := range h.positionWidths {
		middles[axis] = 1 << width >> 1
	}
	scale := float32(math.Ldexp(1, -h.precision))
	for i, position := range r.read(h.positionWidths[:], bytesFor(h.positionWidths[:]...), middles) {
		v := &decoded.vertices[stored[i]]
		for axis, base := range h.basePosition {
			v.position[axis] = float32(base+int32(position[axis])) * scale
		}
		v.color = h.baseColor
	}
	for i, normal := range r.read([]int{h.normalWidth, h.normalWidth}, bytesFor(h.normalWidth), [4]uint32{}) {
		decoded.vertices[stored[i]].normal = unfoldNormal(normal[0], normal[1], h.normalWidth)
	}
	if h.hasTangents {
		r.read([]int{h.tangentWidth + 1}, bytesFor(h.tangentWidth+1), [4]uint32{})
	}
	if h.colorsVary {
		for i, color := range r.read(h.colorWidths[:], 1, [4]uint32{}) {
			for channel, change := range color {
				decoded.vertices[stored[i]].color[channel] += uint8(change)
			}
		}
	}
	for set, uvs := range h.uvRanges {
		for i, uv := range r.read(uvs.widths[:], bytesFor(uvs.widths[:]...), [4]uint32{}) {
			decoded.uvs[int(stored[i])*sets+set] = [2]float32{decodeUV(uv[0] + uvs.bases[0]), decodeUV(uv[1] + uvs.bases[1])}
		}
	}
	return decoded
}

// unfoldNormal undoes the folding of an octahedron into a square.
func unfoldNormal(u, v uint32, width int) mesh.Vector {
	scale := 2 / float64(max(int(1)<<width-1, 1))
	x := float64(u)*scale - 1
	y := float64(v)*scale - 1
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	return mesh.Vector{float32(x), float32(y), float32(z)}
}

// decodeUV undoes a float of 20 bits that sorts as an integer, and is linear below 1.
func decodeUV(encoded uint32) float32 {
	const positive, half = 1 << 19, 0x3F000000
	sign := float32(1)
	if encoded < positive {
		sign = -1
		encoded = ^encoded
	}
	f := math.Float32frombits(half + encoded%positive<<9)
	return sign * min(f, 2*f-1)
}
