package asset

import "slices"

const (
	zenExportSize = 72
	zen4Summary   = 64
	customVersion = 20 // bytes: a GUID and a number
)

// A zenSummary locates the sections of a zen header. Those up to the end of
// the export map are known to ascend, and all to lie inside the header.
type zenSummary struct {
	layout           Layout
	name, sourceName uint64 // mapped names
	flags            uint32
	legacySize, size int64

	versionInfo                      int64 // 0 if there is none
	nameList, nameListEnd, nameCount int64 // the end and count in UE4 only
	importedHashes                   int64
	importMap, exportMap, exportsEnd int64
	bundles, bundlesEnd              int64
	// graph holds the arcs up to 5.2, and then the dependency headers.
	graph, dependencies, importedNames int64
}

func readZenSummary(h *head) (zenSummary, error) {
	var s zenSummary
	if h.u32(24) == zen4Summary {
		if err := s.readUE4(h); err != nil {
			return s, err
		}
	} else if !s.readUE5(h) {
		return s, ErrNotPackage
	}
	if !slices.IsSorted([]int64{s.nameList, s.nameListEnd, s.importedHashes, s.importMap, s.exportMap, s.exportsEnd,
		s.bundles, s.bundlesEnd, s.graph, s.dependencies, s.importedNames, s.size}) {
		return s, malformed("the sections of its header are out of order")
	}
	if (s.exportMap-s.importMap)%8 != 0 || (s.exportsEnd-s.exportMap)%zenExportSize != 0 {
		return s, malformed("its import or export map ends in the middle of an entry")
	}
	return s, checkCounts((s.exportMap-s.importMap)/8, (s.exportsEnd-s.exportMap)/zenExportSize)
}

func (s *zenSummary) readUE4(h *head) error {
	*s = zenSummary{
		layout: Zen4, name: h.u64(0), sourceName: h.u64(8), flags: uint32(h.u32(16)), legacySize: h.u32(20),
		nameList: zen4Summary, nameListEnd: zen4Summary + h.u32(28), nameCount: h.u32(36)/8 - 1,
		importMap: h.u32(40), exportMap: h.u32(44), bundles: h.u32(48), graph: h.u32(52), size: h.u32(52) + h.u32(56),
	}
	s.importedHashes, s.exportsEnd, s.bundlesEnd, s.dependencies, s.importedNames = s.importMap, s.bundles, s.graph, s.size, s.size
	hashes := h.u32(32)
	if hashes < s.nameListEnd || s.nameCount < 1 || hashes+8*s.nameCount > s.importMap {
		return ErrNotPackage
	}
	// Those tests leave little doubt, so a read is not spent on the mark.
	if hashes+8 <= int64(len(h.data)) && h.u64(hashes) != nameHashMark {
		return ErrNotPackage
	}
	return nil
}

// readUE5 tells the layouts apart by where the mark of the name batch is.
func (s *zenSummary) readUE5(h *head) bool {
	versioned := h.u32(0)
	if versioned > 1 {
		return false
	}
	for _, form := range [...]struct {
		layout               Layout
		summary, cellOffsets int64
	}{{Zen50, 44, 0}, {Zen53, 52, 0}, {Zen56, 52, 8}} {
		end := form.summary + versioned*(20+customVersion*h.u32(form.summary+16))
		names := end + form.cellOffsets
		if h.u64(names+8) != nameHashMark {
			continue
		}
		*s = zenSummary{
			layout: form.layout, size: h.u32(4), name: h.u64(8), sourceName: h.u64(8), flags: uint32(h.u32(16)), legacySize: h.u32(20),
			versionInfo: versioned * form.summary, nameList: names, nameListEnd: names + 16,
			importedHashes: h.u32(24), importMap: h.u32(28), exportMap: h.u32(32), bundles: h.u32(36), graph: h.u32(40),
		}
		s.exportsEnd, s.bundlesEnd, s.dependencies, s.importedNames = s.bundles, s.graph, s.size, s.size
		if form.layout != Zen50 {
			s.dependencies, s.importedNames = h.u32(44), h.u32(48)
		}
		if form.layout == Zen56 {
			s.exportsEnd = h.u32(end)
		}
		return true
	}
	return false
}

// names returns the name table, and a cursor over what follows it in UE5.
func (s *zenSummary) names(header []byte) (nameList, Cursor) {
	if s.layout == Zen4 {
		return nameList{count: int(s.nameCount), text: header[s.nameList:s.nameListEnd]}, Cursor{}
	}
	c := NewCursor(header[s.nameList:s.importedHashes], nil)
	return readNameBatch(&c), c
}
