package property

import (
	"fmt"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// blueprintLayout reads the fields of a Blueprint struct or class from its package.
func (d *decoder) blueprintLayout(t schema.Type) (*schema.Layout, error) {
	e, err := d.lookUpByName(t.Package, t.Name, func(d *decoder, e *Export) {
		e.layout = &schema.Layout{Name: t.Name}
		d.structDefinition(e.layout)
	})
	if err != nil {
		return nil, fmt.Errorf("they lack the Blueprint type %s, and %s does not give it: %v", t.Name, t.Package, err) //nolint:errorlint // the cause is not this export's
	}
	return e.layout, nil
}

// minFieldSize is less than any stored field.
const minFieldSize = 40

func (d *decoder) structDefinition(layout *schema.Layout) {
	parent := d.index()
	if layout.Parent = parent.asType; parent.node.Kind == value.Unresolved {
		d.Fail(ErrUnresolvedType)
	}
	d.each(4, func(d *decoder) { d.index() })
	if !d.has(fieldsInStruct) {
		d.Fail(errUnknownType)
	}
	d.each(minFieldSize, func(d *decoder) {
		f := d.fieldDefinition()
		f.Slot = layout.Slots
		layout.Slots += f.Count
		layout.Fields = append(layout.Fields, f)
	})
	// Structs and classes have no bytecode; this is a check on all the above.
	if d.U64() != 0 {
		d.Fail(errBadValue)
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

// readBlueprintEnum fills in an enum from its package, if that can be read.
func (d *decoder) readBlueprintEnum(packageName, name string, into *enum) {
	var members schema.Members
	e, err := d.lookUpByName(packageName, name, func(d *decoder, _ *Export) {
		members = schema.Members{}
		d.each(16, func(d *decoder) {
			member := d.FName()
			members[d.I64()] = member
			d.spend(nodeCost + len(member))
		})
	})
	if err != nil {
		d.doWithout(packageName, "its members have no labels", err)
		return
	}
	into.members, into.labels = members, map[string]string{}
	if labels := e.Properties.Field("DisplayNameMap"); labels != nil && labels[0].Kind == value.Map {
		for member, label := range labels.Pairs() {
			if label[0].Kind == value.Text && label[0].Bits != value.TextEmpty {
				into.labels[member[0].Text] = label[value.TextShown].Text
			}
		}
	}
}
