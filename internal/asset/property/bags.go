package property

import (
	"bytes"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// This file has the engine's structs that hold values of types named in the data.

func registerBags() {
	register((*decoder).instancedStruct, "InstancedStruct")
	register((*decoder).instancedStructs, "InstancedStructContainer", "InstancedStructArray")
	register((*decoder).propertyBag, "InstancedPropertyBag", "RigVMPropertyBag")
}

// editorMark starts an old InstancedStruct that the editor has saved.
var editorMark = []byte{0xAB, 0xAB, 0xAB, 0xAB}

func (d *decoder) instancedStruct() {
	if !d.has(bareInstancedStruct) {
		if bytes.HasPrefix(d.Rest(), editorMark) {
			d.Skip(len(editorMark))
		}
		if d.U8() != 0 { // the version
			d.Fail(errBadValue)
		}
	}
	d.instance(d.index())
}

// instance reads a size, and then a struct of that size.
func (d *decoder) instance(target *reference) {
	after := d.narrow(d.Count(1))
	if target.node.Kind == value.Null && d.Len() == 0 || !d.ok() {
		d.open(value.Null)
	} else {
		d.carried(target, func(t *schema.Type) {
			start := d.mark()
			if d.sized(t, d.composite); !d.keep(&start) {
				d.giveUp(schema.Struct.String(), t)
			}
		})
	}
	d.Cursor = after
}

// instancedStructs reads the types of all the items, and then their values.
func (d *decoder) instancedStructs() {
	if d.U8() != 0 { // the version
		d.Fail(ErrOwnFormat)
	}
	var targets []*reference
	d.each(8, func(d *decoder) {
		d.spend(nodeCost)
		targets = append(targets, d.index())
	})
	at := d.open(value.Array)
	for i := 0; i < len(targets) && d.ok(); i++ {
		d.instance(targets[i])
	}
	d.close(at)
}

// propertyBag reads the fields that a designer has added to an object. Tags name
// them again, so their descriptions are passed over. With no tags a bag that has
// fields stays undecoded, but what follows it does not.
func (d *decoder) propertyBag() {
	start := d.mark()
	if !d.Bool32() {
		d.open(value.Null)
		return
	}
	described := false
	d.each(4+guidSize+8, func(d *decoder) {
		described = true
		d.skipBagField()
	})
	size := d.Count(1)
	if d.unversioned && described && d.ok() {
		size += d.Pos() - start.cursor.Pos()
		d.rewind(&start)
		after := d.narrow(size)
		d.giveUp(schema.Struct.String(), structNamed("InstancedPropertyBag"))
		d.Cursor = after
		return
	}
	after := d.narrow(size)
	if d.composite(&anyList); d.Err() != nil || d.Len() > 0 {
		after.Fail(ErrOwnFormat)
	}
	d.Cursor = after
}

func (d *decoder) skipBagField() {
	d.spend(nodeCost)
	d.Skip(4 + guidSize) // the struct, enum or class; its id
	d.FName()
	d.Skip(1) // its type
	if containers := int(d.U8()); d.has(nestedBagContainers) {
		d.Skip(containers)
	}
	if d.Bool32() { // metadata, which cooking strips
		d.Fail(ErrOwnFormat)
	}
	if d.has(bagKeyTypes) {
		d.Skip(8 + 1 + 4) // flags; the type of a map's keys
	}
}
