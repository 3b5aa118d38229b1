package wwise

import (
	"io"
	"slices"
	"strconv"

	"github.com/uefs/uefs/internal/media/audio"
)

const (
	bankMagic    = "BKHD"
	packageMagic = "AKPK"
	// maxSections bounds the search of a bank. Real ones have under ten.
	maxSections = 16
	// maxMedia bounds the media of a bank or file package, and the banks of the latter.
	maxMedia = 1 << 18
)

// A Medium is one of those that a file holds.
type Medium struct {
	// Name is its id in decimal. Where a file has the id in several languages, all
	// but the first add a hyphen and the language's number.
	Name string
	Data *io.SectionReader
}

// Media lists what a bank or a file package holds, in stored order. For a package
// that includes the media of its banks.
func Media(file *io.SectionReader) ([]Medium, error) {
	file, err := audio.KeepHead(file)
	if err != nil {
		return nil, err
	}
	magic, _ := audio.Head(file, len(bankMagic)) // from memory
	var list mediaList
	switch string(magic) {
	case bankMagic:
		err = list.addBank(file, 0)
	case packageMagic:
		err = list.addPackage(file)
	default:
		err = audio.Unsupported("it starts with %q, so it is no Wwise bank or package, or the game encrypts it", magic)
	}
	return list.media, err
}

// A mediaList keeps the first medium of each id and language.
type mediaList struct {
	media     []Medium
	languages map[uint64][]uint32
	// entries counts what was listed, kept or not.
	entries int64
}

func (l *mediaList) reserve(entries int64) error {
	l.entries += entries
	if l.entries > maxMedia {
		return audio.Unsupported("it lists more than %d media", maxMedia)
	}
	return nil
}

func (l *mediaList) add(id uint64, language uint32, data *io.SectionReader) {
	// maxLanguages keeps the search of them short. Wwise knows about forty.
	const maxLanguages = 256
	known := l.languages[id]
	if len(known) >= maxLanguages || slices.Contains(known, language) {
		return
	}
	if l.languages == nil {
		l.languages = map[uint64][]uint32{}
	}
	l.languages[id] = append(known, language)
	name := strconv.FormatUint(id, 10)
	if len(known) > 0 {
		name += "-" + strconv.FormatUint(uint64(language), 10)
	}
	l.media = append(l.media, Medium{name, data})
}

// part returns a range that a table claims to lie within a file.
func part(file *io.SectionReader, offset, size uint64) (*io.SectionReader, error) {
	if whole := uint64(file.Size()); offset > whole || size > whole-offset {
		return nil, audio.Damaged("it lists %d bytes at %d of %d, so it is cut short", size, offset, whole)
	}
	return io.NewSectionReader(file, int64(offset), int64(size)), nil
}

// section returns a bank's first section of a tag, or nil.
func section(bank *io.SectionReader, tag string) (*io.SectionReader, error) {
	var header [8]byte
	offset := int64(0)
	for i := 0; i < maxSections && offset+int64(len(header)) <= bank.Size(); i++ {
		if err := audio.ReadFull(bank, header[:], offset); err != nil {
			return nil, err
		}
		offset += int64(len(header))
		content, err := part(bank, uint64(offset), uint64(le.Uint32(header[4:])))
		if err != nil || string(header[:4]) == tag {
			return content, err
		}
		offset += content.Size()
	}
	return nil, nil
}

func (l *mediaList) addBank(bank *io.SectionReader, language uint32) error {
	const entrySize = 12
	index, err := section(bank, "DIDX")
	if index == nil || index.Size() < entrySize {
		return err
	}
	data, err := section(bank, "DATA")
	if err != nil {
		return err
	}
	if data == nil {
		return audio.Damaged("it lists media, and has no DATA section")
	}
	entries, err := l.readTable(index, 0, index.Size()/entrySize, entrySize)
	if err != nil {
		return err
	}
	for entry := range slices.Chunk(entries, entrySize) {
		medium, err := part(data, uint64(le.Uint32(entry[4:])), uint64(le.Uint32(entry[8:])))
		if err != nil {
			return err
		}
		l.add(uint64(le.Uint32(entry)), language, medium)
	}
	return nil
}

func (l *mediaList) readTable(from *io.SectionReader, offset, count, entrySize int64) ([]byte, error) {
	if err := l.reserve(count); err != nil {
		return nil, err
	}
	entries := make([]byte, count*entrySize)
	return entries, audio.ReadFull(from, entries, offset)
}
