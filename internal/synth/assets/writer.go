package assets

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A buffer collects little-endian fields.
type buffer []byte

func (b *buffer) raw(data []byte) { *b = append(*b, data...) }
func (b *buffer) zeros(n int)     { *b = append(*b, make([]byte, n)...) }
func (b *buffer) align(n int)     { b.zeros(-len(*b) & (n - 1)) }
func (b *buffer) u8(v uint8)      { *b = append(*b, v) }
func (b *buffer) u16(v uint16)    { *b = binary.LittleEndian.AppendUint16(*b, v) }
func (b *buffer) u32(v uint32)    { *b = binary.LittleEndian.AppendUint32(*b, v) }
func (b *buffer) u64(v uint64)    { *b = binary.LittleEndian.AppendUint64(*b, v) }
func (b *buffer) i32(v int32)     { b.u32(uint32(v)) }
func (b *buffer) count(n int)     { b.u32(uint32(n)) }

// later leaves room for a 32-bit number, and returns its place.
func (b *buffer) later() int {
	b.u32(0)
	return len(*b) - 4
}

func (b *buffer) set(place, n int) { binary.LittleEndian.PutUint32((*b)[place:], uint32(n)) }

// here sets an offset to the current position.
func (b *buffer) here(place int) { b.set(place, len(*b)) }

// encode returns text in ASCII if it fits, and else in UTF-16, as the engine does.
func encode(text string) (data buffer, length int, wide bool) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7F }) {
		return buffer(text), len(text), false
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data.u16(unit)
	}
	return data, len(data) / 2, true
}

func (b *buffer) string(text string) {
	if text == "" {
		b.count(0)
		return
	}
	data, length, wide := encode(text + "\x00")
	if wide {
		length = -length
	}
	b.count(length)
	b.raw(data)
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// A nameTable numbers names in the order in which they are met.
type nameTable struct {
	names   []string
	indexes map[string]int
}

func (t *nameTable) add(text string) int {
	index, known := t.indexes[text]
	if !known {
		if t.indexes == nil {
			t.indexes = map[string]int{}
		}
		index = len(t.names)
		t.indexes[text], t.names = index, append(t.names, text)
	}
	return index
}

// intern returns a stored name. As in the engine, "A_0" is "A" with the number 1.
func (t *nameTable) intern(name string) uint64 {
	if cut := strings.LastIndexByte(name, '_'); cut > 0 {
		if n, err := strconv.ParseUint(name[cut+1:], 10, 30); err == nil && strconv.FormatUint(n, 10) == name[cut+1:] {
			return uint64(t.add(name[:cut])) | (n+1)<<32
		}
	}
	return uint64(t.add(name))
}

// An object is the top-level object of a package or, with no name, the package.
type object struct{ pkg, name string }

func objectAt(path string) object {
	if !strings.HasPrefix(path, "/") {
		return object{"/Script/Sample", path}
	}
	pkg, name, _ := strings.Cut(path, ".")
	return object{pkg, name}
}

func (o object) isScript() bool { return strings.HasPrefix(o.pkg, "/Script/") }

// A writer holds a package's export data, and the names and imports that it uses.
type writer struct {
	Format
	buffer
	nameTable
	pkg     Package
	version int32
	imports []object
	// classes are those of the imports that are Blueprint types.
	classes map[object]string
}

func newWriter(p Package, f Format) *writer {
	return &writer{Format: f, pkg: p, version: f.Release.Version().Number, classes: map[object]string{}}
}

func (w *writer) name(name string) { w.u64(w.intern(name)) }

// index returns the package index of the object at a path.
func (w *writer) index(path string) int32 {
	if path == "" {
		return 0
	}
	target := objectAt(path)
	if target.pkg == w.pkg.Name {
		return 1 + int32(slices.IndexFunc(w.pkg.Exports, func(e Export) bool { return e.Name == target.name }))
	}
	w.imported(object{pkg: target.pkg})
	return w.imported(target)
}

// typeIndex is index for a struct or enum.
func (w *writer) typeIndex(path, class string) int32 {
	if target := objectAt(path); !target.isScript() {
		w.classes[target] = class
	}
	return w.index(path)
}

func (w *writer) imported(o object) int32 {
	i := slices.Index(w.imports, o)
	if i < 0 {
		i, w.imports = len(w.imports), append(w.imports, o)
	}
	return int32(-1 - i)
}

func (w *writer) importedPackages() (names []string) {
	for _, o := range w.imports {
		if o.name == "" && !o.isScript() {
			names = append(names, o.pkg)
		}
	}
	return names
}

const packageMagic = 0x9E2A83C1

func (w *writer) flags() uint32 {
	const noEditorData, cooked, unversioned = 0x80000000, 0x200, 0x2000
	return noEditorData | cooked*uint32(bit(w.Release >= 500)) | unversioned*uint32(bit(w.Unversioned))
}
