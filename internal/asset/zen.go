package asset

import (
	"bytes"
	"iter"
	"slices"
	"unsafe"
)

// Zen holds what only a zen header has.
type Zen struct {
	// SourceName is the original's name for a localised UE4 copy, else Name.
	SourceName string
	// Bulk is the bulk-data map, BulkEntrySize bytes an entry, from 5.2.
	Bulk []byte
	// BulkUnknown is set if the bytes in the map's place fit no known release.
	BulkUnknown bool

	zenSummary
	header []byte
	list   nameList
	// order lists the bundle entries. The imported packages are known by name
	// from 5.3, by id in UE4, and between those only from the container header.
	order        []byte
	packageNames []string
	packageIDs   []uint64
}

// BulkEntrySize is the length of an entry of Zen.Bulk.
const BulkEntrySize = 32

// HeaderSize returns the offset of the first export's data.
func (z *Zen) HeaderSize() int64 { return z.size }

// LegacySize returns the length of the legacy header that this one was made from.
func (z *Zen) LegacySize() int64 { return z.legacySize }

// HasCells reports whether the package imports or exports Verse cells.
func (z *Zen) HasCells() bool { return z.exportsEnd < z.bundles }

// RawNames yields the names as stored.
func (z *Zen) RawNames() iter.Seq[RawText] {
	return func(yield func(RawText) bool) {
		for s := range z.list.spans() {
			if !yield(z.list.raw(s)) {
				return
			}
		}
	}
}

// ExportDetails returns export i's name as an index and a number, and its
// filter: 1 if it is not for clients, 2 if it is not for servers.
func (z *Zen) ExportDetails(i int) (nameIndex, nameNumber uint32, filter uint8) {
	entry := z.header[z.exportMap+int64(i)*zenExportSize:]
	return le.Uint32(entry[16:]) & mappedIndex, le.Uint32(entry[20:]), entry[68]
}

func parseZen(p *Package, h *head, hint Release) error {
	s, err := readZenSummary(h)
	if err == nil {
		err = h.extend(s.size)
	}
	if err != nil {
		return err
	}
	z := &Zen{zenSummary: s, header: bytes.Clone(h.data[:s.size])}
	p.Zen, p.Layout, p.Flags, p.headerSize = z, s.layout, s.flags, int(s.size)

	var afterNames Cursor
	z.list, afterNames = s.names(z.header)
	if err = afterNames.Err(); err == nil {
		p.Names, err = z.list.decode()
	}
	if err != nil {
		return malformed("in its names, %v", err)
	}
	p.weight = int(unsafe.Sizeof(*z)) + len(z.header) + len(z.list.text)
	var named, sourceNamed bool
	p.Name, named = mappedName(p.Names, s.name)
	z.SourceName, sourceNamed = mappedName(p.Names, s.sourceName)
	if !named {
		return malformed("its own name is not among its names")
	}
	if !sourceNamed || z.SourceName == "None" {
		z.SourceName = p.Name
	}
	p.setReleases(z.releases(p, afterNames), hint)
	p.bulkTable = bulkTable{entries: z.Bulk, form: zenBulkMap, unreadable: z.BulkUnknown}
	if err := z.readMaps(p); err != nil {
		return err
	}
	if err := z.placeExports(p); err != nil {
		return err
	}
	return z.readImportedPackages()
}

// releases reads the version info and the bulk-data map, which between them
// narrow down the release.
func (z *Zen) releases(p *Package, afterNames Cursor) []Release {
	possible := z.readBulkMap(afterNames)
	if z.versionInfo == 0 {
		return possible
	}
	c := NewCursor(z.header[z.versionInfo+4:], nil)
	p.Stamp = &Stamp{UE4: c.I32(), UE5: c.I32(), Licensee: c.I32(), Custom: c.Array(customVersion)}
	if both := common(possible, releasesOf(p.Stamp.number())); len(both) > 0 {
		return both
	}
	return possible
}

func (z *Zen) readBulkMap(c Cursor) []Release {
	read := func(padded bool) bool {
		c := c
		if padded {
			c.Skip(int(min(c.U64(), 8)))
		}
		size := c.U64()
		if c.Err() != nil || size != uint64(c.Len()) || size%BulkEntrySize != 0 {
			return false
		}
		z.Bulk = c.Rest()
		return true
	}
	switch {
	case z.layout == Zen4:
		return releaseRange(426, 427)
	case z.layout == Zen50 && c.Len() < 8:
		return releaseRange(500, 501)
	case z.layout == Zen50:
		z.BulkUnknown = !read(false)
		return releaseRange(502, 502)
	case z.layout == Zen56:
		z.BulkUnknown = !read(true)
		return releaseRange(506, 508)
	case read(false):
		return releaseRange(503, 503)
	case read(true):
		return releaseRange(504, 505)
	}
	z.BulkUnknown = true
	return releaseRange(503, 505)
}

