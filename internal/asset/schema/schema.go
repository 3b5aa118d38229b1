// Package schema describes the types of properties, whether they come from a
// tag, from mappings or from a Blueprint struct.
package schema

import "strings"

// Kind is a property type. Up to SoftClass, the numbers are those of a .usmap.
type Kind uint8

// The property types that differ in how they are stored, or that mappings tell apart.
const (
	Byte Kind = iota
	Bool
	Int
	Float
	Object
	Name
	Delegate
	Double
	Array
	Struct
	Str
	Text
	Interface
	MulticastDelegate
	WeakObject
	LazyObject
	AssetObject
	SoftObject
	UInt64
	UInt32
	UInt16
	Int64
	Int16
	Int8
	Map
	Set
	Enum
	FieldPath
	Optional
	Utf8Str
	AnsiStr
	Class
	MulticastInlineDelegate
	SoftClass
	// SoftOrWeak is a SoftObject of mappings that give weak pointers that type too.
	SoftOrWeak
	Unknown
)

var kindNames = [...]string{
	"Byte", "Bool", "Int", "Float", "Object", "Name", "Delegate", "Double", "Array", "Struct", "Str", "Text",
	"Interface", "MulticastDelegate", "WeakObject", "LazyObject", "AssetObject", "SoftObject", "UInt64", "UInt32",
	"UInt16", "Int64", "Int16", "Int8", "Map", "Set", "Enum", "FieldPath", "Optional", "Utf8Str", "AnsiStr",
	"Class", "MulticastInlineDelegate", "SoftClass", "SoftOrWeak", "Unknown",
}

var kindsByName = func() map[string]Kind {
	kinds := map[string]Kind{
		"objectptrproperty":               Object,
		"classptrproperty":                Class,
		"assetclassproperty":              SoftClass,
		"multicastsparsedelegateproperty": MulticastDelegate,
		"versestringproperty":             Utf8Str,
		"versedynamicproperty":            Object,
		"versefunctionproperty":           Delegate,
	}
	for kind := range SoftOrWeak {
		kinds[kind.String()], kinds[strings.ToLower(kind.String())] = kind, kind
	}
	return kinds
}()

// String returns the engine's name for the type, such as "IntProperty".
func (k Kind) String() string { return kindNames[k] + "Property" }

// KindOf returns the type of a name such as "IntProperty", or Unknown.
func KindOf(name string) Kind {
	if kind, ok := kindsByName[name]; ok {
		return kind
	}
	if kind, ok := kindsByName[strings.ToLower(name)]; ok {
		return kind
	}
	return Unknown
}

// A Type is a property's type, as far as its source tells.
type Type struct {
	Kind Kind
	// Name is that of the struct or enum; old tags leave some out.
	Name string
	// Package holds the struct or enum, if the source says.
	Package string
	// Key is the type of a map's keys.
	Key *Type
	// Item is the type of a container's values, or an enum's underlying type.
	Item *Type
}

// A Field is a property of a struct or class.
type Field struct {
	Name string
	Type *Type
	// Slot is the first of its Count slots, counted within its own struct.
	Slot, Count int
}

// A Layout lists the properties of a struct or class.
type Layout struct {
	Name string
	// Package holds the type, if the source says.
	Package string
	// HasSerialiser is set if the source says that the struct has code to save itself.
	// That code may still write a property list.
	HasSerialiser bool
	// Parent has no name if there is none.
	Parent Type
	// Slots is the number of slots, without those of the parent.
	Slots int
	// Fields may leave slots unused.
	Fields []Field
}
