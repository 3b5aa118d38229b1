// Package upk parses the summary and tables of an Unreal Engine 2 package, as
// they follow one another in a stream.
package upk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/uefs/uefs/lin/internal/wire"
)

const (
	magic = 0x9E2A83C1
	// MaxLength bounds a package. All the game's files together are 329 MB.
	MaxLength = 256 << 20
	// MaxRows bounds the rows of the three tables together. Engine.u has 7,768.
	MaxRows = 1 << 20
)

// ErrNoHeader means that the bytes are not the start of a package.
var ErrNoHeader = errors.New("no package header is here")

// The export flags that loading depends on.
const (
	FlagClient     = 0x00010000
	FlagStateFrame = 0x02000000
)

// A Ref is 0 for nothing, n for export n-1, and -n for import n-1.
type Ref int32

// An Import names an object of another package. With no Outer, it is a package.
type Import struct {
	ClassPackage, Class, Name int32
	Outer                     Ref
}

// An Export is an object of this package. With no Class, it is a class.
type Export struct {
	Class, Super, Outer Ref
	Name                int32
	Flags               uint32
	Size, Offset        int32
	// sizeAt and end are offsets in the stored table.
	sizeAt, end int32
}

// End is the position past the export's bytes.
func (e *Export) End() int { return int(e.Offset) + int(e.Size) }

// A Table is where the summary puts one.
type Table struct{ Count, Offset int }

// A Summary is the first part of a header.
type Summary struct {
	Version, Licensee                   int
	NameTable, ExportTable, ImportTable Table
}

// IsSplinterCell tells the game's packages from those of stock engines.
func (s *Summary) IsSplinterCell() bool { return s.Version == 100 || s.Version == 102 }

// A Part is some of a header, at its position in the package.
type Part struct {
	Position int
	Data     []byte
}

// ExportsPart is the place of the export table among a header's parts.
const ExportsPart = 3

// A Header is immutable, and safe for concurrent use.
type Header struct {
	Summary
	Names   []Name
	Imports []Import
	Exports []Export
	// Parts are the summary, the names, the imports and the exports.
	Parts [4]Part
	// Stored is the four parts, as a stream has them.
	Stored []byte

	byName func() nameIndex
}

// Length is that of the original file, which the export table ends.
func (h *Header) Length() int { return h.ExportTable.Offset + len(h.Parts[ExportsPart].Data) }

// Extent is the position past the last byte that the header accounts for.
func (h *Header) Extent() (end int) {
	for _, part := range h.Parts {
		end = max(end, part.Position+len(part.Data))
	}
	for i := range h.Exports {
		end = max(end, h.Exports[i].End())
	}
	return end
}

// HasMagic reports whether b starts as a package does.
func HasMagic(b []byte) bool { return len(b) >= 4 && binary.LittleEndian.Uint32(b) == magic }

// ReadSummary reads as far as the names.
func ReadSummary(c *wire.Cursor) (s Summary) {
	if c.U32() != magic {
		c.Fail(ErrNoHeader)
	}
	versions := c.U32()
	s.Version, s.Licensee = int(versions&0xFFFF), int(versions>>16)
	c.Take(4) // flags
	rows := 0
	for _, table := range []*Table{&s.NameTable, &s.ExportTable, &s.ImportTable} {
		count, offset := c.U32(), c.U32()
		if rows += int(min(count, MaxRows+1)); rows > MaxRows || offset > MaxLength {
			c.Fail(fmt.Errorf("it passes the limit of %d rows or %d MiB", MaxRows, MaxLength>>20))
			return s
		}
		*table = Table{int(count), int(offset)}
	}
	if s.IsSplinterCell() && s.Licensee >= 12 {
		c.Take(4)
		c.Take(c.Compact()) // who built it, and when
	}
	c.Take(16) // GUID
	c.Take(8 * int(min(c.U32(), MaxLength/8)))
	return s
}

