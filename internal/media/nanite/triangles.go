package nanite

import (
	"errors"

	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/wire"
)

var errCorner = errors.New("a triangle uses a vertex that does not exist")

// decodeCorners undoes a cluster's strips. A corner is new, which means the next
// unused vertex, or old, and then index bits say how far back it lies.
func (p *page) decodeCorners(c *wire.Cursor, cluster int) []uint8 {
	const groupSize, masksSize, indexWidth = 32, 48, 5
	h := &p.clusters[cluster]
	c.SetPos(h.indexBits)
	indexBits := c.Rest()
	var unused, lastUsed, bit int
	next := func(isOld bool) uint8 {
		vertex := unused
		if isOld {
			vertex = lastUsed - int(mesh.BitsAt(indexBits, bit, indexWidth))
			bit += indexWidth
		} else {
			unused++
		}
		if vertex < 0 || vertex >= h.vertices {
			c.Fail(errCorner)
		}
		return uint8(vertex)
	}

	corners := make([]uint8, 0, 3*h.triangles)
	var starts, lefts, olds uint32
	// The strip's last triangle is a, b, head.
	var a, b, head uint8
	c.SetPos(p.stripMasks + masksSize*cluster)
	for triangle := range h.triangles {
		place := triangle % groupSize
		if place == 0 {
			starts = c.U32()
			lefts = c.U32()
			olds = c.U32()
		}
		left := field(lefts, place, 1)
		old := field(olds, place, 1)
		lastUsed = unused - 1
		switch {
		case field(starts, place, 1) == 1:
			oldCorners := 2*left + old
			a = next(oldCorners >= 1)
			b = next(oldCorners >= 2)
			head = next(oldCorners >= 3)
			corners = append(corners, a, b, head)
		case left == 1:
			a = head
			head = next(old == 1)
			corners = append(corners, b, head, a)
		default:
			b = head
			head = next(old == 1)
			corners = append(corners, a, b, head)
		}
	}
	return corners
}
