package assets

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// A Compression is a method of packing a .usmap.
type Compression uint8

// The methods for which there is an encoder.
const (
	Stored    Compression = 0
	Brotli    Compression = 2
	Zstandard Compression = 3
)

// Mappings are the native types that a game's packages use.
type Mappings struct {
	layouts map[string]layout
	enums   map[string]map[uint8]string
}

type layout struct {
	parent string
	fields Fields
}

// MappingsOf finds types by their values: a struct's fields are those of its first
// value. Blueprint types are left out, as they often are from real mappings.
func MappingsOf(packages ...Package) *Mappings {
	m := &Mappings{layouts: map[string]layout{}, enums: map[string]map[uint8]string{}}
	for _, p := range packages {
		for _, e := range p.Exports {
			m.addStruct(Struct{e.Class, e.Properties}, objectAt(e.Parent).name)
			for _, row := range e.rows {
				m.add(row)
			}
		}
	}
	if _, known := m.layouts["DataTable"]; !known {
		m.layouts["DataTable"] = layout{fields: Fields{{"RowStruct", Object("")}}}
	}
	return m
}

func (m *Mappings) addStruct(s Struct, parent string) {
	named := objectAt(s.Type)
	if _, known := m.layouts[named.name]; !known && named.isScript() {
		m.layouts[named.name] = layout{parent, s.Fields}
	}
	for _, f := range s.Fields {
		m.add(f.Value)
	}
}

func (m *Mappings) add(v Value) {
	if s, ok := v.(Struct); ok {
		m.addStruct(s, "")
	}
	if member, ok := asEnum(v); ok && objectAt(member.Type).isScript() {
		name := objectAt(member.Type).name
		if m.enums[name] == nil {
			m.enums[name] = map[uint8]string{}
		}
		m.enums[name][member.Number] = member.Member
	}
	for _, held := range inside(v) {
		m.add(held)
	}
}

// Write returns a .usmap of a version from 0 to 4.
func (m *Mappings) Write(version uint8, method Compression) []byte {
	payload := (&mappingsWriter{version: version}).payload(m)
	stored := payload
	switch method {
	case Brotli:
		var packed bytes.Buffer
		encoder := brotli.NewWriter(&packed)
		_, _ = encoder.Write(payload) // a Buffer cannot fail
		_ = encoder.Close()
		stored = packed.Bytes()
	case Zstandard:
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // the option is valid
		stored = encoder.EncodeAll(payload, nil)
	}
	var b buffer
	b.u16(0x30C4)
	if b.u8(version); version >= 1 {
		b.u32(1) // the engine's versions follow
		b.u32(522)
		b.u32(1009)
		b.count(1) // a custom version
		b.zeros(20 + 4)
	}
	b.u8(uint8(method))
	b.count(len(stored))
	b.count(len(payload))
	return append(b, stored...)
}

type mappingsWriter struct {
	buffer
	nameTable
	version uint8
}

func (w *mappingsWriter) name(name string) {
	if name == "" {
		w.i32(-1)
	} else {
		w.count(w.add(name))
	}
}

func (b *buffer) length(n int, wide bool) {
	if b.u8(uint8(n)); wide {
		b.u8(uint8(n >> 8))
	}
}

func (w *mappingsWriter) payload(m *Mappings) (b buffer) {
	w.count(len(m.enums))
	for _, name := range slices.Sorted(maps.Keys(m.enums)) {
		w.name(name)
		w.members(m.enums[name])
	}
	w.count(len(m.layouts))
	for _, name := range slices.Sorted(maps.Keys(m.layouts)) {
		w.name(name)
		w.layout(m.layouts[name])
	}
	b.count(len(w.names))
	for _, name := range w.names {
		b.length(len(name), w.version >= 2)
		b.raw([]byte(name))
	}
	return append(b, w.buffer...)
}

func (w *mappingsWriter) members(members map[uint8]string) {
	numbers := slices.Sorted(maps.Keys(members))
	if w.version >= 4 {
		w.length(len(numbers), true)
		for _, number := range numbers {
			w.u64(uint64(number))
			w.name(members[number])
		}
		return
	}
	count := int(slices.Max(numbers)) + 1 // a member's place is its value
	w.length(count, w.version >= 3)
	for i := range count {
		if member, used := members[uint8(i)]; used {
			w.name(member)
		} else {
			w.name("Unused" + strconv.Itoa(i))
		}
	}
}

func (w *mappingsWriter) layout(l layout) {
	w.name(l.parent)
	counts, slot := w.later(), 0
	for _, f := range l.fields {
		size := len(slotsOf(f.Value))
		w.u16(uint16(slot))
		w.u8(uint8(size))
		w.name(f.Name)
		w.propertyType(f.Value.typ())
		slot += size
	}
	w.set(counts, slot|len(l.fields)<<16)
}

var typeNumbers = map[string]uint8{
	"Byte": 0, "Bool": 1, "Int": 2, "Float": 3, "Object": 4, "Name": 5, "Double": 7, "Array": 8, "Struct": 9, "Str": 10,
	"Text": 11, "SoftObject": 17, "UInt64": 18, "Int64": 21, "Map": 24, "Set": 25, "Enum": 26,
}

func (w *mappingsWriter) propertyType(t propertyType) {
	number, known := typeNumbers[t.kind]
	switch {
	case !known:
		w.u8(0xFF)
	case t.path != "" && t.kind != "Struct":
		w.u8(typeNumbers["Enum"])
		w.u8(typeNumbers["Byte"])
	default:
		w.u8(number)
	}
	if t.path != "" {
		w.name(objectAt(t.path).name)
	}
	for _, part := range t.parts {
		w.propertyType(part)
	}
}
