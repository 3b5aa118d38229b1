package assets

// A Sound is the audio of a SoundWave.
type Sound struct {
	// Format is such as "BINKA" or "OGG".
	Format string
	// Chunks are the stream. All but the first go in the .ubulk.
	Chunks [][]byte
	// Inline chooses the form that has one chunk, and no sizes of its own.
	Inline bool
	// Padding is the zeros after each chunk of the streamed form, from 4.19.
	Padding int
}

// SoundWave is the package of a sound, and its .ubulk, which is nil if the sound has one chunk.
func SoundWave(name string, s Sound) (p Package, ubulk []byte) {
	for _, chunk := range s.Chunks[1:] {
		ubulk = append(ubulk, s.padded(chunk)...)
	}
	return single(name, Export{Class: "/Script/Engine.SoundWave", body: s.write}), ubulk
}

func (s Sound) padded(chunk []byte) []byte {
	return append(chunk[:len(chunk):len(chunk)], make([]byte, s.Padding)...)
}

func (s Sound) write(w *writer) {
	const cooked, guidSize = 1, 16
	w.u32(cooked)
	if w.Release >= 504 {
		w.count(0) // cue points
	}
	if s.Inline {
		w.count(1)
		w.name(s.Format)
		w.raw(InlinePayload(s.Chunks[0]))
		w.zeros(guidSize)
		return
	}
	w.zeros(guidSize)
	w.count(len(s.Chunks))
	w.name(s.Format)
	offset := 0
	for i, chunk := range s.Chunks {
		size := len(chunk) + s.Padding
		w.u32(cooked)
		if i == 0 {
			w.raw(InlinePayload(s.padded(chunk)))
		} else {
			w.raw(SidePayload(offset, size))
			offset += size
		}
		w.count(size)
		if w.Release >= 419 {
			w.count(len(chunk))
		}
	}
}

// InlinePayload returns bulk data that follows its header.
func InlinePayload(payload []byte) []byte {
	const forcedInline = 0x40
	return append(payloadHeader(forcedInline, 0, len(payload)), payload...)
}

// SidePayload returns the header of bulk data in the .ubulk.
func SidePayload(offset, size int) []byte {
	const inSideFile = 0x10501
	return payloadHeader(inSideFile, offset, size)
}

func payloadHeader(flags uint32, offset, size int) (b buffer) {
	b.u32(flags)
	b.count(size)
	b.count(size)
	b.u64(uint64(offset))
	return b
}
