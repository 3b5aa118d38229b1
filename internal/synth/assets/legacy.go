package assets

import "strings"

// The places in a legacy summary of the numbers that depend on what follows it.
type legacySummary struct{ size, names, exports, imports, depends, registry, bulk, preload int }

// legacy returns the .uasset and the .uexp.
func (w *writer) legacy(exports []placedExport) (header, data []byte) {
	imports := w.legacyImports()
	var b buffer
	at := w.legacySummary(&b, len(exports))
	b.here(at.names)
	for _, name := range w.names {
		b.string(name)
		b.u32(0) // hashes, which no reader needs
	}
	b.here(at.imports)
	b.raw(imports)
	b.here(at.exports)
	offsets := make([]int, len(exports))
	for i, e := range exports {
		offsets[i] = w.legacyExport(&b, e)
	}
	if w.Release > 414 {
		b.here(at.depends)
		b.zeros(4 * len(exports))
	}
	b.here(at.registry)
	b.count(0)
	b.here(at.preload)
	b.here(at.size)
	b.set(at.bulk, len(b)+len(w.buffer))
	for i, e := range exports {
		b.set(offsets[i], len(b)+e.offset)
	}
	w.u32(packageMagic)
	return b, w.buffer
}

// since writes n zero bytes if the version has them.
func (w *writer) since(b *buffer, version int32, n int) {
	if w.version >= version {
		b.zeros(n)
	}
}

func (w *writer) legacySummary(b *buffer, exports int) (at legacySummary) {
	pair := func(count int) int {
		b.count(count)
		return b.later()
	}
	b.u32(packageMagic)
	b.i32(-7 - int32(bit(w.Release >= 500)) - int32(bit(w.Release >= 506)))
	b.zeros(4 + 4 + 4)  // the UE3, UE4 and licensee versions
	w.since(b, 1000, 4) // the UE5 version
	if w.version >= 1016 {
		b.zeros(20) // hash
		at.size = b.later()
		b.count(0) // custom versions
	} else {
		at.size = pair(0)
	}
	if w.version >= 1008 {
		b.string(w.pkg.Name)
	} else {
		b.string("None")
	}
	b.u32(w.flags())
	at.names = pair(len(w.names))
	w.since(b, 1008, 8) // soft paths
	b.zeros(8)          // gatherable text
	at.exports, at.imports = pair(exports), pair(len(w.imports))
	w.since(b, 1015, 16) // cells
	w.since(b, 1014, 4)  // metadata
	at.depends = b.later()
	b.zeros(8)          // soft package references
	w.since(b, 510, 4)  // searchable names
	b.zeros(4)          // thumbnails
	w.since(b, 1018, 8) // type hierarchies
	if w.version < 1016 {
		b.zeros(16) // GUID
	}
	b.count(1) // generations
	b.count(exports)
	b.count(len(w.names))
	b.zeros(2*14 + 4*4) // engine versions; compression, source and further packages
	at.registry, at.bulk = b.later(), b.later()
	b.zeros(4 + 4 + 4) // the rest of that offset, world tiles, chunk ids
	at.preload = pair(0)
	if w.version >= 1001 {
		b.count(len(w.names))
		b.u64(^uint64(0)) // no payloads
	}
	if w.version >= 1009 {
		b.i32(-1) // no data resources
	}
	return at
}

func (w *writer) legacyImports() (b buffer) {
	for _, o := range w.imports {
		class, outer, name := object{"/Script/CoreUObject", "Package"}, int32(0), o.pkg
		if o.name != "" {
			class.name, outer, name = "Object", w.imported(object{pkg: o.pkg}), o.name
		}
		if of, isDefault := strings.CutPrefix(o.name, "Default__"); isDefault {
			class = object{o.pkg, of}
		} else if o.name != "" && o.isScript() {
			class.name = "Class"
		} else if known := w.classes[o]; known != "" {
			class = object{"/Script/Engine", known}
		}
		b.u64(w.intern(class.pkg))
		b.u64(w.intern(class.name))
		b.i32(outer)
		if b.u64(w.intern(name)); w.Release >= 508 {
			b.u64(w.intern(name))
		}
		w.since(&b, 1003, 4) // optional
	}
	return b
}

// legacyExport returns the place of the export's offset.
func (w *writer) legacyExport(b *buffer, e placedExport) int {
	b.i32(e.class)
	b.i32(0) // super
	b.i32(e.template)
	b.i32(e.outer)
	b.u64(w.intern(e.name))
	b.u32(exportFlags)
	b.count(e.size)
	w.since(b, 511, 4)
	offset := b.later()
	w.since(b, 511, 4)
	b.zeros(3 * 4) // forced, not for clients, not for servers
	if w.version < 1005 {
		b.zeros(16) // GUID
	}
	w.since(b, 1006, 4) // inherited
	b.u32(0)            // package flags
	b.u32(1)            // not always loaded
	b.u32(uint32(bit(e.outer == 0)))
	w.since(b, 1003, 4) // make a public hash
	b.i32(-1)           // no dependencies
	b.zeros(4 * 4)
	if w.version >= 1010 && !w.Unversioned {
		b.u64(0)
		b.u64(uint64(e.propertiesEnd))
	}
	return offset
}
