package asset

import (
	"io"
	"math/bits"
	"slices"
	"strings"
)

// Tag opens a legacy header and ends a .uexp.
const Tag = 0x9E2A83C1

// The object versions at which a legacy header changed.
const (
	verSoftPackages      = 384
	verCompatibleEngine  = 444
	verGatherableText    = 459
	verIsAsset           = 485
	verNameHashes        = 504
	verPreload           = 507
	verTemplate          = 508
	verSearchableNames   = 510
	verWideExportSizes   = 511
	verLocalisationID    = 516
	verPersistentGUID    = 518
	verImportPackageName = 520
	VerExportNames       = 1001
	VerPayloadTable      = 1002
	VerOptionalImports   = 1003
	VerNoExportGUID      = 1005
	VerInherited         = 1006
	VerSoftPathTable     = 1008
	VerDataResources     = 1009
	VerScriptOffsets     = 1010
	VerMetadata          = 1014
	VerCells             = 1015
	VerSavedHash         = 1016
	VerTypeHierarchies   = 1018
)

func isTag(first uint32) bool { return first == Tag || first == bits.ReverseBytes32(Tag) }

func (h *head) isLegacy() bool { return isTag(uint32(h.u32(0))) }

// IsLegacy reports whether a file starts as a legacy header does, sound or not.
func IsLegacy(r io.ReaderAt) bool {
	var first [4]byte
	return ReadFull(r, first[:], 0) == nil && isTag(le.Uint32(first[:]))
}

// A table is the count and offset of a section.
type table struct{ count, offset int64 }

func readTable(c *Cursor) table { return table{int64(c.U32()), int64(c.U32())} }

// A legacySummary is a summary as one version would read it.
type legacySummary struct {
	Version
	stamp *Stamp
	// tooOld is set if the header is from before the oldest release, and so may not parse.
	tooOld bool
	// releases read it alike. savedBy is the one that it names, if any.
	releases []Release
	savedBy  Release

	size                               int64
	name                               RawText
	flags                              uint32
	names, softPaths, exports, imports table
	depends, bulkStart, dataResources  int64
	compressed                         bool
	// fit counts the sections that end just where the next begins.
	fit int
}

// legacyReadings returns the ways to read a summary, best fit first. A header
// with no version numbers leaves that to be inferred.
func legacyReadings(h *head) ([]legacySummary, error) {
	c := NewCursor(h.data, nil)
	tag, form := c.U32(), c.I32()
	if form != -4 {
		c.Skip(4)
	}
	stamp := &Stamp{UE4: c.I32()}
	if form <= -8 {
		stamp.UE5 = c.I32()
	}
	stamp.Licensee = c.I32()
	var possible []Release
	switch {
	case c.Err() != nil:
		return nil, malformed("its header is cut short")
	case tag != Tag:
		return nil, unsupported("it is big-endian, as for an old console")
	case form > -3:
		return nil, unsupported("it is older than Unreal Engine 4")
	case form < -9:
		return nil, unsupported("its header is of form %d, newer than %v", form, newestRelease)
	case stamp.number() != 0:
		possible = releasesOf(stamp.number())
	default:
		stamp, possible = nil, releasesOfForm(form)
	}

	var readings []legacySummary
	for len(possible) > 0 {
		s := legacySummary{Version: possible[0].Version(), stamp: stamp, tooOld: isTooOld(form, stamp)}
		alike := 1
		for alike < len(possible) && possible[alike].Version() == s.Version {
			alike++
		}
		s.releases, possible = possible[:alike:alike], possible[alike:]
		if stamp != nil {
			s.Number = stamp.number()
		}
		if s.read(c, form) {
			readings = append(readings, s)
		}
	}
	if len(readings) == 0 && isTooOld(form, stamp) {
		return nil, errTooOld
	}
	if len(readings) == 0 {
		return nil, malformed("its summary fits no release from %v to %v", oldestRelease, newestRelease)
	}
	slices.SortStableFunc(readings, func(a, b legacySummary) int { return b.fit - a.fit })
	return readings, nil
}

var errTooOld = unsupported("it is older than uefs reads, which is Unreal Engine %v and later; its bytes are still served", oldestRelease)

func isTooOld(form int32, stamp *Stamp) bool {
	const oldestForm = -6
	return form > oldestForm || stamp != nil && stamp.number() < oldestRelease.Version().Number
}

func releasesOfForm(form int32) []Release {
	switch form {
	case -9:
		return releaseRange(506, 508)
	case -8:
		return releaseRange(500, 505)
	case -7:
		return releaseRange(414, 427)
	}
	return releaseRange(oldestRelease, 413)
}

func (s *legacySummary) editor() bool { return s.flags&FlagNoEditorData == 0 }

