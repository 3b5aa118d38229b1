package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A tag describes the value that follows it.
type tag struct {
	name, typeName string
	t              *schema.Type
	size, index    int
	// set is the value of a bool.
	set bool
}

// The flags of a tag with a complete type.
const (
	tagHasIndex     = 0x01
	tagHasGUID      = 0x02
	tagHasExtension = 0x04
	tagIsTrue       = 0x10

	// hasOverrides is a bit of an export's control byte and of a tag's extension.
	hasOverrides = 0x02
	guidSize     = 16
)

// taggedFields reads the fields of a tagged list. Its owner may lack a name.
func (d *decoder) taggedFields(owner *schema.Type) {
	for types := len(d.types); d.ok(); d.types = d.types[:types] {
		g := tag{name: d.FName()}
		if isNone(g.name) {
			return
		}
		if d.has(tagCompleteTypes) {
			d.completeTag(&g)
		} else {
			d.oldTag(&g)
		}
		if g.t.Kind == schema.Unknown && !isTypeName(g.typeName) {
			d.Fail(errTypeName)
		}
		if g.index < 0 || g.index >= MaxArraySlots {
			d.Fail(errBadValue)
		}
		after := d.narrow(g.size)
		if !d.ok() {
			return
		}
		at := len(d.tape)
		d.taggedValue(&g, owner)
		d.label(at, g.name)
		if g.index > 0 {
			d.tape[at].Slot = uint16(g.index + 1)
			d.spend(g.index) // for the empty slots before it
		}
		d.Cursor = after
	}
}

// isTypeName holds for a game's own types too. Any other name shows that the bytes are no tag.
func isTypeName(name string) bool { return strings.HasSuffix(strings.ToLower(name), "property") }

func (d *decoder) newType(kind schema.Kind) *schema.Type {
	d.types = append(d.types, schema.Type{Kind: kind})
	return &d.types[len(d.types)-1]
}

func (d *decoder) namedType() *schema.Type { return d.newType(schema.KindOf(d.FName())) }

func (d *decoder) oldTag(g *tag) {
	g.typeName, g.size, g.index = d.FName(), int(d.I32()), int(d.I32())
	g.t = d.newType(schema.KindOf(g.typeName))
	switch kind := g.t.Kind; kind {
	case schema.Struct:
		if g.t.Name = d.FName(); d.has(tagStructGUID) {
			d.Skip(guidSize)
		}
	case schema.Bool:
		g.set = d.U8() != 0
	case schema.Byte, schema.Enum:
		if name := d.FName(); !isNone(name) {
			g.t.Name = name
		}
	case schema.Array, schema.Optional:
		g.t.Item = d.namedType()
	case schema.Set, schema.Map:
		if !d.has(tagContainerTypes) {
			break
		}
		if kind == schema.Map {
			g.t.Key = d.namedType()
		}
		g.t.Item = d.namedType()
	}
	if d.has(tagPropertyGUID) && d.U8() != 0 {
		d.Skip(guidSize)
	}
}

func (d *decoder) completeTag(g *tag) {
	g.t, g.typeName = d.typeTree()
	g.size = int(d.I32())
	flags := d.U8()
	if g.set = flags&tagIsTrue != 0; flags&tagHasIndex != 0 {
		g.index = int(d.I32())
	}
	if flags&tagHasGUID != 0 {
		d.Skip(guidSize)
	}
	if flags&tagHasExtension != 0 && d.U8()&hasOverrides != 0 {
		d.Skip(1 + 4)
	}
}

const typeNodeSize = 12

// typeTree reads a complete type, and returns it with the name at its root.
func (d *decoder) typeTree() (*schema.Type, string) {
	name, children := d.FName(), d.Count(typeNodeSize)
	t := d.newType(schema.KindOf(name))
	if children == 0 {
		return t, name
	}
	if d.spend(nodeCost); d.descend() {
		switch t.Kind {
		case schema.Struct, schema.Enum, schema.Byte:
			t.Name = d.FName()
			if outers := d.Count(typeNodeSize); outers > 0 {
				t.Package = d.FName()
				children += outers - 1 + d.Count(typeNodeSize)
			}
			children--
		case schema.Map:
			t.Key, _ = d.typeTree()
			if children--; children > 0 {
				t.Item, _ = d.typeTree()
				children--
			}
		case schema.Array, schema.Set, schema.Optional:
			t.Item, _ = d.typeTree()
			children--
		}
	}
	d.depth--
	for ; children > 0 && d.ok(); children-- {
		d.spend(1)
		d.Skip(8)
		children += d.Count(typeNodeSize)
	}
	return t, name
}

// taggedValue reads all the bytes left as the value of a tag. It cannot fail: at
// worst the value is kept undecoded.
func (d *decoder) taggedValue(g *tag, owner *schema.Type) {
	start, t := d.mark(), g.t
	switch {
	case t.Kind == schema.Bool:
		d.putBool(g.set)
	case t.Kind == schema.Enum, t.Kind == schema.Byte && g.size == 8:
		d.putEnum(t, d.FName(), t.Kind == schema.Enum)
	case t.Kind == schema.Byte:
		u8.read(d)
	case t.Kind == schema.Struct:
		d.sized(t, d.composite)
	case !d.has(tagCompleteTypes) && isVagueContainer(t):
		d.vagueContainer(g, owner)
	default:
		d.element(t)
	}
	if !d.keep(&start) {
		d.giveUp(g.typeName, t)
	}
}

// sized reads all the bytes left as one struct or several. One with the name of a
// native struct may be a game's own, or may have chosen to save a list.
func (d *decoder) sized(t *schema.Type, read func(*schema.Type)) {
	start := d.mark()
	fits := func(t *schema.Type) bool {
		read(t)
		return d.keep(&start)
	}
	if fits(t) || !d.unversioned && d.native(t) != nil && fits(&anyList) {
		return
	}
	for _, g := range d.games {
		if g.fallback != nil && fits(g.fallback) {
			return
		}
	}
	d.Fail(errUnknownType)
	d.open(value.Null)
}

// anyList is a struct of unknown name, and so a tagged list.
var anyList = schema.Type{Kind: schema.Struct}
