package mesh

const (
	positionSize = 12
	colorSize    = 4
)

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
	uvSize, decodeUVs := 4, decodeHalfUVs
	if t.Bool32() {
		uvSize, decodeUVs = 8, decodeFullUVs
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
		Positions: streamOf(column{records: positions, stride: positionSize}, decodePositions),
		Normals:   streamOf(frames, form.decodeNormals),
		Tangents:  streamOf(frames, form.decodeTangents),
	}
	for range sets {
		g.UVs = append(g.UVs, streamOf(uvs, decodeUVs))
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
	g.Colors = streamOf(stored, decodeColors)
}
