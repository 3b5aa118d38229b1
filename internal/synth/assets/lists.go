package assets

import (
	"math"
	"slices"
)

func (w *writer) list(fields Fields) {
	if w.Unversioned {
		w.unversioned(fields)
		return
	}
	for _, f := range fields {
		for index, v := range slotsOf(f.Value) {
			if !isUnsaved(v) {
				w.tagged(f.Name, index, v)
			}
		}
	}
	w.name("None")
}

func (w *writer) typeName(kind string) {
	if kind == "SoftObject" && w.version < 514 {
		kind = "AssetObject"
	}
	w.name(kind + "Property")
}

func (w *writer) tagged(name string, index int, v Value) {
	set, isBool := v.(Bool)
	t, writeTag := v.typ(), w.oldTag
	if w.version >= 1012 {
		writeTag = w.completeTag
	}
	w.name(name)
	size := writeTag(t, index, bool(set))
	start := len(w.buffer)
	if array, ok := v.(Array); ok && w.version < 1012 && t.parts[0].kind == "Struct" {
		w.structArray(name, array)
	} else if !isBool {
		v.write(w)
	}
	w.set(size, len(w.buffer)-start)
}

// structArray has a tag of its own after the count, to name the struct.
func (w *writer) structArray(name string, v Array) {
	w.count(len(v.Items))
	w.name(name)
	size := w.oldTag(v.item().typ(), 0, false)
	start := len(w.buffer)
	w.values(v.Items)
	w.set(size, len(w.buffer)-start)
}

// oldTag returns the place of the size, as does completeTag.
func (w *writer) oldTag(t propertyType, index int, set bool) int {
	w.typeName(t.kind)
	size := w.later()
	w.count(index)
	switch t.kind {
	case "Struct":
		w.name(objectAt(t.path).name)
		w.zeros(16)
	case "Bool":
		w.u8(bit(set))
	case "Byte", "Enum":
		w.name(orNone(objectAt(t.path).name))
	}
	for _, part := range t.parts {
		if t.kind == "Array" || w.version >= 509 {
			w.typeName(part.kind)
		}
	}
	w.u8(0) // no GUID
	return size
}

func (w *writer) completeTag(t propertyType, index int, set bool) int {
	const hasIndex, isTrue = 0x01, 0x10
	w.typeTree(t)
	size := w.later()
	if w.u8(hasIndex*bit(index > 0) | isTrue*bit(set)); index > 0 {
		w.count(index)
	}
	return size
}

func (w *writer) typeTree(t propertyType) {
	if t.kind == "Enum" {
		t.parts = []propertyType{{kind: "Byte"}}
	}
	w.typeName(t.kind)
	if w.count(len(t.parts) + int(bit(t.path != ""))); t.path != "" {
		named := objectAt(t.path)
		w.name(named.name)
		w.count(1)
		w.name(named.pkg)
		w.count(0)
	}
	for _, part := range t.parts {
		w.typeTree(part)
	}
}

// isZero reports whether the engine would store a value as a bit of the mask.
func isZero(v Value) bool {
	switch v := v.(type) {
	case Bool, Byte, Int, Int64, UInt64, Name, Object, Color, GUID:
		return slices.Contains([]Value{Bool(false), Byte(0), Int(0), Int64(0), UInt64(0), Name("None"), Object(""), Color(0), GUID{}}, v)
	case Float:
		return math.Float32bits(float32(v)) == 0
	case Double:
		return math.Float64bits(float64(v)) == 0
	case Vector:
		return isZero(Double(v[0])) && isZero(Double(v[1])) && isZero(Double(v[2]))
	}
	member, isEnum := asEnum(v)
	return isEnum && member.Number == 0
}

func asEnum(v Value) (Enum, bool) {
	if inByte, ok := v.(ByteEnum); ok {
		return Enum(inByte), true
	}
	member, ok := v.(Enum)
	return member, ok
}

func (w *writer) unversioned(fields Fields) {
	var slots []Value
	for _, f := range fields {
		slots = append(slots, slotsOf(f.Value)...)
	}
	w.unversionedHeader(slots)
	for _, v := range slots {
		switch member, isEnum := asEnum(v); {
		case isUnsaved(v), isZero(v):
		case isEnum:
			w.u8(member.Number)
		default:
			v.write(w)
		}
	}
}

func (w *writer) unversionedHeader(slots []Value) {
	const longestRun, hasZeros, isLast = 127, 0x80, 0x100
	run := func(unsaved bool) []Value {
		n := 0
		for n < min(len(slots), longestRun) && isUnsaved(slots[n]) == unsaved {
			n++
		}
		taken := slots[:n]
		slots = slots[n:]
		return taken
	}
	var masked []Value
	for last := false; !last; {
		skipped := run(true)
		stored := run(false)
		last = !slices.ContainsFunc(slots, func(v Value) bool { return !isUnsaved(v) })
		fragment := len(skipped) | len(stored)<<9 | isLast*int(bit(last))
		if slices.ContainsFunc(stored, isZero) {
			fragment, masked = fragment|hasZeros, append(masked, stored...)
		}
		w.u16(uint16(fragment))
	}
	mask := make(buffer, (len(masked)+7)/8)
	for i, v := range masked {
		mask[i/8] |= bit(isZero(v)) << (i % 8)
	}
	if len(mask) > 2 {
		mask.align(4)
	}
	w.raw(mask)
}
