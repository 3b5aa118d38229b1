package usmap

import (
	"errors"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
)

// Limits on mappings. Types and members take several times their stored size.
const (
	maxTypeDepth  = 16
	maxItems      = 4 << 20
	maxMemberText = MaxSize
	maxTwins      = 4096
)

var (
	errName    = errors.New("a name index is out of range")
	errTooMany = errors.New("it passes the limits on nesting or counts")
)

// A collector holds the types of a dump in stored order.
type collector struct {
	enums   []enum
	layouts []*schema.Layout
	items   int
	// text is the size of the names that were made from others.
	text int
}

type enum struct {
	name    string
	members schema.Members
}

// count counts an item, and reports whether the limits still hold.
func (c *collector) count() bool {
	c.items++
	return c.items <= maxItems && c.text <= maxMemberText
}

// addMember keeps the first name of a value, as the engine does.
func (c *collector) addMember(e enum, name string, number int64) {
	if _, taken := e.members[number]; taken {
		return
	}
	if !strings.Contains(name, "::") {
		name = e.name + "::" + name
	}
	c.text += len(name)
	e.members[number] = name
}

func (c *collector) mappings() (*schema.Mappings, error) {
	m := schema.NewMappings()
	for _, e := range c.enums {
		m.AddEnum(e.name, e.members)
	}
	for _, layout := range c.layouts {
		m.AddLayout(layout)
	}
	for _, twins := range m.Layouts {
		if len(twins) > maxTwins {
			return nil, errTooMany
		}
	}
	return m, nil
}

// A parser reads the payload of a .usmap.
type parser struct {
	asset.Cursor
	collector
	version uint8
	names   []string
	// soft is the type of every field that the dump calls a soft pointer.
	soft *schema.Type
}

// more counts an item, and reports whether to go on.
func (p *parser) more() bool {
	if !p.count() {
		p.Fail(errTooMany)
	}
	return p.Err() == nil
}

// length reads a u8 that a version widened to a u16.
func (p *parser) length(widenedIn uint8) int {
	if p.version >= widenedIn {
		return int(p.U16())
	}
	return int(p.U8())
}

func (p *parser) name() string {
	i := int(p.I32())
	if i >= 0 && i < len(p.names) {
		return p.names[i]
	}
	if i != -1 {
		p.Fail(errName)
	}
	return ""
}

// typeName reads a name that will also be kept in lower case.
func (p *parser) typeName() string {
	name := p.name()
	p.text += len(name)
	return name
}

func parsePayload(payload []byte, version uint8) (*schema.Mappings, error) {
	p := parser{Cursor: asset.NewCursor(payload, nil), version: version, soft: &schema.Type{Kind: schema.SoftObject}}
	for n := p.Count(1); n > 0 && p.more(); n-- {
		p.names = append(p.names, string(p.Bytes(p.length(withLongNames))))
	}
	for n := p.Count(5); n > 0 && p.more(); n-- {
		p.enums = append(p.enums, p.enum())
	}
	for n := p.Count(12); n > 0 && p.more(); n-- {
		p.layouts = append(p.layouts, p.layout())
	}
	p.extensions()
	if p.Err() != nil {
		return nil, p.Err()
	}
	p.findWeakPointers()
	return p.mappings()
}

// byteRange is the number of members after which a count of one byte starts again.
const byteRange = 256

func (p *parser) enum() enum {
	e := enum{p.typeName(), schema.Members{}}
	count := p.length(withLargeEnums)
	if p.version < withLargeEnums {
		count += p.membersPast(count) / byteRange * byteRange
	}
	for i := 0; i < count && p.more(); i++ {
		number := int64(i)
		if p.version >= withEnumValues {
			number = p.I64()
		}
		p.addMember(e, p.name(), number)
	}
	return e
}

// membersPast counts the names that follow the stated members. Dumpers write all the
// members of a large enum after the low byte of their count. Nothing else is a long
// run of names: the next enum's own count puts its members out of step.
func (p *parser) membersPast(stated int) int {
	ahead := p.Cursor
	ahead.Skip(4 * stated)
	run := 0
	for previous := int32(-1); ; run++ {
		index := ahead.I32()
		if ahead.Err() != nil || index < 0 || int(index) >= len(p.names) || index == previous && index == 0 {
			return run
		}
		previous = index
	}
}

func (p *parser) layout() *schema.Layout {
	layout := &schema.Layout{Name: p.typeName(), Parent: schema.Type{Name: p.name()}, Slots: int(p.U16())}
	for n := p.U16(); n > 0 && p.more(); n-- {
		layout.Fields = append(layout.Fields, schema.Field{Slot: int(p.U16()), Count: int(p.U8()), Name: p.name(), Type: p.propertyType(0)})
	}
	return layout
}

// simpleTypes are shared by all the fields whose type takes no argument.
var simpleTypes = func() (types [schema.Unknown + 1]schema.Type) {
	for kind := range types {
		types[kind].Kind = schema.Kind(kind)
	}
	return types
}()

// verseKinds follow SoftClass: Verse's string, dynamic value and function.
var verseKinds = [...]schema.Kind{schema.Utf8Str, schema.Object, schema.Delegate}

func kindOf(stored uint8) schema.Kind {
	switch past := int(stored) - int(schema.SoftClass) - 1; {
	case past < 0:
		return schema.Kind(stored)
	case past < len(verseKinds):
		return verseKinds[past]
	}
	return schema.Unknown
}

func (p *parser) propertyType(depth int) *schema.Type {
	kind := kindOf(p.U8())
	if depth > maxTypeDepth {
		p.Fail(errTooMany)
	}
	if !p.more() {
		return nil
	}
	switch kind {
	case schema.Struct:
		return &schema.Type{Kind: kind, Name: p.name()}
	case schema.Enum:
		return &schema.Type{Kind: kind, Item: p.propertyType(depth + 1), Name: p.name()}
	case schema.Map:
		return &schema.Type{Kind: kind, Key: p.propertyType(depth + 1), Item: p.propertyType(depth + 1)}
	case schema.Array, schema.Set, schema.Optional:
		return &schema.Type{Kind: kind, Item: p.propertyType(depth + 1)}
	case schema.SoftObject:
		return p.soft
	}
	return &simpleTypes[kind]
}

// findWeakPointers looks at a field that is a weak pointer in every release. A dumper
// that calls it soft calls all of them so.
func (p *parser) findWeakPointers() {
	for _, layout := range p.layouts {
		if !strings.EqualFold(layout.Name, "Timeline") { // a dump has the case that the game met first
			continue
		}
		for i := range layout.Fields {
			if f := &layout.Fields[i]; strings.EqualFold(f.Name, "PropertySetObject") && f.Type == p.soft {
				f.Type = &simpleTypes[schema.WeakObject]
				p.soft.Kind = schema.SoftOrWeak
			}
		}
	}
}