// since returns size if the version has a field, else 0.
func (s *legacySummary) since(version int32, size int) int {
	if s.Number >= version {
		return size
	}
	return 0
}

func (s *legacySummary) ownName() string {
	if name := s.name.String(); strings.HasPrefix(name, "/") {
		return name
	}
	return ""
}

// read reports whether the sections that matter could be located.
func (s *legacySummary) read(c Cursor, form int32) bool {
	if s.Number >= VerSavedHash {
		c.Skip(20)
		s.size = int64(c.U32())
	}
	if form >= -5 {
		for range c.Count(customVersion + 4) {
			c.Skip(customVersion)
			c.rawString()
		}
	} else if custom := c.Array(customVersion); s.stamp != nil && c.Err() == nil {
		s.stamp.Custom = slices.Clone(custom)
	}
	if s.Number < VerSavedHash {
		s.size = int64(c.U32())
	}
	s.name, s.flags, s.names = c.rawString(), c.U32(), readTable(&c)
	if s.Number >= VerSoftPathTable {
		s.softPaths = readTable(&c)
	}
	if s.editor() && s.Number >= verLocalisationID {
		c.rawString()
	}
	c.Skip(s.since(verGatherableText, 8))
	s.exports, s.imports = readTable(&c), readTable(&c)
	c.Skip(s.since(VerCells, 16) + s.since(VerMetadata, 4))
	s.depends = int64(c.U32())
	importsEnd := s.imports.offset + s.imports.count*s.importSize()
	exportsEnd := s.exports.offset + s.exports.count*s.exportSize()
	if c.Err() != nil || s.names.offset < int64(c.Pos()) || max(s.names.offset, importsEnd, exportsEnd) > s.size {
		return false
	}
	// A game may have added fields to the rest, which only confirms the version.
	s.readRest(&c, form)
	for _, fits := range [...]bool{c.Err() == nil && int64(c.Pos()) == s.names.offset, importsEnd == s.exports.offset, exportsEnd == s.depends} {
		if fits {
			s.fit++
		}
	}
	s.compressed = s.compressed && c.Err() == nil
	return true
}

func (s *legacySummary) readRest(c *Cursor, form int32) {
	const guid, engineVersion = 16, 10
	c.Skip(s.since(verSoftPackages, 8) + s.since(verSearchableNames, 4) + 4 + s.since(VerTypeHierarchies, 8))
	c.Skip(guid - s.since(VerSavedHash, guid))
	if s.editor() {
		c.Skip(s.since(verPersistentGUID, 2*guid) - s.since(verImportPackageName, guid))
	}
	c.Array(8) // generations
	major, minor := c.U16(), c.U16()
	s.savedBy = Release(100*major + minor)
	c.Skip(engineVersion - 4)
	c.rawString()
	if s.Number >= verCompatibleEngine {
		c.Skip(engineVersion)
		c.rawString()
	}
	c.Skip(4)
	s.compressed = len(c.Array(16)) > 0
	c.Skip(4)
	for range c.Count(4) {
		c.rawString()
	}
	if form > -7 {
		c.Skip(4)
	}
	c.Skip(4)
	s.bulkStart = c.I64()
	c.Skip(4)
	c.Array(4) // chunk ids
	c.Skip(s.since(verPreload, 8) + s.since(VerExportNames, 4) + s.since(VerPayloadTable, 8))
	if s.Number >= VerDataResources {
		s.dataResources = int64(c.I32())
	}
}

func (s *legacySummary) importNamesPackage() bool {
	return s.Is58 || s.editor() && s.Number >= verImportPackageName
}

func (s *legacySummary) importSize() int64 {
	size := 28 + s.since(VerOptionalImports, 4)
	if s.importNamesPackage() {
		size += 8
	}
	return int64(size)
}

func (s *legacySummary) exportSize() int64 {
	size := 68 + s.since(verIsAsset, 4) + s.since(verPreload, 20) + s.since(verTemplate, 4) + s.since(verWideExportSizes, 8) +
		s.since(VerOptionalImports, 4) - s.since(VerNoExportGUID, 16) + s.since(VerInherited, 4)
	if s.flags&FlagUnversionedProperties == 0 {
		size += s.since(VerScriptOffsets, 16)
	}
	return int64(size)
}

// sameAs reports whether two readings find the same fields in the same places.
func (s *legacySummary) sameAs(o *legacySummary) bool {
	return s.fit == o.fit && s.names == o.names && s.imports == o.imports && s.exports == o.exports &&
		s.importSize() == o.importSize() && s.exportSize() == o.exportSize() && s.since(verNameHashes, 1) == o.since(verNameHashes, 1)
}
