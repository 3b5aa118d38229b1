package assets

import "math"

func (l *LOD) corners() (all []uint32) {
	for _, s := range l.Sections {
		all = append(all, s.Corners...)
	}
	return all
}

// indexWidth is that of the engine, which uses every value of 16 bits.
func (l *LOD) indexWidth() int { return 2 + 2*int(bit(len(l.Vertices) > 1<<16)) }

// sized writes a number of one, two or four bytes.
func (w *writer) sized(size int, n uint32) {
	for i := range size {
		w.u8(uint8(n >> (8 * i)))
	}
}

func (w *writer) floats(numbers ...float32) {
	for _, n := range numbers {
		w.u32(math.Float32bits(n))
	}
}

// counts writes numbers of 32 bits.
func (w *writer) counts(numbers ...int) {
	for _, n := range numbers {
		w.count(n)
	}
}

func (l *LOD) writeVertices(w *writer) {
	n := len(l.Vertices)
	w.counts(12, n, 12, n)
	for _, v := range l.Vertices {
		w.floats(v.Position[:]...)
	}
	sets := 1 + l.ExtraUVSets
	uvSize := 4 + 4*int(bit(l.Precise))
	frameSize := 2 * uvSize
	w.strip(0)
	w.count(sets)
	if w.Release <= 418 {
		w.count(frameSize + sets*uvSize)
	}
	w.count(n)
	w.bool32(l.Precise)
	w.bool32(l.Precise)
	if w.Release <= 418 {
		w.counts(frameSize+sets*uvSize, n)
		for i := range l.Vertices {
			l.writeFrame(w, &l.Vertices[i])
			l.writeUVs(w, &l.Vertices[i])
		}
		return
	}
	w.counts(frameSize, n)
	for i := range l.Vertices {
		l.writeFrame(w, &l.Vertices[i])
	}
	w.counts(uvSize, n*sets)
	for i := range l.Vertices {
		l.writeUVs(w, &l.Vertices[i])
	}
}

func (l *LOD) writeFrame(w *writer, v *Vertex) {
	size := 1 + int(bit(l.Precise))
	largest := float64(int(1)<<(8*size-1) - 1)
	handedness := 1 - 2*float32(bit(v.Mirrored))
	for _, component := range [...]float32{v.Tangent[0], v.Tangent[1], v.Tangent[2], 1, v.Normal[0], v.Normal[1], v.Normal[2], handedness} {
		stored := float64(component) * largest
		if w.Release <= 419 {
			stored = (float64(component) + 1) * (largest + 0.5)
		}
		w.sized(size, uint32(int32(math.Round(stored))))
	}
}

func (l *LOD) writeUVs(w *writer, v *Vertex) {
	for set := range 1 + l.ExtraUVSets {
		for _, coordinate := range v.UV {
			if l.Precise {
				w.floats(coordinate + float32(set))
			} else {
				w.u16(truncateToHalf(coordinate + float32(set)))
			}
		}
	}
}

// truncateToHalf takes a number that a half can hold.
func truncateToHalf(f float32) uint16 {
	bits := math.Float32bits(f * 0x1p-112)
	return uint16(bits>>16&0x8000 | bits>>13&0x7FFF)
}

func (l *LOD) writeColors(w *writer) {
	w.strip(0)
	if !l.HasColors {
		w.counts(0, 0)
		return
	}
	w.counts(4, len(l.Vertices), 4, len(l.Vertices))
	for _, v := range l.Vertices {
		w.raw([]byte{v.Color[2], v.Color[1], v.Color[0], v.Color[3]})
	}
}

// summariseVertices writes the counts that stand in for a streamed LOD's vertices.
func (l *LOD) summariseVertices(w *writer) {
	n := len(l.Vertices)
	colored := int(bit(l.HasColors))
	w.counts(1+l.ExtraUVSets, n)
	w.bool32(l.Precise)
	w.bool32(l.Precise)
	w.counts(12, n, 4*colored, n*colored)
}
