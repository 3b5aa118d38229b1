// Package props gives media the properties of an export where they can be had.
// Media never depend on them, so one that is absent or of another type reads as zero.
package props

import (
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// budget bounds the work on one export, in the units of a property.Reader.
const budget = 16 << 20

// Mappings gives the game's mappings. It may be nil, or return nil.
type Mappings func() *schema.Mappings

func (m Mappings) get() *schema.Mappings {
	if m == nil {
		return nil
	}
	return m()
}

// A Value is a property, or nil for one that is absent.
type Value value.Value

// Read returns an export's properties, or nil if they do not decode beyond doubt.
// The error is an asset.ReadError.
func Read(job *asset.Job, p *asset.Package, export int, mappings Mappings) (Value, error) {
	if p.Unversioned() && mappings.get() == nil {
		return nil, nil
	}
	options := property.Options{Mappings: mappings.get, Warn: func(error) {}}
	decoded, err := property.NewReader(job, p, budget, options).Export(export, asset.NoTable)
	switch {
	case asset.IsReadError(err):
		return nil, err
	case err != nil || decoded.Doubt != "":
		return nil, nil
	}
	return Value(decoded.Properties), nil
}

// Field follows the names through nested structs.
func (v Value) Field(names ...string) Value {
	for _, name := range names {
		if v == nil {
			return nil
		}
		v = Value(value.Value(v).Field(name))
	}
	return v
}

// Element returns one element, counted from 0, of a field that is a fixed-size array.
func (v Value) Element(name string, index int) Value {
	for _, field := range v.children() {
		if field[0].Name == name && int(field[0].Slot) == index+1 {
			return field
		}
	}
	return nil
}

// Items returns those of an array or a set.
func (v Value) Items() []Value {
	if v.kind() != value.Numbers {
		return v.children()
	}
	var items []Value
	for number := range v[0].Unpack() {
		items = append(items, Value{number})
	}
	return items
}

func (v Value) children() []Value {
	if v == nil {
		return nil
	}
	var children []Value
	for child := range value.Value(v).Children() {
		children = append(children, Value(child))
	}
	return children
}

func (v Value) kind() value.Kind {
	if v == nil {
		return value.Null
	}
	return v[0].Kind
}

// Text returns a name, a string, a path or the member of an enum.
func (v Value) Text() string {
	switch {
	case v.kind() == value.Enum && len(v) > value.EnumMember:
		return v[value.EnumMember].Text
	case slices.Contains([]value.Kind{value.String, value.Ordinal, value.Object, value.SoftPath}, v.kind()):
		return v[0].Text
	}
	return ""
}

// Reference returns the package index of an object.
func (v Value) Reference() int32 {
	if v.kind() != value.Object {
		return 0
	}
	return int32(v[0].Bits)
}

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.kind() == value.Bool && v[0].Bits != 0 }

// Int returns a signed integer.
func (v Value) Int() int {
	if v.kind() != value.Int {
		return 0
	}
	return int(int64(v[0].Bits))
}

// Float returns a number of either width.
func (v Value) Float() float64 {
	if v.kind() != value.Float32 && v.kind() != value.Float64 {
		return 0
	}
	return v[0].Float()
}
