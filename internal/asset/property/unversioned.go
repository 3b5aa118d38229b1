package property

import (
	"fmt"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A fragment of an unversioned list's header skips some slots and stores the next.
type fragment uint16

func (f fragment) skipped() int   { return int(f & 0x7F) }
func (f fragment) hasZeros() bool { return f&0x80 != 0 }
func (f fragment) isLast() bool   { return f&0x100 != 0 }
func (f fragment) stored() int    { return int(f >> 9) }

// zeros stand in for the bytes of a zero value. No native struct is longer.
var zeros [256]byte

// header reads the fragments and the mask of values that are zero. The caller
// takes the fragments off d.fragments when it is done.
func (d *decoder) header() (fragments []fragment, zeroMask []byte) {
	start, maskBits := len(d.fragments), 0
	for last := false; !last && d.ok(); {
		f := fragment(d.U16())
		d.fragments, last = append(d.fragments, f), f.isLast()
		if d.spend(1); f.hasZeros() {
			maskBits += f.stored()
		}
	}
	maskSize := (maskBits + 7) / 8
	if maskSize > 2 {
		maskSize = (maskBits + 31) / 32 * 4
	}
	return d.fragments[start:], d.Bytes(maskSize)
}

// unversionedFields reads the fields of an unversioned list.
func (d *decoder) unversionedFields(owner *schema.Type) {
	if d.zero {
		for _, s := range d.layoutOf(owner).slots {
			if s.field != nil && d.ok() {
				d.slotValue(owner, s, true)
			}
		}
		return
	}
	wasOK := d.ok()
	fragments, zeroMask := d.header()
	var slots []slot
	next, bit := 0, 0
	for _, f := range fragments {
		next += f.skipped()
		for end := next + f.stored(); next < end && d.ok(); next++ {
			if slots == nil {
				slots = d.layoutOf(owner).slots // only now, since an empty list needs no mappings
			}
			if next >= len(slots) || slots[next].field == nil {
				d.Fail(fmt.Errorf("%s has no field number %d", owner.Name, next))
				break
			}
			d.slotValue(owner, slots[next], f.hasZeros() && zeroMask[bit/8]>>(bit%8)&1 != 0)
			if f.hasZeros() {
				bit++
			}
		}
	}
	if wasOK && d.Err() != nil && d.findSlots(owner).hasSerialiser {
		d.usedTypes = true
		d.blameSerialiser(owner.Name)
	}
	if d.inRows && next < len(slots) && d.ok() {
		d.doubtTail(owner, slots[next-1], slots[next:])
	}
	d.fragments = d.fragments[:len(d.fragments)-len(fragments)]
}

func (d *decoder) slotValue(owner *schema.Type, s slot, isZero bool) {
	at := len(d.tape)
	d.slotField = s.field
	if isZero {
		cursor, zero := d.Cursor, d.zero
		d.Cursor, d.zero = asset.NewCursor(zeros[:], nil), true
		d.unversionedValue(s.field.Type)
		if err := d.Err(); err != nil {
			cursor.Fail(err)
		}
		d.Cursor, d.zero = cursor, zero
	} else {
		d.unversionedValue(s.field.Type)
	}
	d.label(at, s.field.Name)
	if d.Err() != nil && d.failedAt.field == "" {
		d.failedAt.owner, d.failedAt.field = owner.Name, s.field.Name
	} else if kind := d.tape[at].Kind; kind == value.Float32 || kind == value.Float64 {
		d.doubtFloat(owner, &d.tape[at])
	}
	if s.field.Count > 1 {
		d.tape[at].Slot = uint16(s.index + 1)
		d.spend(s.index)
	}
}

func enumForm(t *schema.Type) number {
	if underlying := numberOf(t.Item); underlying.width > 0 {
		return underlying
	}
	return u8
}

// unversionedValue reads a field. Only an enum differs from an element.
func (d *decoder) unversionedValue(t *schema.Type) {
	if !isEnum(t) {
		d.element(t)
		return
	}
	form := enumForm(t)
	stored := value.Number(form.kind, d.Bytes(form.width))
	if member, known := d.enumOf(t.Package, t.Name).members[int64(stored.Bits)]; known {
		d.putEnum(t, member, true)
		return
	}
	at := d.open(value.Enum)
	d.stringField("class", t.Name)
	d.label(d.put(stored), "value")
	d.close(at)
}
