package property

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A number is the stored form of a numeric type.
type number struct {
	kind  value.Kind
	width int
}

var (
	u8  = number{value.Uint, 1}
	i8  = number{value.Int, 1}
	u16 = number{value.Uint, 2}
	u32 = number{value.Uint, 4}
	i32 = number{value.Int, 4}
	u64 = number{value.Uint, 8}
	i64 = number{value.Int, 8}
	f32 = number{value.Float32, 4}
	f64 = number{value.Float64, 8}

	numbers = [schema.Unknown + 1]number{
		schema.Byte: u8, schema.UInt16: u16, schema.UInt32: u32, schema.UInt64: u64,
		schema.Int8: i8, schema.Int16: {value.Int, 2}, schema.Int: i32, schema.Int64: i64,
		schema.Float: f32, schema.Double: f64,
	}
)

func (n number) read(d *decoder) { d.put(value.Number(n.kind, d.Bytes(n.width))) }

func (n number) readArray(d *decoder) {
	data := d.Array(n.width)
	d.spend(len(data) / n.width * nodeCost / 2)
	d.put(value.Pack(n.kind, n.width, data))
}

func isEnum(t *schema.Type) bool {
	return t.Kind == schema.Enum || t.Kind == schema.Byte && t.Name != ""
}

// numberOf returns the form of a numeric type, and no width for any other.
func numberOf(t *schema.Type) number {
	if t == nil || isEnum(t) {
		return number{}
	}
	return numbers[t.Kind]
}

// element reads a value that has no tag of its own, as inside an array. For most
// types a field is stored the same way.
func (d *decoder) element(t *schema.Type) {
	if n := numberOf(t); n.width > 0 {
		n.read(d)
		return
	}
	if t == nil {
		t = &unknownType
	}
	switch t.Kind {
	case schema.Bool:
		d.byteBool()
	case schema.Byte, schema.Enum:
		d.putEnum(t, d.name(), false)
	case schema.Name:
		d.nameValue()
	case schema.Str:
		d.stringValue()
	case schema.Utf8Str:
		d.putString(string(d.Array(1)))
	case schema.AnsiStr:
		d.putString(asset.RawText{Data: d.Array(1)}.String())
	case schema.Text:
		d.text()
	case schema.Object, schema.Class, schema.WeakObject, schema.Interface:
		d.object()
	case schema.LazyObject:
		d.guid()
		d.tape[len(d.tape)-1].Kind = value.LazyObject
	case schema.SoftObject, schema.SoftClass, schema.AssetObject:
		d.softPath()
	case schema.SoftOrWeak:
		d.softOrWeak()
	case schema.Delegate:
		d.delegate()
	case schema.MulticastDelegate, schema.MulticastInlineDelegate:
		d.collect(value.Delegates, 12, (*decoder).delegate)
	case schema.FieldPath:
		d.fieldPath()
	default:
		d.composite(t)
	}
}

var unknownType = schema.Type{Kind: schema.Unknown}

func (d *decoder) composite(t *schema.Type) {
	switch entered := d.descend(); {
	case !entered:
		d.open(value.Null)
	case t.Kind == schema.Struct:
		d.structure(t)
	case t.Kind == schema.Array:
		d.array(t.Item)
	case t.Kind == schema.Set:
		d.set(t.Item)
	case t.Kind == schema.Map:
		d.pairs(t.Key, t.Item)
	case t.Kind == schema.Optional && d.Bool32():
		d.element(t.Item)
	case t.Kind == schema.Optional:
		d.open(value.Null)
	default:
		d.Fail(errUnknownType)
		d.open(value.Null)
	}
	d.depth--
}

func (d *decoder) array(item *schema.Type) {
	if n := numberOf(item); n.width > 0 {
		n.readArray(d)
		return
	}
	d.items(item, d.Count(1))
}

func (d *decoder) items(item *schema.Type, count int) {
	at := d.open(value.Array)
	d.repeat(item, count)
	d.close(at)
}

