package assets

import "math"

// Lathe adds to a LOD the surface that a profile sweeps about the Z axis, as one
// section. The profile has points of radius and height, with the outside on the
// right of its course. Normals are those of the line between a point's neighbours.
func (l *LOD) Lathe(slot, sides int, profile ...[2]float32) {
	first := len(l.Vertices)
	for ring, point := range profile {
		before := profile[max(ring-1, 0)]
		after := profile[min(ring+1, len(profile)-1)]
		slope := math.Atan2(float64(before[0]-after[0]), float64(after[1]-before[1]))
		up, out := math.Sincos(slope)
		for side := range sides + 1 {
			turn := float64(side) / float64(sides)
			sin, cos := math.Sincos(2 * math.Pi * turn)
			l.Vertices = append(l.Vertices, Vertex{
				Position: [3]float32{point[0] * float32(cos), point[0] * float32(sin), point[1]},
				Normal:   [3]float32{float32(out * cos), float32(out * sin), float32(up)},
				Tangent:  [3]float32{float32(sin), float32(-cos), 0},
				UV:       [2]float32{float32(1 - turn), 1 - float32(ring)/float32(len(profile)-1)},
			})
		}
	}
	section := MeshSection{Slot: slot, Vertices: len(l.Vertices) - first}
	for ring := range len(profile) - 1 {
		for side := range sides {
			below := uint32(first + ring*(sides+1) + side)
			above := below + uint32(sides+1)
			section.Corners = append(section.Corners, below, above, below+1, below+1, above, above+1)
		}
	}
	l.Sections = append(l.Sections, section)
}
