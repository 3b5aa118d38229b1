package property

import (
	"errors"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A native reads a struct that has a layout of its own.
type native func(*decoder)

// native returns the reader of a struct, or nil if it is a property list.
func (d *decoder) native(t *schema.Type) native {
	if schema.IsContent(t.Package) { // a Blueprint may give its struct any name
		return nil
	}
	read, known := d.natives[t.Name]
	if !known {
		read = d.findNative(t.Name)
		d.natives[t.Name] = read
	}
	return read
}

func (s *session) findNative(name string) native {
	read := natives[strings.ToLower(name)]
	for _, g := range s.games {
		if read == nil && g.native != nil {
			read = g.native(name)
		}
	}
	return read
}

func (d *decoder) structure(t *schema.Type) {
	read := d.native(t)
	if read == nil {
		d.list(t)
		return
	}
	read(d)
	if err := d.Err(); err != nil && errors.Is(err, ErrOwnFormat) {
		d.blameSerialiser(t.Name)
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

// carriedByName is carried for a type that is stored as text, which may be empty.
func (d *decoder) carriedByName(shown string, t schema.Type) {
	if shown == "" {
		d.open(value.Null)
		return
	}
	d.carried(&reference{node: value.Node{Kind: value.String, Text: shown}, asType: t}, d.composite)
}