func (d *decoder) repeat(item *schema.Type, count int) {
	for ; count > 0 && d.ok(); count-- {
		d.element(item)
	}
}

// removedKey marks what a set or map takes away from its default value.
const removedKey = "$removed"

func (d *decoder) set(item *schema.Type) {
	at := d.open(value.Array)
	if count := d.Count(1); count > 0 {
		removed := d.open(value.Struct)
		d.items(item, count)
		d.label(removed+1, removedKey)
		d.close(removed)
	}
	d.repeat(item, d.Count(1))
	d.close(at)
}

var replacesDefault = []byte{0xFF, 0xFF, 0xFF, 0xFF}

func (d *decoder) pairs(key, item *schema.Type) {
	at := d.open(value.Map)
	if bytes.HasPrefix(d.Rest(), replacesDefault) {
		d.Skip(len(replacesDefault))
	} else if count := d.Count(1); count > 0 {
		d.putString(removedKey)
		d.items(key, count)
	}
	for count := d.Count(1); count > 0 && d.ok(); count-- {
		d.element(key)
		d.element(item)
	}
	d.close(at)
}

func (d *decoder) byteBool() {
	stored := d.U8()
	if stored > 1 && d.unversioned {
		d.Fail(errBadValue)
	}
	d.putBool(stored != 0)
}

func (d *decoder) bool32()      { d.putBool(d.Bool32()) }
func (d *decoder) nameValue()   { d.putString(d.name()) }
func (d *decoder) stringValue() { d.putString(d.FString()) }
func (d *decoder) object()      { d.put(d.index().node) }
func (d *decoder) names()       { d.collect(value.Array, 8, (*decoder).nameValue) }

func (d *decoder) guid() {
	var stored [16]byte
	for i := 0; i < len(stored); i += 4 {
		binary.BigEndian.PutUint32(stored[i:], d.U32())
	}
	var digits [32]byte
	hex.Encode(digits[:], stored[:])
	for i, digit := range digits {
		if digit >= 'a' {
			digits[i] -= 'a' - 'A'
		}
	}
	d.put(value.Node{Kind: value.GUID, Text: string(digits[:])})
}

func (d *decoder) softPath() {
	path, subpath := none, ""
	switch {
	case d.zero:
	case d.has(softPathIsIndex) && len(d.pkg.SoftPaths) > 0:
		if i := int(d.I32()); i >= 0 && i < len(d.pkg.SoftPaths) {
			path = d.pkg.SoftPaths[i]
		} else {
			d.Fail(errReference)
		}
	case d.has(softPathIsTwoNames):
		path = d.FName()
		if object := d.FName(); !isNone(object) {
			path += "." + object
		}
		subpath = d.subpath()
	case d.has(softPathIsName):
		path, subpath = d.FName(), d.FString()
	default:
		path = d.FString()
	}
	d.putSoftPath(path, subpath)
}

func (d *decoder) putSoftPath(path, subpath string) {
	if path == "" {
		path = none
	}
	n := value.Node{Kind: value.SoftPath, Text: path, Bits: uint64(len(path))}
	if subpath != "" {
		n.Text += ":" + subpath
	}
	d.put(n)
}

// subpath reads an ordinary string or, from 5.6, UTF-8 with no final NUL.
func (d *decoder) subpath() string {
	start := d.Cursor
	if text := d.FString(); d.Err() == nil {
		return text
	}
	d.Cursor = start
	return string(d.Array(1))
}

func (d *decoder) delegate() {
	at := d.open(value.Struct)
	d.field("Object", (*decoder).object)
	d.field("FunctionName", (*decoder).nameValue)
	d.close(at)
}

func (d *decoder) fieldPath() {
	at := d.open(value.FieldPath)
	d.field("Path", (*decoder).names)
	if d.has(fieldPathOwner) {
		d.field("ResolvedOwner", (*decoder).object)
	}
	d.close(at)
}
