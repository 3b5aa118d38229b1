package assets

import (
	"slices"
	"strings"

	"github.com/go-faster/city"

	"github.com/uefs/uefs/internal/asset"
)

const (
	hashAlgorithm = 0xC1640000
	nullID        = ^uint64(0)
	packageKind   = uint64(2) << 62
)

func scriptID(o object) uint64 {
	if o.name == "" {
		return uint64(asset.ScriptID(o.pkg))
	}
	return uint64(asset.ScriptID(o.pkg, o.name))
}

// globalIndex is how UE4 refers to an object of another package.
func globalIndex(o object) uint64 { return scriptID(o)&^(3<<62) | packageKind }

func (w *writer) zen(exports []placedExport) []byte {
	w.intern(w.pkg.Name)
	if w.Release < 500 {
		return append(w.zen4Header(exports), w.buffer...)
	}
	if w.Release >= 504 {
		w.u32(packageMagic)
	}
	return append(w.zen5Header(exports), w.buffer...)
}

func (b *buffer) nameHeader(length int, wide bool) {
	b.u8(uint8(length>>8) | bit(wide)<<7)
	b.u8(uint8(length))
}

// ue4Names puts each header before its characters.
func (b *buffer) ue4Names(names []string) {
	for _, name := range names {
		data, length, wide := encode(name)
		if b.nameHeader(length, wide); wide {
			b.align(2)
		}
		b.raw(data)
	}
}

func (b *buffer) nameHashes(names []string) {
	b.u64(hashAlgorithm)
	for _, name := range names {
		data, _, _ := encode(strings.ToLower(name))
		b.u64(city.Hash64(data))
	}
}

func (b *buffer) nameBatch(names []string) {
	if b.count(len(names)); len(names) == 0 {
		return
	}
	size := b.later()
	b.nameHashes(names)
	var characters buffer
	for _, name := range names {
		data, length, wide := encode(name)
		b.nameHeader(length, wide)
		characters.raw(data)
	}
	b.set(size, len(characters))
	b.raw(characters)
}

// importIDs returns the import map, and the hashes that it indexes in UE5.
func (w *writer) importIDs() (ids, hashes []uint64) {
	packages := w.importedPackages()
	for _, o := range w.imports {
		switch {
		case o.isScript():
			ids = append(ids, scriptID(o))
		case o.name == "":
			ids = append(ids, nullID)
		case w.Release < 500:
			ids = append(ids, globalIndex(o))
		default:
			ids = append(ids, packageKind|uint64(slices.Index(packages, o.pkg))<<32|uint64(len(hashes)))
			hashes = append(hashes, asset.PackageID(o.name))
		}
	}
	return ids, hashes
}

func (b *buffer) u64s(values []uint64) {
	for _, v := range values {
		b.u64(v)
	}
}

func (w *writer) exportMap(b *buffer, exports []placedExport, imports []uint64) {
	id := func(index int32) uint64 {
		if index < 0 {
			return imports[-1-index]
		}
		return uint64(index - 1) // null is all ones
	}
	for _, e := range exports {
		hash := asset.PackageID(e.name)
		if w.Release < 500 {
			hash = globalIndex(object{w.pkg.Name, e.name})
		}
		b.u64s([]uint64{uint64(e.offset), uint64(e.size), w.intern(e.name), id(e.outer), id(e.class), nullID, id(e.template), hash, exportFlags})
	}
}

func (b *buffer) bundleEntries(exports int) {
	for command := range 2 { // create, then serialise
		for i := range exports {
			b.count(i)
			b.count(command)
		}
	}
}

func (w *writer) zen4Header(exports []placedExport) (b buffer) {
	for _, o := range w.imports {
		w.intern(o.pkg)
		w.intern(orNone(o.name))
	}
	const names, namesSize, hashes, hashesSize, importMap, exportMap, bundles, graph, graphSize = 24, 28, 32, 36, 40, 44, 48, 52, 56
	b.u64(w.intern(w.pkg.Name))
	b.u64(w.intern(w.pkg.Name))
	b.u32(w.flags())
	b.align(64)
	b.here(names)
	b.ue4Names(w.names)
	b.set(namesSize, len(b)-64)
	b.align(8)
	b.here(hashes)
	b.set(hashesSize, 8+8*len(w.names))
	b.nameHashes(w.names)
	imports, _ := w.importIDs()
	b.here(importMap)
	b.u64s(imports)
	b.here(exportMap)
	w.exportMap(&b, exports, imports)
	b.here(bundles)
	b.count(0)
	b.count(2 * len(exports))
	b.bundleEntries(len(exports))
	b.here(graph)
	start, packages := len(b), w.importedPackages()
	b.count(len(packages))
	for _, name := range packages {
		b.u64(asset.PackageID(name))
		b.count(1) // one arc, between the first bundles
		b.zeros(8)
	}
	b.set(graphSize, len(b)-start)
	return b
}

func (w *writer) zen5Header(exports []placedExport) (b buffer) {
	const size, hashList, importMap, exportMap, bundles, graph, dependencies, packageNames, cellImports, cellExports = 4, 24, 28, 32, 36, 40, 44, 48, 52, 56
	b.zeros(8)
	b.u64(w.intern(w.pkg.Name))
	b.u32(w.flags())
	b.zeros(24 + 8*int(bit(w.Release >= 503)) + 8*int(bit(w.Release >= 506)))
	b.nameBatch(w.names)
	if w.Release >= 504 {
		b.u64(uint64(-len(b) & 7))
		b.align(8)
	}
	if w.Release >= 502 {
		b.u64(0) // no bulk data
	}
	imports, hashes := w.importIDs()
	b.here(hashList)
	b.u64s(hashes)
	b.here(importMap)
	b.u64s(imports)
	b.here(exportMap)
	if w.exportMap(&b, exports, imports); w.Release >= 506 {
		b.here(cellImports)
		b.here(cellExports)
	}
	b.here(bundles)
	b.bundleEntries(len(exports))
	b.here(graph)
	packages := w.importedPackages()
	if w.Release < 503 {
		b.zeros(8 + 4) // one bundle, from the first entry
		b.count(2 * len(exports))
		b.zeros(4 + 4*len(packages)) // no arcs
	} else {
		b.zeros(20 * len(exports))
		b.here(dependencies)
		b.here(packageNames)
		b.nameBatch(packages)
		b.zeros(4 * len(packages))
	}
	b.here(size)
	return b
}
