package asset

import (
	"io"
	"slices"
	"strings"
	"time"
)

// Package flags.
const (
	FlagUnversionedProperties = 0x00002000
	FlagMap                   = 0x00020000
	FlagNoEditorData          = 0x80000000
)

// Object flags.
const (
	ObjectPublic       = 0x01
	ObjectClassDefault = 0x10
	ObjectArchetype    = 0x20
)

// Limits on what a header may claim, all far above what games ship.
const (
	// MaxHeaderSize bounds a package header, in bytes.
	MaxHeaderSize = 64 << 20
	// MaxNames bounds a name table.
	MaxNames = 4 << 20
	// MaxObjects bounds a package's imports, and likewise its exports.
	MaxObjects = 1 << 20
	// MaxOuterDepth bounds the chain of objects around an object, and so ends cycles.
	MaxOuterDepth = 64
	// MaxNameLength bounds a name, and the names of an object and its outers
	// together, in bytes. The engine's own limit is 1,024 characters a name.
	MaxNameLength = 4096
	// maxWeight bounds the memory of a parsed header.
	maxWeight = 2 * MaxHeaderSize
)

// A Layout is a family of header formats.
type Layout uint8

// The layouts: that of paks and loose files, then the four of IoStore.
const (
	Legacy Layout = iota
	Zen4          // 4.26 and 4.27
	Zen50         // 5.0 to 5.2
	Zen53         // 5.3 to 5.5
	Zen56         // 5.6 to 5.8
)

// A Package is a parsed header. It is shared between goroutines: never change one.
type Package struct {
	File File
	// Name is such as "/Game/X". A UE4 legacy header stores none, so there it
	// follows from File.Path.
	Name   string
	Flags  uint32
	Layout Layout
	// Version is the likeliest reading.
	Version Version
	// Releases are those that could have written the header: first the Likeliest,
	// which the game's other files point to, and each group newest first. They
	// are finer than versions: 4.21 to 4.23 share one number.
	Releases  []Release
	Likeliest int
	// Stamp holds the version numbers of a header that has them, else nil.
	Stamp   *Stamp
	Names   []string
	Imports []Import
	Exports []Export
	// SoftPaths is the table that an editor package's soft paths index, from 5.1.
	SoftPaths []string
	// Zen is nil for a legacy package.
	Zen *Zen

	data       *io.SectionReader // what Export.Offset counts in
	headerSize int
	bulkTable  bulkTable
	bulkStart  int64     // what the offsets of bulk data count from, up to 4.25
	weight     int       // roughly, the bytes held
	modTime    time.Time // of File and of whatever settled the release
	byHash     [hashSchemes]exportIndex
}

// A Stamp is the version numbers of a versioned header.
type Stamp struct {
	UE4, UE5, Licensee int32
	// Custom holds a 16-byte GUID and an int32 for each custom version.
	Custom []byte
}

// An Import is an object of another package. A legacy header names it; a zen
// header has only ID. Job.Object resolves both.
type Import struct {
	ID                        ObjectID
	Name, Class, ClassPackage string
	Outer                     int32
}

// An Export is an object of this package. Class, Super, Template and Outer are
// package indexes in every layout: 0 is null, n is export n-1, -n is import n-1.
type Export struct {
	Name                          string
	Class, Super, Template, Outer int32
	Flags                         uint32
	// Offset counts from the start of the header, and on into a .uexp.
	Offset, Size int64
	// Hash is how zen importers find the export: its global index in UE4, its
	// public hash in UE5.
	Hash uint64
}

// TopLevel reports whether the export could be the package's asset: it has no
// outer and is not a class's defaults.
func (e *Export) TopLevel() bool { return isTopLevel(e.Outer == 0, e.Flags) }

func isTopLevel(noOuter bool, flags uint32) bool { return noOuter && flags&ObjectClassDefault == 0 }

// Unversioned reports whether properties lack tags, and so need mappings.
func (p *Package) Unversioned() bool { return p.Flags&FlagUnversionedProperties != 0 }

// Cooked reports whether editor-only data is stripped.
func (p *Package) Cooked() bool { return p.Flags&FlagNoEditorData != 0 }

// Weight returns roughly the bytes of memory that the header takes.
func (p *Package) Weight() int { return p.weight }

// InRange reports whether a package index is null, an import or an export.
func (p *Package) InRange(index int32) bool {
	return int(index) <= len(p.Exports) && -int(index) <= len(p.Imports)
}

// FindExport returns the export of a name that has no outer, ignoring case.
func (p *Package) FindExport(name string) (int, bool) {
	i := slices.IndexFunc(p.Exports, func(e Export) bool { return e.Outer == 0 && strings.EqualFold(e.Name, name) })
	return i, i >= 0
}

// CheckData returns an error if export i's bytes are not all present, as when
// a .uexp is missing or cut short. The header is usable all the same.
func (p *Package) CheckData(i int) error {
	size := p.data.Size()
	switch e := &p.Exports[i]; {
	case e.Size <= size-e.Offset:
		return nil
	case p.Layout == Legacy && p.File.Exports == nil && size == int64(p.headerSize):
		return malformed("its .uexp is missing; put that file beside it")
	default:
		return malformed("export %q ends past the end of the file, which is cut short or damaged", e.Name)
	}
}

// ExportData returns the bytes of export i, or none if CheckData fails. Its
// size is therefore never more than the file holds.
func (p *Package) ExportData(i int) *io.SectionReader {
	if p.CheckData(i) != nil {
		return io.NewSectionReader(p.data, 0, 0)
	}
	return io.NewSectionReader(p.data, p.Exports[i].Offset, p.Exports[i].Size)
}

// setReleases records the releases that fit the header. A hint among them
// settles the matter; one that the bytes contradict is ignored.
func (p *Package) setReleases(possible []Release, hint Release) {
	if i := slices.Index(possible, hint); i >= 0 {
		possible = possible[i : i+1 : i+1]
	}
	p.Releases, p.Likeliest, p.Version = possible, len(possible), possible[0].Version()
	if p.Stamp != nil {
		p.Version.Number = p.Stamp.number()
	}
}

// prefer puts first the possible releases that other files point to. The rest
// stay possible, since a mod's files need not agree with its game's.
func (p *Package) prefer(likely []Release) {
	first := common(p.Releases, likely)
	if len(first) == 0 {
		return
	}
	rest := slices.DeleteFunc(slices.Clone(p.Releases), func(r Release) bool { return slices.Contains(first, r) })
	p.setReleases(append(first, rest...), 0)
	p.Likeliest = len(first)
}

func (s *Stamp) number() int32 { return max(s.UE4, s.UE5) }
