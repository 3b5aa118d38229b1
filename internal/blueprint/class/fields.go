package class

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
)

// An unknownType is a kind of property that a game has added.
type unknownType string

func (t unknownType) Error() string { return "it has a field of the unknown type " + string(t) }

// members reads the children and fields of a class or function, and returns the fields.
func (r *reader) members(in *asset.Cursor) []Field {
	var fields []Field
	for _, child := range r.children(in) {
		if child <= 0 {
			in.Fail(errLayout)
		} else if r.isProperty(child) {
			fields = append(fields, r.exportedField(in, child, 0))
		}
	}
	if !r.FieldPaths {
		return fields
	}
	const leastSize, usualMost = 8 + 8 + 4 + 4 + 8 + 2 + 8 + 1, 512
	count := in.Count(leastSize)
	fields = slices.Grow(fields, min(count, usualMost))
	for i := 0; i < count && in.Err() == nil; i++ {
		fields = append(fields, r.storedField(in, 0))
	}
	return fields
}

func (r *reader) children(in *asset.Cursor) []int32 {
	var children []int32
	if !r.siblings {
		for count := in.Count(4); len(children) < count && r.spend(in); {
			children = append(children, r.index(in))
		}
		return children
	}
	for child := r.index(in); child != 0 && r.spend(in); {
		if child < 0 || len(children) == len(r.pkg.Exports) {
			in.Fail(errLayout)
			break
		}
		children = append(children, child)
		export := r.open(int(child - 1))
		child = r.fieldStart(&export)
		if export.Err() != nil {
			in.Fail(export.Err())
		}
	}
	return children
}

func (r *reader) isProperty(index int32) bool {
	return index > 0 && strings.HasSuffix(r.nameOf(r.pkg.Exports[index-1].Class), "Property")
}

// storedField reads a field that lies inside its class or function.
func (r *reader) storedField(in *asset.Cursor, depth int) Field {
	kind := in.FName()
	f := Field{Name: in.FName()}
	if r.fieldFlags {
		in.Skip(4)
	}
	if !r.pkg.Cooked() && in.Bool32() {
		for range in.Count(8 + 4) { // the editor's notes
			in.FName()
			in.FString()
		}
	}
	f.Count = int(in.I32())
	in.Skip(4) // the size of one element
	f.Flags = in.U64()
	in.Skip(2) // the replication index
	f.Callback = callback(in)
	in.Skip(1) // the replication condition
	f.Type = r.fieldType(in, kind, depth, func() *Type { return r.storedField(in, depth+1).Type })
	switch f.Type.Kind {
	case schema.Bool:
		in.Skip(6)
	case schema.FieldPath:
		in.FName()
	}
	return f
}

// exportedField reads a field that is an export. A failure is recorded in owner.
func (r *reader) exportedField(owner *asset.Cursor, index int32, depth int) Field {
	if !r.isProperty(index) || r.FieldPaths {
		owner.Fail(errLayout)
		return Field{Type: &Type{}}
	}
	header := &r.pkg.Exports[index-1]
	kind := r.nameOf(header.Class)
	in := r.open(int(index - 1))
	r.fieldStart(&in)
	f := Field{Name: header.Name, Count: int(in.I32()), Flags: in.U64(), Callback: callback(&in)}
	// Later releases have a byte for the replication condition. What follows it
	// is always of an even length.
	in.Skip(in.Len() % 2)
	f.Type = r.fieldType(&in, kind, depth, func() *Type { return r.exportedField(&in, r.index(&in), depth+1).Type })
	if in.Err() != nil {
		owner.Fail(in.Err())
	}
	return f
}

func callback(in *asset.Cursor) string {
	name := in.FName()
	if name == "None" {
		return ""
	}
	return name
}

// fieldType reads the part of a field that depends on its kind. inner reads a
// field that is part of the type.
func (r *reader) fieldType(in *asset.Cursor, kind string, depth int, inner func() *Type) *Type {
	t := &Type{Kind: schema.KindOf(kind)}
	if depth == maxTypeDepth {
		in.Fail(errLayout)
	}
	if !r.spend(in) {
		return t
	}
	switch t.Kind {
	case schema.Byte, schema.Struct, schema.Object, schema.WeakObject, schema.LazyObject, schema.SoftObject,
		schema.AssetObject, schema.Interface, schema.Delegate, schema.MulticastDelegate, schema.MulticastInlineDelegate:
		t.Target = r.index(in)
	case schema.Class, schema.SoftClass:
		r.index(in) // the class of the class
		t.Target = r.index(in)
	case schema.Enum:
		t.Target = r.index(in)
		t.Item = inner()
	case schema.Array, schema.Set, schema.Optional:
		t.Item = inner()
	case schema.Map:
		t.Key = inner()
		t.Item = inner()
	case schema.Unknown:
		if strings.HasSuffix(kind, "Property") {
			in.Fail(unknownType(kind))
		}
		in.Fail(errLayout)
	}
	return t
}