// Parse reads the header that starts a stream's remaining bytes, and keeps none of them.
func Parse(stream []byte) (*Header, error) {
	c := &wire.Cursor{Data: stream}
	h := &Header{Summary: ReadSummary(c)}
	const shortestRow = 5
	if (h.NameTable.Count+h.ImportTable.Count+h.ExportTable.Count)*shortestRow > len(stream) {
		c.Fail(wire.ErrShort)
	}
	if c.Err != nil {
		return nil, c.Err
	}
	ends := [4]int{c.At}
	h.Names = ReadNames(c, h.NameTable.Count)
	ends[1] = c.At
	h.Imports = make([]Import, h.ImportTable.Count)
	for i := range h.Imports {
		h.Imports[i] = Import{ClassPackage: h.readName(c), Class: h.readName(c), Outer: Ref(c.U32()), Name: h.readName(c)}
	}
	ends[2] = c.At
	h.readExports(c)
	if ends[3] = c.At; c.Err != nil {
		return nil, c.Err
	}
	h.Stored = bytes.Clone(stream[:c.At])
	start := 0
	for i, position := range []int{0, h.NameTable.Offset, h.ImportTable.Offset, h.ExportTable.Offset} {
		h.Parts[i], start = Part{position, h.Stored[start:ends[i]]}, ends[i]
	}
	h.byName = sync.OnceValue(h.indexNames)
	return h, h.checkParts()
}

func (h *Header) readName(c *wire.Cursor) int32 {
	index := c.Compact()
	if index < 0 || index >= len(h.Names) {
		c.Fail(errors.New("a row refers to a name that the package lacks"))
	}
	return int32(index)
}

func (h *Header) readExports(c *wire.Cursor) {
	start := c.At
	h.Exports = make([]Export, h.ExportTable.Count)
	for i := range h.Exports {
		e := Export{Class: Ref(c.Compact()), Super: Ref(c.Compact()), Outer: Ref(c.U32()), Name: h.readName(c), Flags: c.U32()}
		e.sizeAt = int32(c.At - start)
		if e.Size = int32(c.Compact()); e.Size > 0 {
			e.Offset = int32(c.Compact())
		}
		if e.Size < 0 || e.Offset < 0 || int64(e.Offset)+int64(e.Size) > MaxLength {
			c.Fail(fmt.Errorf("export %d lies outside any package", i+1))
		}
		e.end = int32(c.At - start)
		h.Exports[i] = e
	}
}

// Overlaps reports whether some positions include any of the header's.
func (h *Header) Overlaps(start, end int) bool { return overlaps(h.Parts[:], start, end) }

func overlaps(parts []Part, start, end int) bool {
	for _, part := range parts {
		if max(start, part.Position) < min(end, part.Position+len(part.Data)) {
			return true
		}
	}
	return false
}

// checkParts makes sure that the parts can all go back where they were.
func (h *Header) checkParts() error {
	for i, part := range h.Parts {
		if overlaps(h.Parts[:i], part.Position, part.Position+len(part.Data)) {
			return errors.New("its tables overlap")
		}
	}
	return nil
}

// RewriteExports returns the export table with a size of 0 and no offset in the
// rows that are not kept. No row moves, so every reference stays true.
func (h *Header) RewriteExports(kept []bool) []byte {
	stored, start := h.Parts[ExportsPart].Data, int32(0)
	table := make([]byte, 0, h.RewrittenSize(kept))
	for i := range h.Exports {
		e := &h.Exports[i]
		if kept[i] {
			table = append(table, stored[start:e.end]...)
		} else {
			table = append(append(table, stored[start:e.sizeAt]...), 0)
		}
		start = e.end
	}
	return table
}

// RewrittenSize is the length of what RewriteExports returns.
func (h *Header) RewrittenSize(kept []bool) int {
	size := len(h.Parts[ExportsPart].Data)
	for i := range h.Exports {
		if e := &h.Exports[i]; !kept[i] {
			size -= int(e.end-e.sizeAt) - 1
		}
	}
	return size
}
