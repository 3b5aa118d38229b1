package main

import (
	"image"
	"image/color"
)

// Drawing uses only integers, so that every CPU writes the same game.
const (
	// canvasSide is in pixels, as are the coordinates of shapes.
	canvasSide = 128
	// fine is how many samples a pixel has each way. A shape is asked about those.
	fine = 4
)

// A shape reports whether it holds a sample.
type shape func(x, y int) bool

func ellipse(cx, cy, rx, ry int) shape {
	return func(x, y int) bool {
		dx := int64((2*x + 1 - 2*fine*cx) * ry)
		dy := int64((2*y + 1 - 2*fine*cy) * rx)
		reach := int64(2 * fine * rx * ry)
		return dx*dx+dy*dy <= reach*reach
	}
}

func disc(cx, cy, r int) shape { return ellipse(cx, cy, r, r) }

// box has rounded corners.
func box(left, top, right, bottom, radius int) shape {
	return func(x, y int) bool {
		dx := max((left+radius)*fine-x, x+1-(right-radius)*fine, 0)
		dy := max((top+radius)*fine-y, y+1-(bottom-radius)*fine, 0)
		return dx*dx+dy*dy <= radius*radius*fine*fine
	}
}

// polygon takes the x and y of each corner, clockwise. It must be convex.
func polygon(corners ...int) shape {
	return func(x, y int) bool {
		for i := 0; i < len(corners); i += 2 {
			next := (i + 2) % len(corners)
			if (corners[next]-corners[i])*(y-corners[i+1]*fine) < (corners[next+1]-corners[i+1])*(x-corners[i]*fine) {
				return false
			}
		}
		return true
	}
}

func (s shape) and(other shape) shape { return func(x, y int) bool { return s(x, y) || other(x, y) } }

func (s shape) without(other shape) shape {
	return func(x, y int) bool { return s(x, y) && !other(x, y) }
}

// A paint gives the colour of a pixel.
type paint func(x, y int) color.NRGBA

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// mix goes from one colour to another as part goes from 0 to whole.
func mix(from, to color.NRGBA, part, whole int) color.NRGBA {
	part = min(max(part, 0), whole)
	between := func(a, b uint8) uint8 { return uint8((int(a)*(whole-part) + int(b)*part) / whole) }
	return color.NRGBA{between(from.R, to.R), between(from.G, to.G), between(from.B, to.B), between(from.A, to.A)}
}

func solid(hex uint32) paint { return func(int, int) color.NRGBA { return rgb(hex) } }

func downwards(top, bottom int, from, to uint32) paint {
	return func(_, y int) color.NRGBA { return mix(rgb(from), rgb(to), y-top, bottom-top) }
}

func rightwards(left, right int, from, to uint32) paint {
	return func(x, _ int) color.NRGBA { return mix(rgb(from), rgb(to), x-left, right-left) }
}

// glow fades out at a radius.
func glow(cx, cy, r int, hex uint32) paint {
	return func(x, y int) color.NRGBA {
		c := rgb(hex)
		left := 255 * max(0, r*r-(x-cx)*(x-cx)-(y-cy)*(y-cy)) / (r * r)
		c.A = uint8(left * left * left / (255 * 400))
		return c
	}
}

// A layer is a painted shape.
type layer struct {
	shape shape
	paint paint
}

// draw returns layers on a tile with rounded corners, blue first as the engine has it.
func draw(background paint, layers ...layer) (pixels []byte) {
	for i := range canvasSide * canvasSide {
		at := image.Pt(i%canvasSide, i/canvasSide)
		c := background(at.X, at.Y)
		for _, l := range layers {
			over := l.paint(at.X, at.Y)
			c = mix(c, over, int(over.A)*l.shape.coverage(at), 255*fine*fine)
		}
		pixels = append(pixels, c.B, c.G, c.R, uint8(255*tile.coverage(at)/(fine*fine)))
	}
	return pixels
}

var tile = box(0, 0, canvasSide, canvasSide, 18)

// coverage counts the samples of a pixel that the shape holds.
func (s shape) coverage(pixel image.Point) (count int) {
	for i := range fine * fine {
		if s(pixel.X*fine+i%fine, pixel.Y*fine+i/fine) {
			count++
		}
	}
	return count
}
