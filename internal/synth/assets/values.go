package assets

import (
	"math"
	"strings"
)

// A Value is what a property holds. Its Go type gives the property's type.
type Value interface {
	typ() propertyType
	// write writes the value with no tag, as inside an array.
	write(w *writer)
}

// A propertyType is such as "Int", or "Struct" with the struct's path.
type propertyType struct {
	kind, path string
	// parts are the types of a container's keys and values.
	parts []propertyType
}

// A Field is a property of a struct or an export.
type Field struct {
	Name  string
	Value Value
}

// Fields are all the properties of a struct, in order.
type Fields []Field

// The values that need no more than a Go type.
type (
	// Bool is a BoolProperty.
	Bool bool
	// Byte is a ByteProperty with no enum.
	Byte uint8
	// Int is an IntProperty.
	Int int32
	// Int64 is an Int64Property.
	Int64 int64
	// UInt64 is a UInt64Property.
	UInt64 uint64
	// Float is a FloatProperty.
	Float float32
	// Double is a DoubleProperty.
	Double float64
	// Str is a StrProperty.
	Str string
	// Name is a NameProperty.
	Name string
	// Object is a reference by path, such as "/Game/X.X"; empty is null.
	Object string
	// SoftPath is a soft reference such as "/Game/X.X" or "/Game/X.X:Part".
	SoftPath string
	// Vector is X, Y and Z, which UE4 narrows to 32 bits.
	Vector [3]float64
	// Vector2D is X and Y.
	Vector2D [2]float64
	// Color is 0xAARRGGBB.
	Color uint32
	// GUID is a Guid struct.
	GUID [4]uint32
	// Tags is a GameplayTagContainer.
	Tags []string
)

func core(name string) propertyType {
	return propertyType{kind: "Struct", path: "/Script/CoreUObject." + name}
}

func (Bool) typ() propertyType     { return propertyType{kind: "Bool"} }
func (Byte) typ() propertyType     { return propertyType{kind: "Byte"} }
func (Int) typ() propertyType      { return propertyType{kind: "Int"} }
func (Int64) typ() propertyType    { return propertyType{kind: "Int64"} }
func (UInt64) typ() propertyType   { return propertyType{kind: "UInt64"} }
func (Float) typ() propertyType    { return propertyType{kind: "Float"} }
func (Double) typ() propertyType   { return propertyType{kind: "Double"} }
func (Str) typ() propertyType      { return propertyType{kind: "Str"} }
func (Name) typ() propertyType     { return propertyType{kind: "Name"} }
func (Object) typ() propertyType   { return propertyType{kind: "Object"} }
func (SoftPath) typ() propertyType { return propertyType{kind: "SoftObject"} }
func (Vector) typ() propertyType   { return core("Vector") }
func (Vector2D) typ() propertyType { return core("Vector2D") }
func (Color) typ() propertyType    { return core("Color") }
func (GUID) typ() propertyType     { return core("Guid") }
func (Tags) typ() propertyType {
	return propertyType{kind: "Struct", path: "/Script/GameplayTags.GameplayTagContainer"}
}

func (v Bool) write(w *writer)     { w.u8(bit(bool(v))) }
func (v Byte) write(w *writer)     { w.u8(uint8(v)) }
func (v Int) write(w *writer)      { w.i32(int32(v)) }
func (v Int64) write(w *writer)    { w.u64(uint64(v)) }
func (v UInt64) write(w *writer)   { w.u64(uint64(v)) }
func (v Float) write(w *writer)    { w.u32(math.Float32bits(float32(v))) }
func (v Double) write(w *writer)   { w.u64(math.Float64bits(float64(v))) }
func (v Str) write(w *writer)      { w.string(string(v)) }
func (v Name) write(w *writer)     { w.name(string(v)) }
func (v Object) write(w *writer)   { w.i32(w.index(string(v))) }
func (v Vector) write(w *writer)   { w.reals(v[:]) }
func (v Vector2D) write(w *writer) { w.reals(v[:]) }
func (v Color) write(w *writer)    { w.u32(uint32(v)) }

func (v GUID) write(w *writer) {
	for _, part := range v {
		w.u32(part)
	}
}

func (v Tags) write(w *writer) {
	w.count(len(v))
	for _, tag := range v {
		w.name(tag)
	}
}

func (w *writer) reals(parts []float64) {
	for _, part := range parts {
		if w.Release >= 500 {
			Double(part).write(w)
		} else {
			Float(part).write(w)
		}
	}
}

func orNone(name string) string {
	if name == "" {
		return "None"
	}
	return name
}

func (v SoftPath) write(w *writer) {
	path, subpath, _ := strings.Cut(string(v), ":")
	switch pkg, name, _ := strings.Cut(path, "."); {
	case w.version < 514:
		w.string(string(v))
		return
	case w.version < 1007:
		w.name(orNone(path))
	default:
		w.name(orNone(pkg))
		w.name(orNone(name))
	}
	if w.Release >= 506 {
		w.count(len(subpath))
		w.raw([]byte(subpath))
	} else {
		w.string(subpath)
	}
}

// A Text can be translated by its namespace and key. The zero Text is empty.
type Text struct{ Namespace, Key, Source string }

// A TableText points into the StringTable at a path.
type TableText struct{ Table, Key string }

func (Text) typ() propertyType      { return propertyType{kind: "Text"} }
func (TableText) typ() propertyType { return propertyType{kind: "Text"} }

func (v Text) write(w *writer) {
	if w.u32(0); v == (Text{}) {
		if w.u8(0xFF); w.Release >= 423 {
			w.u32(0) // no invariant string
		}
		return
	}
	w.u8(0)
	w.string(v.Namespace)
	w.string(v.Key)
	w.string(v.Source)
}

func (v TableText) write(w *writer) {
	w.u32(0)
	w.u8(11)
	w.name(v.Table)
	w.string(v.Key)
}

// An Enum is a member, such as "Rare", of the scoped enum Type. Unversioned
// properties store its Number.
type Enum struct {
	Type, Member string
	Number       uint8
}

func (v Enum) typ() propertyType { return propertyType{kind: "Enum", path: v.Type} }
func (v Enum) write(w *writer)   { w.name(objectAt(v.Type).name + "::" + v.Member) }

// A ByteEnum is an Enum kept in a ByteProperty, as Blueprints keep theirs.
type ByteEnum Enum

func (v ByteEnum) typ() propertyType { return propertyType{kind: "Byte", path: v.Type} }
func (v ByteEnum) write(w *writer)   { Enum(v).write(w) }

// Raw is a property of any type, such as "Novel" for a NovelProperty, with given
// bytes. If Struct is set, it is that struct with a layout of its own.
type Raw struct {
	Type, Struct string
	Data         []byte
}

func (v Raw) typ() propertyType {
	if v.Struct != "" {
		return propertyType{kind: "Struct", path: v.Struct}
	}
	return propertyType{kind: v.Type}
}

func (v Raw) write(w *writer) { w.raw(v.Data) }

// Retyped has the type of As and the bytes of Value, for layouts that no other
// Value writes.
type Retyped struct{ As, Value Value }

func (v Retyped) typ() propertyType { return v.As.typ() }
func (v Retyped) write(w *writer)   { v.Value.write(w) }
