package gltftest

import (
	"math"
	"strconv"
)

// A Vector is x, y and z.
type Vector [3]float64

// Minus returns the difference.
func (v Vector) Minus(w Vector) Vector { return v.plus(w.times(-1)) }

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// Cross returns the cross product.
func (v Vector) Cross(w Vector) Vector {
	return Vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

// Length returns the Euclidean length.
func (v Vector) Length() float64 { return math.Sqrt(v.Dot(v)) }

func (v Vector) plus(w Vector) Vector   { return Vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }
func (v Vector) times(f float64) Vector { return Vector{v[0] * f, v[1] * f, v[2] * f} }

// Box returns the least and the greatest corner of the positions.
func (m *Model) Box() (least, most Vector) {
	positions := m.Attribute("POSITION")
	least = Vector(positions[0])
	most = least
	for _, p := range positions {
		for axis := range least {
			least[axis] = min(least[axis], p[axis])
			most[axis] = max(most[axis], p[axis])
		}
	}
	return least, most
}

// Facing returns the share of the triangles whose front is on the side of their
// normals. A mirrored or inside-out model has nearly none.
func (m *Model) Facing() float64 {
	positions := m.Attribute("POSITION")
	normals := m.Attribute("NORMAL")
	var agreeing, counted float64
	for _, t := range m.Triangles() {
		first := Vector(positions[t[0]])
		front := Vector(positions[t[1]]).Minus(first).Cross(Vector(positions[t[2]]).Minus(first))
		agreement := front.Dot(Vector(normals[t[0]]).plus(Vector(normals[t[1]])).plus(Vector(normals[t[2]])))
		if agreement != 0 {
			counted++
		}
		if agreement > 0 {
			agreeing++
		}
	}
	return agreeing / counted
}

// RestDrift returns the furthest that skinning at rest moves any of every step'th vertex.
func (m *Model) RestDrift(step int) float64 {
	parents := map[int]int{}
	for parent, n := range m.Nodes {
		for _, child := range n.Children {
			parents[child] = parent
		}
	}
	inverses := m.Read(m.Skins[0].InverseBindMatrices)
	pose := func(joint int, p Vector) Vector {
		c := inverses[joint]
		p = Vector(c[0:]).times(p[0]).plus(Vector(c[4:]).times(p[1])).plus(Vector(c[8:]).times(p[2])).plus(Vector(c[12:]))
		for node, found := m.Skins[0].Joints[joint], true; found; node, found = parents[node] {
			p = m.toParent(node, p)
		}
		return p
	}
	positions := m.Attribute("POSITION")
	skinned := make([]Vector, len(positions))
	for set := 0; ; set++ {
		joints := m.Attribute("JOINTS_" + strconv.Itoa(set))
		if joints == nil {
			break
		}
		weights := m.Attribute("WEIGHTS_" + strconv.Itoa(set))
		for i := 0; i < len(positions); i += step {
			for k, weight := range weights[i] {
				skinned[i] = skinned[i].plus(pose(int(joints[i][k]), Vector(positions[i])).times(weight))
			}
		}
	}
	drift := 0.0
	for i := 0; i < len(positions); i += step {
		drift = max(drift, skinned[i].Minus(Vector(positions[i])).Length())
	}
	return drift
}

// toParent scales, rotates and moves a point by a node that has all three.
func (m *Model) toParent(node int, p Vector) Vector {
	n := &m.Nodes[node]
	p = Vector{p[0] * n.Scale[0], p[1] * n.Scale[1], p[2] * n.Scale[2]}
	axis := Vector(n.Rotation)
	twice := axis.Cross(p).times(2)
	return p.plus(twice.times(n.Rotation[3])).plus(axis.Cross(twice)).plus(Vector(n.Translation))
}
