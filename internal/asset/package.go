package asset

import (
	"io"
	"slices"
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
	// MaxNameLength bounds a name, in characters. The engine's own limit is 1,024.
	MaxNameLength = 4096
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
	// Version is the likeliest reading, and Alternatives the other distinct
	// ones that the header allows, newest first.
	Version      Version
	Alternatives []Version
	// Releases are those that could have written the header, newest first. They
	// are finer than versions: 4.21 to 4.23 share one number.
	Releases []Release
	// Stamp holds the version numbers of a header that has them, else nil.
	Stamp   *Stamp
	Names   []string
	Imports []Import
	Exports []Export
	// SoftPaths is the table that an editor package's soft paths index, from 5.1.
	SoftPaths []string
	// Zen is nil for a legacy package.
	Zen *Zen

	data       io.ReaderAt // what Export.Offset counts in
	headerSize int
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

// InRange reports whether a package index is null, an import or an export.
func (p *Package) InRange(index int32) bool {
	return int(index) <= len(p.Exports) && -int(index) <= len(p.Imports)
}

// CheckData returns an error if export i's bytes are not all present, as when
// a .uexp is missing or cut short. The header is usable all the same.
func (p *Package) CheckData(i int) error {
	size := p.File.Main.Size()
	if p.Layout == Legacy && p.File.Exports != nil {
		size = int64(p.headerSize) + p.File.Exports.Size()
	}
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

// ReadExport returns the bytes of export i in a new slice.
func (p *Package) ReadExport(i int) ([]byte, error) {
	if err := p.CheckData(i); err != nil {
		return nil, err
	}
	data := make([]byte, p.Exports[i].Size)
	return data, readFull(p.data, data, p.Exports[i].Offset)
}

// setReleases records the releases that fit the header. A hint among them
// settles the matter; one that the bytes contradict is ignored.
func (p *Package) setReleases(possible []Release, hint Release) {
	if i := slices.Index(possible, hint); i >= 0 {
		possible = possible[i : i+1 : i+1]
	}
	p.Releases, p.Alternatives = possible, nil
	for i, r := range possible {
		v := r.Version()
		if p.Stamp != nil {
			v.Number = p.Stamp.number()
		}
		if i == 0 {
			p.Version = v
		} else if v != p.Version && !slices.Contains(p.Alternatives, v) {
			p.Alternatives = append(p.Alternatives, v)
		}
	}
}

// prefer makes one of the possible releases the likeliest reading.
func (p *Package) prefer(r Release) {
	if i := slices.Index(p.Releases, r); i > 0 {
		p.setReleases(slices.Concat([]Release{r}, p.Releases[:i], p.Releases[i+1:]), 0)
	}
}

func (s *Stamp) number() int32 { return max(s.UE4, s.UE5) }
