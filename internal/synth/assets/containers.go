package assets

import "slices"

// A Struct is stored as a list of properties.
type Struct struct {
	Type   string
	Fields Fields
}

func (v Struct) typ() propertyType { return propertyType{kind: "Struct", path: v.Type} }
func (v Struct) write(w *writer)   { w.list(v.Fields) }

// A Native is a struct with a layout of its own: its parts, one after another.
type Native struct {
	Type  string
	Parts []Value
}

func (v Native) typ() propertyType { return propertyType{kind: "Struct", path: v.Type} }
func (v Native) write(w *writer)   { w.values(v.Parts) }

// Instanced is an InstancedStruct. It is empty if it has no Type.
type Instanced Struct

func (Instanced) typ() propertyType { return core("InstancedStruct") }

func (v Instanced) write(w *writer) {
	if w.Release < 503 {
		w.u8(0) // version
	}
	w.i32(w.index(v.Type))
	if size := w.later(); v.Type != "" {
		w.list(v.Fields)
		w.sizeSince(size)
	}
}

// sizeSince sets a size to that of all that follows it.
func (w *writer) sizeSince(place int) { w.set(place, len(w.buffer)-place-4) }

// An Array holds items of one type.
type Array struct {
	// Of is any value of that type. It is needed only where there are no items.
	Of    Value
	Items []Value
}

// ArrayOf makes an Array of a slice such as []Name or []Struct.
func ArrayOf[T Value](items ...T) Array {
	var zero T
	array := Array{Of: zero}
	for _, item := range items {
		array.Items = append(array.Items, item)
	}
	return array
}

func (v Array) item() Value {
	if len(v.Items) > 0 {
		return v.Items[0]
	}
	return v.Of
}

func (v Array) typ() propertyType {
	return propertyType{kind: "Array", parts: []propertyType{v.item().typ()}}
}

func (v Array) write(w *writer) {
	w.count(len(v.Items))
	w.values(v.Items)
}

func (w *writer) values(values []Value) {
	for _, v := range values {
		v.write(w)
	}
}

// A Set is an Array stored as a set.
type Set Array

func (v Set) typ() propertyType { return propertyType{kind: "Set", parts: Array(v).typ().parts} }

func (v Set) write(w *writer) {
	w.count(0) // to remove
	Array(v).write(w)
}

// A Map pairs the items of two arrays.
type Map struct{ Keys, Values Array }

func (v Map) typ() propertyType {
	return propertyType{kind: "Map", parts: []propertyType{v.Keys.item().typ(), v.Values.item().typ()}}
}

func (v Map) write(w *writer) {
	w.count(0) // to remove
	w.count(len(v.Keys.Items))
	for i, key := range v.Keys.Items {
		key.write(w)
		v.Values.Items[i].write(w)
	}
}

// Fixed is a field that is a fixed-size array.
type Fixed []Value

func (v Fixed) typ() propertyType { return v[0].typ() }
func (v Fixed) write(w *writer)   { w.values(v) }

// Unsaved is a field, or a slot of a Fixed, that the struct has but the package
// does not store.
type Unsaved struct{ Value }

func slotsOf(v Value) []Value {
	if fixed, ok := v.(Fixed); ok {
		return fixed
	}
	return []Value{v}
}

func isUnsaved(v Value) bool {
	_, unsaved := v.(Unsaved)
	return unsaved
}

// inside returns the values that v holds, or that stand for their types.
func inside(v Value) []Value {
	switch v := v.(type) {
	case Array:
		if len(v.Items) == 0 {
			return []Value{v.Of}
		}
		return slices.Clip(v.Items)
	case Set:
		return inside(Array(v))
	case Map:
		return append(inside(v.Keys), inside(v.Values)...)
	case Fixed:
		return v
	case Unsaved:
		return []Value{v.Value}
	case Instanced:
		if v.Type != "" {
			return []Value{Struct(v)}
		}
	}
	return nil
}
