package property

import (
	"errors"
	"fmt"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// The classes of the types that the editor makes.
const (
	blueprintStruct = "UserDefinedStruct"
	blueprintEnum   = "UserDefinedEnum"
)

// addDefinition adds what people look for in a Blueprint struct or enum. It is part
// of the native data, so an export lacks nothing if it does not decode.
func (r *Reader) addDefinition(export int, e *Export) {
	size := r.pkg.Exports[export].Size
	switch r.reference(r.pkg.Exports[export].Class).asType.Name {
	case blueprintStruct:
		if whole, err := r.read(export, size, (*decoder).structDefaults); err == nil {
			e.Defaults = whole.Defaults
		}
	case blueprintEnum:
		if whole, err := r.read(export, size, (*decoder).enumMembers); err == nil {
			e.Members = whole.Members
		}
	}
}

func (d *decoder) structDefaults(e *Export) {
	d.structDefinition(e)
	d.Skip(4) // struct flags
	d.list(&d.reference(int32(d.export + 1)).asType)
	e.Defaults = d.take()
	d.mustEnd()
}

// blueprintLayout reads the fields of a Blueprint struct or class from its package.
func (d *decoder) blueprintLayout(t schema.Type) (*schema.Layout, error) {
	e, err := d.lookUpByName(t.Package, t.Name, (*decoder).structDefinition)
	switch {
	case err == nil:
		return e.layout, nil
	case errors.Is(err, ErrNoMappings):
		return nil, missingType(t.Name)
	case asset.IsReadError(err): // callers may carry on without the type, so it is reported too
		d.doWithout(t.Package, "its type is unknown", err)
		return nil, err
	case errors.Is(err, asset.ErrAbsent):
		return nil, fmt.Errorf("%w (the package %s is absent)", ErrUnresolvedType, t.Package)
	}
	// The cause is not this export's, so it is not wrapped.
	return nil, fmt.Errorf("%s does not give the type %s: %.300s", t.Package, t.Name, err.Error())
}

// minFieldSize is less than any stored field.
const minFieldSize = 40

func (d *decoder) structDefinition(e *Export) {
	if !d.has(fieldsUnlinked) {
		d.index() // the next field
	}
	layout, parent := &schema.Layout{Name: d.pkg.Exports[d.export].Name}, d.index()
	e.layout = layout
	if layout.Parent = parent.asType; parent.node.Kind == value.Unresolved {
		d.Fail(ErrUnresolvedType)
	}
	d.skipChildren()
	if d.has(fieldsInStruct) {
		d.each(minFieldSize, func(d *decoder) {
			f := d.fieldDefinition()
			f.Slot = layout.Slots
			layout.Slots += f.Count
			layout.Fields = append(layout.Fields, f)
		})
	} else if d.unversioned {
		d.Fail(errUnknownType)
	}
	// Structs and classes have no bytecode; this is a check on all the above.
	if d.U64() != 0 {
		d.Fail(errBadValue)
	}
}

// skipChildren passes over the functions, and before 4.25 the fields. Before 4.18 only
// the first is stored.
func (d *decoder) skipChildren() {
	skip := func(d *decoder) {
		child := int32(d.index().node.Bits)
		if child > 0 && isTypeName(d.reference(d.pkg.Exports[child-1].Class).asType.Name) && d.has(fieldsInStruct) {
			d.Fail(errBadValue)
		}
	}
	if d.has(fieldsUnlinked) {
		d.each(4, skip)
	} else {
		skip(d)
	}
}

func (d *decoder) fieldDefinition() schema.Field {
	t := &schema.Type{Kind: schema.KindOf(d.FName())}
	f := schema.Field{Name: d.FName(), Type: t}
	if !d.has(fieldsWithoutFlags) {
		d.Skip(4)
	}
	if !d.pkg.Cooked() && d.Bool32() {
		d.each(12, func(d *decoder) { _, _ = d.FName(), d.FString() }) // metadata
	}
	if f.Count = int(d.I32()); f.Count < 1 || f.Count > MaxArraySlots {
		d.Fail(errBadValue)
	}
	d.Skip(4 + 8 + 2) // element size, property flags, replication index
	d.FName()         // replication callback
	d.Skip(1)         // replication condition
	if d.spend(nodeCost * f.Count); d.descend() {
		d.typeDefinition(t)
	}
	d.depth--
	return f
}

// typeDefinition reads the part of a field that depends on its type.
func (d *decoder) typeDefinition(t *schema.Type) {
	switch t.Kind {
	case schema.Bool:
		d.Skip(6)
	case schema.Byte, schema.Struct, schema.Enum:
		target := d.index()
		if t.Name, t.Package = target.asType.Name, target.asType.Package; target.node.Kind == value.Unresolved && t.Kind != schema.Struct {
			t.Name = target.node.Text // an enum still, though its members are unknown
		}
		if t.Kind == schema.Enum {
			t.Item = d.fieldDefinition().Type
		}
	case schema.Class, schema.SoftClass:
		d.index()
		d.index()
	case schema.Object, schema.SoftObject, schema.WeakObject, schema.LazyObject, schema.Interface,
		schema.Delegate, schema.MulticastDelegate, schema.MulticastInlineDelegate:
		d.index()
	case schema.Map:
		t.Key = d.fieldDefinition().Type
		t.Item = d.fieldDefinition().Type
	case schema.Array, schema.Set, schema.Optional:
		t.Item = d.fieldDefinition().Type
	case schema.FieldPath:
		d.FName()
	case schema.Unknown:
		d.Fail(errUnknownType)
	}
}

func (d *decoder) enumMembers(e *Export) {
	if !d.has(fieldsUnlinked) {
		d.index() // the next field
	}
	form := u8
	if d.has(wideEnumValues) {
		form = i64
	}
	mapOf((*decoder).nameValue, form.read)(d)
	e.Members = d.take()
	const longestTail = 2 // the enum's form, and from 5.8 its width
	if d.Len() > longestTail {
		d.mustEnd()
	}
}

// readBlueprintEnum fills in an enum from its package, if that can be read.
func (d *decoder) readBlueprintEnum(packageName, name string, into *enum) {
	e, err := d.lookUpByName(packageName, name, (*decoder).enumMembers)
	if err != nil {
		d.doWithout(packageName, "its members have no labels", err)
		return
	}
	into.members, into.labels = schema.Members{}, map[string]string{}
	label := func(member string, text value.Value) {
		if text[0].Kind == value.Text && text[0].Bits != value.TextEmpty {
			into.labels[member] = text[value.TextShown].Text
		}
	}
	var inOrder value.Value // as releases before 4.15 have the labels
	if labels := e.Properties.Field("DisplayNames"); labels != nil && labels[0].Kind == value.Array {
		inOrder = labels[1:]
	}
	for member, number := range e.Members.Pairs() {
		if into.members[int64(number[0].Bits)] = member[0].Text; len(inOrder) > 0 {
			var text value.Value
			text, inOrder = inOrder.Cut()
			_, bare, _ := strings.Cut(member[0].Text, "::")
			label(bare, text)
		}
	}
	if labels := e.Properties.Field("DisplayNameMap"); labels != nil && labels[0].Kind == value.Map {
		for member, text := range labels.Pairs() {
			label(member[0].Text, text)
		}
	}
}
