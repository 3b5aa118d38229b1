package mesh

import "math"

// The decoders set one component at a time, since Go would build an array in memory and copy it.

func floatAt(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }

func (v *Vector) set(x, y, z float32) {
	v[0] = x
	v[1] = y
	v[2] = z
}

func decodePositions(positions []Vector, fields []byte, stride int) {
	for i := range positions {
		b := (*[positionSize]byte)(fields[i*stride:])
		positions[i].set(floatAt(b[:]), floatAt(b[4:]), floatAt(b[8:]))
	}
}

func decodeColors(colors [][4]uint8, fields []byte, stride int) {
	for i := range colors {
		bgra := le.Uint32(fields[i*stride:])
		le.PutUint32(colors[i][:], bgra&0xFF00FF00|bgra>>16&0xFF|bgra&0xFF<<16)
	}
}

func decodeFullUVs(uvs [][2]float32, fields []byte, stride int) {
	for i := range uvs {
		b := (*[8]byte)(fields[i*stride:])
		uvs[i][0] = floatAt(b[:])
		uvs[i][1] = floatAt(b[4:])
	}
}

func decodeHalfUVs(uvs [][2]float32, fields []byte, stride int) {
	for i := range uvs {
		both := le.Uint32(fields[i*stride:])
		uvs[i][0] = widen(both & 0xFFFF)
		uvs[i][1] = widen(both >> 16)
	}
}

// widen converts a half. Its bits, moved into place, are a float 2^112 times too small.
func widen(half uint32) float32 {
	const notFinite = 0x7C00
	bits := half&0x8000<<16 | half&0x7FFF<<13
	if half&notFinite == notFinite {
		bits |= 0x7F800000
	}
	return math.Float32frombits(bits) * 0x1p112
}

// A frameForm is how a frame is stored: a tangent and a normal, of four components each.
type frameForm struct {
	componentSize int
	unsigned      bool
}

// A directionForm makes signed numbers of components. An unsigned one is a signed
// one with its top bit flipped, and half a step lower.
type directionForm struct {
	isWide bool
	flip   uint64
	bias   float32
}

func (f frameForm) directions() directionForm {
	switch {
	case !f.unsigned:
		return directionForm{isWide: f.componentSize == 2}
	case f.componentSize == 2:
		return directionForm{isWide: true, flip: 0x8000_8000_8000, bias: 0.5}
	}
	return directionForm{flip: 0x80_80_80, bias: 0.5}
}

func (f directionForm) setNarrow(v *Vector, stored uint32) {
	stored ^= uint32(f.flip)
	v.set(float32(int8(stored))+f.bias, float32(int8(stored>>8))+f.bias, float32(int8(stored>>16))+f.bias)
}

func (f directionForm) setWide(v *Vector, stored uint64) {
	stored ^= f.flip
	v.set(float32(int16(stored))+f.bias, float32(int16(stored>>16))+f.bias, float32(int16(stored>>32))+f.bias)
}

func (f frameForm) decodeNormals(normals []Vector, frames []byte, stride int) {
	form := f.directions()
	for i := range normals {
		if form.isWide {
			form.setWide(&normals[i], le.Uint64(frames[i*stride+8:]))
		} else {
			form.setNarrow(&normals[i], le.Uint32(frames[i*stride+4:]))
		}
	}
}

func (f frameForm) decodeTangents(tangents []Tangent, frames []byte, stride int) {
	form := f.directions()
	// The handedness is the normal's fourth component, and so the frame's top bit.
	byTopBit := [2]float32{1, -1}
	if f.unsigned {
		byTopBit = [2]float32{-1, 1}
	}
	for i := range tangents {
		frame := frames[i*stride:]
		if form.isWide {
			form.setWide(&tangents[i].Direction, le.Uint64(frame))
		} else {
			form.setNarrow(&tangents[i].Direction, le.Uint32(frame))
		}
		tangents[i].Handedness = byTopBit[frame[8*f.componentSize-1]>>7]
	}
}
