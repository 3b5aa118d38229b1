package mesh

import (
	"errors"
	"io"
	"math"
	"sync"

	"github.com/uefs/uefs/internal/asset"
)

const (
	positionSize = 12
	colorSize    = 4
)

// A column is one field of each record of an array.
type column struct {
	records        *io.SectionReader
	stride, offset int
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// withBytes calls use with a range of data, which is valid only during the call.
func withBytes(data *io.SectionReader, offset int64, size int, use func([]byte) error) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if cap(*buffer) < size {
		*buffer = make([]byte, size)
	}
	raw := (*buffer)[:size]
	if err := ReadFull(data, raw, offset); err != nil {
		return err
	}
	return use(raw)
}

// ReadFull fills p from a range that the caller knows to lie inside data.
func ReadFull(data io.ReaderAt, p []byte, offset int64) error {
	n, err := data.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		err = io.ErrUnexpectedEOF
	}
	return &asset.ReadError{Err: err}
}

// streamOf decodes each item from the bytes that start at its field.
func streamOf[Item any](c column, decode func(field []byte) Item) Stream[Item] {
	return func(first int, items []Item) error {
		return withBytes(c.records, int64(first)*int64(c.stride), len(items)*c.stride, func(raw []byte) error {
			for i := range items {
				items[i] = decode(raw[i*c.stride+c.offset:])
			}
			return nil
		})
	}
}

// vertices reads the positions, tangents and UVs, which both classes store alike.
func (t *trial) vertices() *Geometry {
	stride := t.number()
	n := t.number()
	if next := t.Peek(8); (stride == 4 || stride == 8) && n > 0 && len(next) == 8 && le.Uint64(next) == uint64(stride)|uint64(n)<<32 {
		t.Fail(errQuantised)
	}
	t.require(stride == positionSize, errArray)
	t.reachedVertices = t.reachedVertices || t.ok() && t.isAllowed()
	positions := t.packedExactly(positionSize, n)

	t.strip()
	sets := t.number()
	if t.release <= 418 {
		t.Skip(4) // the stride, which the array repeats
	}
	t.require(t.number() == n && sets >= 1 && sets <= MaxUVSets, errArray)
	uvSize, decodeUV := 4, halfUV
	if t.Bool32() {
		uvSize, decodeUV = 8, fullUV
	}
	form := frameForm{componentSize: 1}
	if t.Bool32() {
		form.componentSize = 2
	}
	if !t.ok() {
		return &Geometry{}
	}
	frames, uvs := t.framesAndUVs(n, 8*form.componentSize, sets, uvSize)
	form.unsigned = t.release <= 422 && t.hasUnsignedFrames(frames, 8*form.componentSize)

	g := &Geometry{
		Vertices:  n,
		Positions: streamOf(column{records: positions, stride: positionSize}, vectorAt),
		Normals:   streamOf(frames, form.normal),
		Tangents:  streamOf(frames, form.tangent),
	}
	for range sets {
		g.UVs = append(g.UVs, streamOf(uvs, decodeUV))
		uvs.offset += uvSize
	}
	return g
}

func (t *trial) framesAndUVs(n, frameSize, sets, uvSize int) (frames, uvs column) {
	if t.release <= 418 {
		stride := frameSize + sets*uvSize
		records := t.packedExactly(stride, n)
		return column{records: records, stride: stride}, column{records: records, stride: stride, offset: frameSize}
	}
	frames = column{records: t.packedExactly(frameSize, n), stride: frameSize}
	uvs = column{records: t.packed(uvSize), stride: sets * uvSize}
	// The engine may pad an odd number of sets with one more vertex.
	surplus := uvs.records.Size() - int64(n)*int64(uvs.stride)
	t.require(surplus >= 0 && surplus <= int64(uvs.stride), errArray)
	return frames, uvs
}

// hasUnsignedFrames tells 4.19 from the releases that lay a mesh out as it does.
// A frame ends in 1 or -1, whose top byte is 0xFF or 0 only when it is unsigned.
func (t *trial) hasUnsignedFrames(frames column, frameSize int) bool {
	const sampled = 32
	count := int(min(frames.records.Size()/int64(frames.stride), sampled))
	votes := 0
	t.Fail(withBytes(frames.records, 0, count*frames.stride, func(raw []byte) error {
		for i := range count {
			if top := raw[i*frames.stride+frameSize-1]; top == 0 || top == 0xFF {
				votes++
			}
		}
		return nil
	}))
	return 2*votes > count
}

// colors reads a record that may be empty.
func (t *trial) colors(g *Geometry) {
	t.strip()
	stride := t.number()
	count := t.number()
	if count == 0 {
		return
	}
	t.require(stride == colorSize && count == g.Vertices, errArray)
	stored := column{records: t.packedExactly(colorSize, count), stride: colorSize}
	g.Colors = streamOf(stored, func(b []byte) [4]uint8 { return [4]uint8{b[2], b[1], b[0], b[3]} })
}

// A frameForm is how a frame is stored: a tangent and a normal, of four components each.
type frameForm struct {
	componentSize int
	unsigned      bool
}

// quad returns four components, at a scale that depends on the form.
func (f frameForm) quad(b []byte) (x, y, z, w float32) {
	switch {
	case f.componentSize == 1 && !f.unsigned:
		return float32(int8(b[0])), float32(int8(b[1])), float32(int8(b[2])), float32(int8(b[3]))
	case f.componentSize == 1:
		const zero = 127.5
		return float32(b[0]) - zero, float32(b[1]) - zero, float32(b[2]) - zero, float32(b[3]) - zero
	case !f.unsigned:
		return float32(int16(le.Uint16(b))), float32(int16(le.Uint16(b[2:]))), float32(int16(le.Uint16(b[4:]))), float32(int16(le.Uint16(b[6:])))
	}
	const zero = 32767.5
	return float32(le.Uint16(b)) - zero, float32(le.Uint16(b[2:])) - zero, float32(le.Uint16(b[4:])) - zero, float32(le.Uint16(b[6:])) - zero
}

func (f frameForm) normal(frame []byte) Vector {
	x, y, z, _ := f.quad(frame[4*f.componentSize:])
	return Vector{x, y, z}
}

func (f frameForm) tangent(frame []byte) Tangent {
	x, y, z, _ := f.quad(frame)
	tangent := Tangent{Direction: Vector{x, y, z}, Handedness: 1}
	// The handedness is the normal's fourth component, and so its top bit.
	if hasTopBit := frame[8*f.componentSize-1] >= 0x80; hasTopBit != f.unsigned {
		tangent.Handedness = -1
	}
	return tangent
}

func floatAt(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }

func vectorAt(b []byte) Vector { return Vector{floatAt(b), floatAt(b[4:]), floatAt(b[8:])} }

func fullUV(b []byte) [2]float32 { return [2]float32{floatAt(b), floatAt(b[4:])} }

func halfUV(b []byte) [2]float32 { return [2]float32{widen(le.Uint16(b)), widen(le.Uint16(b[2:]))} }

// widen converts a half. Its bits, moved into place, are a float 2^112 times too small.
func widen(half uint16) float32 {
	const exponentBits = 0x7C00
	bits := uint32(half&0x8000)<<16 | uint32(half&0x7FFF)<<13
	switch half & exponentBits {
	case exponentBits:
		return math.Float32frombits(bits | 0x7F800000)
	case 0:
		return math.Float32frombits(bits) * 0x1p112
	}
	return math.Float32frombits(bits + 112<<23)
}