func (z *Zen) readMaps(p *Package) error {
	p.Imports = make([]Import, (z.exportMap-z.importMap)/8)
	for i := range p.Imports {
		p.Imports[i].ID = ObjectID(le.Uint64(z.header[z.importMap+8*int64(i):]))
	}
	slots := importSlots{p: p}
	p.Exports = make([]Export, (z.exportsEnd-z.exportMap)/zenExportSize)
	for i := range p.Exports {
		entry := z.header[z.exportMap+int64(i)*zenExportSize:][:zenExportSize]
		index := func(at int) int32 { return slots.index(ObjectID(le.Uint64(entry[at:]))) }
		name, named := mappedName(p.Names, le.Uint64(entry[16:]))
		if !named {
			return malformed("the name of export %d is not among its names", i)
		}
		p.Exports[i] = Export{
			Name: name, Outer: index(24), Class: index(32), Super: index(40), Template: index(48),
			Offset: int64(le.Uint64(entry)), Size: int64(le.Uint64(entry[8:])), Hash: le.Uint64(entry[56:]), Flags: le.Uint32(entry[64:]),
		}
		if err := p.hold(name); err != nil {
			return err
		}
	}
	return checkCounts(int64(len(p.Imports)), 0)
}

// importSlots turns object ids into package indexes.
type importSlots struct {
	p    *Package
	byID map[ObjectID]int
}

// index gives a new slot to an import that the map lacks, as mod tools allow.
func (s *importSlots) index(id ObjectID) int32 {
	switch id.kind() {
	case idKind:
		return 0
	case idExport:
		return int32(min(id, MaxObjects)) + 1
	}
	slot := s.find(id)
	if slot < 0 {
		slot = len(s.p.Imports)
		s.p.Imports = append(s.p.Imports, Import{ID: id})
		if s.byID != nil {
			s.byID[id] = slot
		}
	}
	return int32(-1 - slot)
}

func (s *importSlots) find(id ObjectID) int {
	const fewEnoughToScan = 64
	if len(s.p.Imports) <= fewEnoughToScan {
		for slot := range s.p.Imports {
			if s.p.Imports[slot].ID == id {
				return slot
			}
		}
		return -1
	}
	if s.byID == nil {
		s.byID = make(map[ObjectID]int, len(s.p.Imports))
		for slot, i := range slices.Backward(s.p.Imports) {
			s.byID[i.ID] = slot
		}
	}
	if slot, found := s.byID[id]; found {
		return slot
	}
	return -1
}

// maxExportEnd keeps sums of offsets and sizes from overflowing.
const maxExportEnd = 1 << 42

// placeExports sets each export's offset. Up to 5.2 the data is in load order,
// and the stored offset is a position in the legacy file.
func (z *Zen) placeExports(p *Package) error {
	for i := range p.Exports {
		e := &p.Exports[i]
		if z.layout <= Zen50 {
			e.Offset = -z.size // 0 marks an export that is not placed yet
		} else if uint64(e.Offset) > maxExportEnd {
			return malformed("export %q has an impossible offset", e.Name)
		}
		if e.Offset += z.size; uint64(e.Size) > maxExportEnd {
			return malformed("export %q has an impossible size", e.Name)
		}
	}
	if z.layout > Zen50 {
		return nil
	}
	z.order = z.header[z.bundles:z.bundlesEnd]
	if z.layout == Zen4 {
		z.order = skipBundleHeaders(z.order)
	}
	at := z.size
	for entry := range slices.Chunk(z.order[:len(z.order)&^7], 8) {
		export := uint64(le.Uint32(entry))
		if le.Uint32(entry[4:]) != commandSerialise {
			continue
		}
		if export >= uint64(len(p.Exports)) || p.Exports[export].Offset != 0 {
			return malformed("its load order repeats an export, or has an unknown one")
		}
		p.Exports[export].Offset = at
		at += p.Exports[export].Size
	}
	if i := slices.IndexFunc(p.Exports, func(e Export) bool { return e.Offset == 0 }); i >= 0 {
		return malformed("its load order leaves out export %q", p.Exports[i].Name)
	}
	return nil
}

// skipBundleHeaders drops UE4's headers, which end when they have counted all
// the entries after them.
func skipBundleHeaders(section []byte) []byte {
	for counted := int64(0); len(section) >= 8 && 8*counted < int64(len(section)); section = section[8:] {
		counted += int64(le.Uint32(section[4:]))
	}
	return section
}

func (z *Zen) readImportedPackages() error {
	var c Cursor
	switch z.layout {
	case Zen4:
		const idSize, arcSize = 8, 8
		c = NewCursor(z.header[z.graph:], nil)
		z.packageIDs = make([]uint64, c.Count(idSize+4))
		for i := range z.packageIDs {
			z.packageIDs[i] = c.U64()
			c.Array(arcSize)
		}
	case Zen53, Zen56:
		c = NewCursor(z.header[z.importedNames:], nil)
		list := readNameBatch(&c)
		names, err := list.decode()
		if err != nil {
			c.Fail(err)
		}
		for i := range names {
			names[i] = numbered(names[i], c.U32())
		}
		z.packageNames = names
	}
	if c.Err() != nil {
		return malformed("in its list of imported packages, %v", c.Err())
	}
	return nil
}
