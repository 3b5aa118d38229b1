package wwise

import (
	"io"
	"slices"

	"github.com/uefs/uefs/internal/media/audio"
)

// addPackage takes whole media before the banks, which may hold prefetches of them.
func (l *mediaList) addPackage(file *io.SectionReader) error {
	const sizesOffset = 12
	const languages, banks, media, external = 0, 1, 2, 3
	var header [sizesOffset + 4*4]byte
	if err := audio.ReadFull(file, header[:], 0); err != nil {
		return err
	}
	if version := le.Uint32(header[8:]); version != 1 {
		return audio.Unsupported("it is a Wwise package of version %d, and only 1 is known", version)
	}
	var tables [4]*io.SectionReader
	offset := int64(len(header))
	for i := languages; i <= external; i++ {
		var err error
		tables[i], err = part(file, uint64(offset), uint64(le.Uint32(header[sizesOffset+4*i:])))
		if err != nil {
			return err
		}
		offset += tables[i].Size()
	}
	addMedium := func(id uint64, language uint32, data *io.SectionReader) error {
		l.add(id, language, data)
		return nil
	}
	if err := l.eachFile(file, tables[media], 4, addMedium); err != nil {
		return err
	}
	if err := l.eachFile(file, tables[external], 8, addMedium); err != nil {
		return err
	}
	return l.eachFile(file, tables[banks], 4, func(_ uint64, language uint32, bank *io.SectionReader) error { return l.addBank(bank, language) })
}

func (l *mediaList) eachFile(file, table *io.SectionReader, idSize int, visit func(id uint64, language uint32, data *io.SectionReader) error) error {
	count, err := audio.Head(table, 4)
	if err != nil || len(count) < 4 {
		return err
	}
	entrySize := idSize + 4*4
	entries, err := l.readTable(table, 4, int64(le.Uint32(count)), int64(entrySize))
	if err != nil {
		return err
	}
	for entry := range slices.Chunk(entries, entrySize) {
		var id [8]byte
		copy(id[:], entry[:idSize])
		field := func(i int) uint64 { return uint64(le.Uint32(entry[idSize+4*i:])) }
		unit, size, start, language := field(0), field(1), field(2), field(3)
		data, err := part(file, unit*start, size)
		if err != nil {
			return err
		}
		if err := visit(le.Uint64(id[:]), uint32(language), data); err != nil {
			return err
		}
	}
	return nil
}
