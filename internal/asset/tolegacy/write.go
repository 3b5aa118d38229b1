package tolegacy

import (
	"encoding/binary"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

var le = binary.LittleEndian

// A layout is where each section of a header starts.
type layout struct {
	detail
	preload
	names, imports, exports, depends, registry, preloads, resources, end int
}

func (p *plan) layout(d detail) layout {
	l := layout{detail: d, preload: p.preload(d)}
	var scratch [256]byte
	l.names = 188 + stringSize(encode(scratch[:], p.summaryName())) - 4 +
		p.since(1000, 4) + p.since(asset.VerExportNames, 4) + p.since(asset.VerPayloadTable, 8) + p.since(asset.VerSoftPathTable, 8) +
		p.since(asset.VerDataResources, 4) + p.since(asset.VerMetadata, 4) + p.since(asset.VerCells, 16) +
		p.since(asset.VerSavedHash, 4) + p.since(asset.VerTypeHierarchies, 8)
	if p.Stamp != nil {
		l.names += len(p.Stamp.Custom)
	}
	if p.editor {
		l.names += 4 + guidSize
	}
	l.imports = l.names + p.ownNamesSize
	for _, name := range p.addedNames(d) {
		l.imports += stringSize(encode(scratch[:], name)) + nameHashesSize
	}
	importSize := 28 + p.since(asset.VerOptionalImports, 4)
	if p.Is58 || p.editor {
		importSize += 8
	}
	exportSize := 104 + p.since(asset.VerOptionalImports, 4) - p.since(asset.VerNoExportGUID, guidSize) + p.since(asset.VerInherited, 4)
	if p.tagged {
		exportSize += p.since(asset.VerScriptOffsets, 16)
	}
	l.exports = l.imports + importSize*len(p.imports)
	l.depends = l.exports + exportSize*len(p.Exports)
	l.registry = l.depends + 4*len(p.Exports)
	l.preloads = l.registry + 4
	l.resources = l.preloads + 4*len(l.entries)
	if l.end = l.resources; len(p.Zen.Bulk) > 0 {
		l.end += 8 + (43+p.resourceVersion())*(len(p.Zen.Bulk)/asset.BulkEntrySize)
	}
	return l
}

func (p *plan) size(d detail) int64 { return int64(p.layout(d).end) }

const guidSize = 16

func (p *plan) summaryName() string {
	if p.release < firstNamed {
		return "None"
	}
	return p.Name
}

// write returns the header, less its padding, in as much detail as fits a total
// size. It returns nil rather than one that is cut short.
func (p *plan) write(total int64) []byte {
	l := p.layout(allDetail)
	for int64(l.end) > total {
		if l.detail == leastDetail {
			return nil
		}
		l = p.layout(l.detail + 1)
	}
	w := writer{plan: p, layout: l, total: total, data: make([]byte, 0, l.end)}
	w.summary()
	w.nameTable()
	w.importMap()
	w.exportMap()
	w.zeros(l.preloads - l.depends) // the depends map and the asset registry are empty
	for _, index := range l.entries {
		w.i32(int(index))
	}
	w.dataResources()
	if len(w.data) != l.end {
		return nil
	}
	return w.data
}

type writer struct {
	plan *plan
	layout
	total int64
	data  []byte
}

func (w *writer) i32(values ...int) {
	for _, v := range values {
		w.data = le.AppendUint32(w.data, uint32(v))
	}
}

func (w *writer) i64(v int64)  { w.data = le.AppendUint64(w.data, uint64(v)) }
func (w *writer) zeros(n int)  { w.data = append(w.data, make([]byte, n)...) }
func (w *writer) name(n fname) { w.i32(int(n.index), int(n.number)) }

func (w *writer) bool32(b bool) {
	if b {
		w.i32(1)
	} else {
		w.i32(0)
	}
}

func (w *writer) text(t asset.RawText) {
	if t.Wide {
		w.i32(-len(t.Data)/2 - 1)
		w.data = append(append(w.data, t.Data...), 0, 0)
	} else {
		w.i32(len(t.Data) + 1)
		w.data = append(append(w.data, t.Data...), 0)
	}
}

// versions leaves them zero in a header that had none: given any, an editor
// would trust the empty list of custom versions in place of its defaults.
func (w *writer) versions() (custom []byte) {
	const ue3Version = 864
	p := w.plan
	w.data = le.AppendUint32(w.data, asset.Tag)
	w.i32(int(p.form()))
	if p.Stamp == nil {
		w.zeros(12 + p.since(1000, 4))
		return nil
	}
	w.i32(ue3Version, int(p.Stamp.UE4), int(p.Number), int(p.Stamp.Licensee))
	return p.Stamp.Custom
}

func (w *writer) summary() {
	const customVersionSize, savedHashSize, engineVersionSize = 20, 20, 14
	p := w.plan
	custom, names := w.versions(), len(p.names.own)+len(p.addedNames(w.detail))
	if p.has(asset.VerSavedHash) {
		w.zeros(savedHashSize)
		w.i32(int(w.total))
	}
	w.i32(len(custom) / customVersionSize)
	w.data = append(w.data, custom...)
	if !p.has(asset.VerSavedHash) {
		w.i32(int(w.total))
	}
	var scratch [256]byte
	w.text(encode(scratch[:], p.summaryName()))
	w.i32(int(p.Flags), names, w.names)
	if p.has(asset.VerSoftPathTable) {
		w.i32(0, w.imports)
	}
	if p.editor {
		w.i32(0) // localisation id
	}
	w.i32(0, 0) // gatherable text
	w.i32(len(p.Exports), w.exports, len(p.imports), w.imports)
	if p.has(asset.VerCells) {
		w.i32(0, w.depends, 0, w.depends)
	}
	w.zeros(p.since(asset.VerMetadata, 4))
	w.i32(w.depends, 0, 0, 0, 0) // soft package references, searchable names, thumbnails
	w.zeros(p.since(asset.VerTypeHierarchies, 8) + guidSize - p.since(asset.VerSavedHash, guidSize))
	if p.editor {
		w.zeros(guidSize)
	}
	w.i32(1, len(p.Exports), names) // one generation
	w.zeros(2*engineVersionSize + 8)
	w.i32(int(sourceHash(p.Name)), 0, w.registry)
	w.i64(w.total + p.dataSize())
	w.i32(0, 0, len(w.entries), w.preloads) // no world tile, no chunk ids
	if p.has(asset.VerExportNames) {
		w.i32(len(p.names.own))
	}
	if p.has(asset.VerPayloadTable) {
		w.i64(-1)
	}
	if p.has(asset.VerDataResources) && len(p.Zen.Bulk) > 0 {
		w.i32(w.resources)
	} else if p.has(asset.VerDataResources) {
		w.i32(-1)
	}
}

func (w *writer) nameEntry(t asset.RawText) {
	w.text(t)
	caseless, cased := nameHashes(t)
	w.data = le.AppendUint16(le.AppendUint16(w.data, caseless), cased)
}

func (w *writer) nameTable() {
	left := len(w.plan.names.own)
	for raw := range w.plan.Zen.RawNames() {
		if left--; left >= 0 {
			w.nameEntry(raw)
		}
	}
	var scratch [256]byte
	for _, name := range w.plan.addedNames(w.detail) {
		w.nameEntry(encode(scratch[:], name))
	}
}

func (w *writer) importMap() {
	p := w.plan
	var standIn fname
	if w.detail >= withoutNewClasses {
		standIn = p.standInClass()
	}
	for _, entry := range p.imports {
		if w.detail >= withoutNewClasses && int(max(entry.classPackage.index, entry.class.index)) >= p.essentialNames {
			entry.classPackage, entry.class = p.core, standIn
		}
		n, outer := &p.nodes[entry.node], 0
		if n.outer >= 0 {
			outer = -1 - int(p.nodes[n.outer].slot)
		}
		w.name(entry.classPackage)
		w.name(entry.class)
		w.i32(outer)
		if w.name(n.name); p.Is58 || p.editor {
			w.name(n.name)
		}
		w.zeros(p.since(asset.VerOptionalImports, 4))
	}
}

func (w *writer) exportMap() {
	const notForClients, notForServers = 1, 2
	p := w.plan
	offset, firstDependency := w.total, 0
	for i := range p.Exports {
		e := &p.Exports[i]
		nameIndex, nameNumber, filter := p.Zen.ExportDetails(i)
		public := e.Flags&asset.ObjectPublic != 0
		w.i32(int(e.Class), int(e.Super), int(e.Template), int(e.Outer), int(nameIndex), int(nameNumber), int(e.Flags))
		w.i64(e.Size)
		w.i64(offset)
		offset += e.Size
		w.bool32(false) // forced
		w.bool32(filter&notForClients != 0)
		w.bool32(filter&notForServers != 0)
		w.zeros(guidSize - p.since(asset.VerNoExportGUID, guidSize) + p.since(asset.VerInherited, 4) + 4)
		w.bool32(p.release >= firstUE5) // "not always loaded" is lost; this is its usual value
		w.bool32(e.Outer == 0 && public && e.Flags&(asset.ObjectClassDefault|asset.ObjectArchetype) == 0)
		if p.has(asset.VerOptionalImports) {
			w.bool32(!public && e.Hash != 0)
		}
		counts := w.counts[i]
		if total := int(counts[0] + counts[1] + counts[2] + counts[3]); total == 0 {
			w.i32(-1)
		} else {
			w.i32(firstDependency)
			firstDependency += total
		}
		w.i32(int(counts[0]), int(counts[1]), int(counts[2]), int(counts[3]))
		if p.tagged && p.has(asset.VerScriptOffsets) {
			w.i64(0)
			w.i64(e.Size)
		}
	}
}

// The fields of a zen bulk entry, by offset.
const (
	bulkSize        = 16
	bulkFlags       = 24
	bulkCookedIndex = 28
)

// resourceVersion is 2 where a cooked index is stored. A package that uses one
// is of such a release, whichever was assumed.
func (p *plan) resourceVersion() int {
	if p.release >= firstCookedIndex {
		return 2
	}
	for entry := range slices.Chunk(p.Zen.Bulk, asset.BulkEntrySize) {
		if entry[bulkCookedIndex] != 0 && slices.Max(p.Releases) >= firstCookedIndex {
			return 2
		}
	}
	return 1
}

func (w *writer) dataResources() {
	p := w.plan
	if len(p.Zen.Bulk) == 0 {
		return
	}
	version, owner := p.resourceVersion(), 0
	if len(p.Exports) == 1 {
		owner = 1 // among several it is lost
	}
	w.i32(version, len(p.Zen.Bulk)/asset.BulkEntrySize)
	for entry := range slices.Chunk(p.Zen.Bulk, asset.BulkEntrySize) {
		if w.i32(0); version == 2 {
			w.data = append(w.data, entry[bulkCookedIndex])
		}
		w.data = append(w.data, entry[:bulkFlags]...)
		w.data = append(w.data, entry[bulkSize:bulkFlags]...) // again, as the raw size
		w.i32(owner, int(le.Uint32(entry[bulkFlags:])))
	}
}
