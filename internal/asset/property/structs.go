package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A native reads a struct that has a layout of its own.
type native func(*decoder)

// native returns the reader of a struct, or nil if it is a property list.
func (d *decoder) native(name string) native {
	read, known := d.natives[name]
	if !known {
		if read = natives[strings.ToLower(name)]; read == nil && !d.unversioned {
			read = mk1Struct(name)
		}
		d.natives[name] = read
	}
	return read
}

func (d *decoder) structure(t *schema.Type) {
	if read := d.native(t.Name); read != nil {
		read(d)
	} else {
		d.list(t)
	}
}

func (d *decoder) list(t *schema.Type) {
	at := d.open(value.Struct)
	d.fields(t)
	d.close(at)
}

// fields reads a property list into the open struct.
func (d *decoder) fields(t *schema.Type) {
	if d.unversioned {
		d.unversionedFields(t)
	} else {
		d.taggedFields(t)
	}
}

// carried adds a struct of a type named in the data, with that type as its first
// field.
func (d *decoder) carried(target *reference, read func(*schema.Type)) {
	at := d.open(value.Carrier)
	d.label(d.put(target.node), "$type")
	read(&target.asType)
	inner := at + 2
	if kind := d.tape[inner].Kind; kind == value.Struct || kind == value.Vector {
		d.spend(len(d.tape) - inner)
		d.tape = append(d.tape[:inner], d.tape[inner+1:]...)
	} else {
		d.label(inner, value.CarriedKey)
	}
	d.close(at)
}

func (d *decoder) instancedStruct() {
	if !d.has(bareInstancedStruct) && d.U8() != 0 {
		d.Fail(errBadValue)
	}
	target := d.index()
	after := d.narrow(d.Count(1))
	if target.node.Kind == value.Null && d.Len() == 0 || !d.ok() {
		d.open(value.Null)
	} else {
		d.carried(target, func(t *schema.Type) {
			start := d.mark()
			if d.sizedStruct(t); !d.keep(&start) {
				d.giveUp(schema.Struct.String())
			}
		})
	}
	d.Cursor = after
}
