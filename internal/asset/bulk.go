package asset

import (
	"errors"
	"fmt"
	"io"
)

// The flags of bulk data that locate it.
const (
	bulkOutOfLine   = 0x1
	bulkCompressed  = 0x2
	bulkUnused      = 0x20
	bulkInSideFile  = 0x100
	bulkOptional    = 0x800
	bulkMapped      = 0x1000
	bulkWideSizes   = 0x2000
	bulkDuplicated  = 0x4000
	bulkExtraField  = 0x8000
	bulkOffsetFinal = 0x10000
)

// ErrNoSideFile means that the file which holds some bulk data is in none of the sources.
var ErrNoSideFile = errors.New("is in none of the sources")

var (
	errBulkIndex = errors.New("bulk data is not in the package's table")
	errBulkSize  = errors.New("bulk data has an impossible size")
	errBulkTable = errors.New("the package's table of bulk data is in no known form")
)

// A Bulk is a reference to a payload that an export keeps apart from its fields,
// such as the pixels of one mip.
type Bulk struct {
	Flags uint32
	// Count is the number of elements, which for textures and sounds are bytes.
	Count int64
	// StoredSize is the length where it lies, which may be compressed.
	StoredSize int64

	// offset counts from the start of the header for an inline payload.
	offset      int64
	cookedIndex uint8
}

// IsEmpty reports whether there is no payload.
func (b Bulk) IsEmpty() bool { return b.Flags&bulkUnused != 0 || b.StoredSize == 0 }

// IsInline reports whether the payload follows the reference in the export.
func (b Bulk) IsInline() bool { return !b.IsEmpty() && b.Flags&bulkOutOfLine == 0 }

// IsCompressed reports whether the payload is compressed on its own.
func (b Bulk) IsCompressed() bool { return b.Flags&bulkCompressed != 0 }

// SideFile returns the ending of the file that holds the payload, such as
// ".ubulk", or "" if it is empty or in the package itself.
func (b Bulk) SideFile() string {
	var ending string
	switch {
	case b.IsEmpty() || b.IsInline():
		return ""
	case b.Flags&bulkOptional != 0:
		ending = ".uptnl"
	case b.Flags&bulkInSideFile == 0:
		return ""
	case b.Flags&bulkMapped != 0:
		ending = ".m.ubulk"
	default:
		ending = ".ubulk"
	}
	if b.cookedIndex != 0 {
		return fmt.Sprintf(".%03d%s", b.cookedIndex, ending)
	}
	return ending
}

// Bulk reads a reference to bulk data, and steps over its payload if that is inline.
func (r *ExportReader) Bulk() Bulk {
	var b Bulk
	if r.pkg.HasBulkTable() {
		var err error
		b, err = r.pkg.bulkTable.entry(r.I32())
		r.Fail(err)
	} else {
		b = r.bulkHeader()
	}
	if uint64(b.Count) > maxExportEnd || uint64(b.StoredSize) > maxExportEnd {
		r.Fail(errBulkSize)
	}
	if b.IsInline() {
		b.offset = r.pkg.Exports[r.export].Offset + r.pos
		r.Skip(b.StoredSize)
	}
	if r.err != nil {
		return Bulk{}
	}
	return b
}

func (r *ExportReader) bulkHeader() Bulk {
	b := Bulk{Flags: r.U32()}
	size := func() int64 {
		if b.Flags&bulkWideSizes != 0 {
			return r.I64()
		}
		return int64(r.I32())
	}
	b.Count = size()
	b.StoredSize = size()
	b.offset = r.I64()
	if b.Flags&bulkOffsetFinal == 0 {
		b.offset += r.pkg.bulkStart
	}
	if b.Flags&bulkExtraField != 0 {
		r.Skip(2)
	}
	if b.Flags&bulkDuplicated != 0 {
		r.Skip(4)
		size()
		r.Skip(8)
	}
	return b
}

// OpenBulk returns the payload of a reference of p, and notes the time of its
// side file. It reads nothing unless the payload is compressed. The error wraps
// ErrNoSideFile if that file is absent.
func (j *Job) OpenBulk(p *Package, b Bulk) (*io.SectionReader, error) {
	if b.IsEmpty() {
		return Concat(), nil
	}
	holder, holderName := p.data, "the package"
	if ending := b.SideFile(); ending != "" {
		side, found := j.sideFile(p, ending)
		if !found {
			return nil, fmt.Errorf("its %s %w", ending, ErrNoSideFile)
		}
		j.Touch(side.ModTime)
		holder, holderName = side.Main, "its "+ending
	} else if !b.IsInline() {
		holder = p.withExports()
	}
	if b.offset < 0 || b.offset > holder.Size()-b.StoredSize {
		return nil, malformed("it has %d bytes of bulk data at %d, and %s has %d bytes, so it is cut short or from another build",
			b.StoredSize, b.offset, holderName, holder.Size())
	}
	stored := io.NewSectionReader(holder, b.offset, b.StoredSize)
	if b.IsCompressed() {
		return openCompressedBulk(stored)
	}
	return stored, nil
}

func (j *Job) sideFile(p *Package, ending string) (File, bool) {
	finder, canFind := j.library.resolver.(SideFiles)
	if !canFind {
		return File{}, false
	}
	return finder.SideFile(p.File, ending)
}

// withExports returns the header and then the .uexp, if there is one.
func (p *Package) withExports() *io.SectionReader {
	exports := p.File.Exports
	if exports == nil || p.File.Main.Size() > int64(p.headerSize) {
		return p.data
	}
	return Concat(Range{p.File.Main, 0, int64(p.headerSize)}, Range{exports, 0, exports.Size()})
}
