package sounds

import "slices"

// Chunk returns a chunk of a RIFF file or a section of a bank, with no pad byte.
func Chunk(tag string, parts ...[]byte) []byte {
	content := slices.Concat(parts...)
	return slices.Concat([]byte(tag), U32(len(content)), content)
}

// A Format is the "fmt " chunk of a RIFF file.
type Format struct {
	Tag, Channels, Rate, BlockSize, Bits int
	// Extra follows the count of its bytes.
	Extra []byte
}

// Wave returns a RIFF file, with the given chunks after that of the format.
func (f Format) Wave(chunks ...[]byte) []byte {
	format := Chunk("fmt ", U16(f.Tag, f.Channels), U32(f.Rate, f.Rate*f.BlockSize), U16(f.BlockSize, f.Bits, len(f.Extra)), f.Extra)
	return Chunk("RIFF", []byte("WAVE"), format, slices.Concat(chunks...))
}

// WAV returns the signal as PCM, which both the engine and Wwise store.
func (s Signal) WAV() []byte {
	return Format{Tag: 1, Channels: len(s.Channels), Rate: s.Rate, BlockSize: 2 * len(s.Channels), Bits: 16}.Wave(Chunk("data", s.PCM()))
}

// A File is a medium or a bank, as Wwise's tables list it.
type File struct {
	ID, Language int
	Data         []byte
}

// Bank returns a .bnk.
func Bank(media ...File) []byte {
	const version = 145
	var index, data []byte
	for _, m := range media {
		index = append(index, U32(m.ID, len(data), len(m.Data))...)
		data = append(data, m.Data...)
	}
	return slices.Concat(Chunk("BKHD", U32(version, 1, 0, 0, 0)), Chunk("DIDX", index), Chunk("DATA", data))
}

// FilePackage returns a .pck that has no external media.
func FilePackage(banks, media []File) []byte {
	const entrySize, unit = 20, 1
	sizes := []int{4, 4 + entrySize*len(banks), 4 + entrySize*len(media), 4}
	start := 28 + sizes[0] + sizes[1] + sizes[2] + sizes[3]
	tables := U32(0) // no languages
	var data []byte
	for _, files := range [][]File{banks, media, nil} {
		tables = append(tables, U32(len(files))...)
		for _, f := range files {
			tables = append(tables, U32(f.ID, unit, len(f.Data), start+len(data), f.Language)...)
			data = append(data, f.Data...)
		}
	}
	return append(Chunk("AKPK", U32(1), U32(sizes...), tables), data...)
}
