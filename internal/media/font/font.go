// Package font finds the font file in a .ufont, a FontFace export or a
// FontBulkData export, with no mappings and no version.
package font

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/audio"
)

var le = binary.LittleEndian

const (
	magicSize = 4
	// maxProperties bounds the bytes before the font in a FontFace.
	maxProperties = 64 << 10
)

var extensions = map[string]string{"\x00\x01\x00\x00": ".ttf", "true": ".ttf", "OTTO": ".otf", "ttcf": ".ttc"}

var (
	// ErrNoFont means an export that holds none, as a FontFace with a .ufont does not.
	ErrNoFont = errors.New("it holds no font")

	errNotFont = errors.New("it is not a whole TrueType or OpenType font; the game may encrypt its fonts")
)

// A Font is a file that font viewers open.
type Font struct {
	// Extension is ".ttf", ".otf" or ".ttc".
	Extension string
	File      *io.SectionReader
}

// Open returns the font of a .ufont, which is either bare or follows its size.
func Open(file *io.SectionReader) (Font, error) {
	head, err := audio.Head(file, 4+magicSize)
	if err != nil {
		return Font{}, err
	}
	if len(head) < 4+magicSize {
		return Font{}, errNotFont
	}
	// The size comes first, since one of 256 would look like the magic of TrueType.
	size := int64(le.Uint32(head))
	if extension := extensions[string(head[4:])]; extension != "" && size >= magicSize && size <= file.Size()-4 {
		return Font{extension, io.NewSectionReader(file, 4, size)}, nil
	}
	if extension := extensions[string(head[:magicSize])]; extension != "" {
		return Font{extension, file}, nil
	}
	return Font{}, errNotFont
}

var (
	faceClass     = asset.NewNativeClasses("/Script/Engine", "FontFace")
	bulkDataClass = asset.NewNativeClasses("/Script/SlateCore", "FontBulkData")
)

// Exports lists those of a package that may hold a font.
func Exports(p *asset.Package) []int {
	return append(faceClass.Exports(p), bulkDataClass.Exports(p)...)
}

// OpenExport returns the font of one of them.
func OpenExport(job *asset.Job, p *asset.Package, export int) (Font, error) {
	if faceClass.Has(p, export) {
		return openFace(p, export)
	}
	return openBulkData(job, p, export)
}

// openFace returns the font in a FontFace export. It follows a flag that is set, and its size.
func openFace(p *asset.Package, export int) (Font, error) {
	const patternSize = 4 + 4 + magicSize
	r := p.ReadExport(export)
	data := r.Peek(maxProperties)
	for i := 0; i+patternSize <= len(data); i++ {
		size := int64(le.Uint32(data[i+4:]))
		extension := extensions[string(data[i+8:][:magicSize])]
		if le.Uint32(data[i:]) == 1 && extension != "" && size > patternSize && size <= r.Size()-int64(i+8) {
			r.SetPos(int64(i + 8))
			return Font{extension, r.Section(size)}, nil
		}
	}
	if err := r.Err(); err != nil {
		return Font{}, err
	}
	return Font{}, ErrNoFont
}

// openBulkData returns the font of a FontBulkData export, as cooked up to 4.14.
func openBulkData(job *asset.Job, p *asset.Package, export int) (Font, error) {
	bulks, err := p.ExportBulks(export)
	if err != nil {
		return Font{}, err
	}
	if len(bulks) == 0 {
		return Font{}, ErrNoFont
	}
	payload, err := job.OpenBulk(p, bulks[0])
	if err != nil {
		return Font{}, err
	}
	return Open(payload)
}
