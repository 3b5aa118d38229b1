package blueprint

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
	"github.com/uefs/uefs/internal/blueprint/class"
)

// defaults are the values that a class gives to its own variables.
type defaults struct {
	// stored holds them by name; an array of fixed size has several.
	stored map[string][]value.Value
	// unknown holds the variables whose values, if they have any, do not decode.
	unknown map[string]bool
}

func (p *printer) readDefaults() defaults {
	d := defaults{stored: map[string][]value.Value{}, unknown: map[string]bool{}}
	values, complete, err := p.defaultValues()
	if asset.IsReadError(err) {
		p.err = cmp.Or(p.err, err)
	}
	for _, v := range values {
		d.stored[v[0].Name] = append(d.stored[v[0].Name], v)
	}
	for i := len(p.owner.Variables) - 1; !complete && i >= 0 && d.stored[p.owner.Variables[i].Name] == nil; i-- {
		d.unknown[p.owner.Variables[i].Name] = true
	}
	return d
}

func (p *printer) defaultValues() (values []value.Value, complete bool, err error) {
	if len(p.owner.Variables) == 0 {
		return nil, true, nil
	}
	export := int(p.owner.Defaults - 1)
	if p.pkg.Unversioned() {
		fields := make([]schema.Field, len(p.owner.Variables))
		slots := 0
		for i, v := range p.owner.Variables {
			fields[i] = schema.Field{Name: v.Name, Type: p.schemaType(v.Type), Slot: slots, Count: v.Count}
			slots += v.Count
			if v.Count < 1 || v.Count > property.MaxArraySlots || slots > property.MaxValues {
				return nil, false, nil
			}
		}
		return p.values.OwnDefaults(export, fields)
	}
	decoded, err := p.values.Export(export, asset.NoTable)
	if err != nil {
		return nil, false, err
	}
	for v := range decoded.Properties.Children() {
		values = append(values, v)
	}
	return values, decoded.Stopped == nil, nil
}

func (p *printer) schemaType(t *class.Type) *schema.Type {
	if t == nil {
		return nil
	}
	converted := &schema.Type{Kind: t.Kind, Key: p.schemaType(t.Key), Item: p.schemaType(t.Item)}
	target := p.object(t.Target)
	switch {
	case t.Kind != schema.Struct && t.Kind != schema.Enum && t.Kind != schema.Byte:
	case !target.Unresolved:
		converted.Name = target.Name
		converted.Package = target.Package()
	case t.Kind != schema.Struct:
		converted.Name = target.name // an enum still, though its members are unknown
	}
	return converted
}

func (p *printer) defaultOf(v *class.Field, d defaults) {
	values := d.stored[v.Name]
	switch {
	case d.unknown[v.Name]:
		p.write(" = ?")
	case len(values) == 0:
	case v.Count == 1:
		p.write(" = ")
		p.value(values[0])
	default:
		p.write(" = {")
		for i, item := range values {
			p.separate(i)
			p.write(strconv.Itoa(max(int(item[0].Slot)-1, 0)) + ": ")
			p.value(item)
		}
		p.write("}")
	}
}

// separate writes a comma before every item but the first.
func (p *printer) separate(item int) {
	if item > 0 {
		p.write(", ")
	}
}

// value writes a default in the notation of constants, on one line.
func (p *printer) value(v value.Value) {
	switch n := &v[0]; n.Kind {
	case value.Numbers:
		p.write("[")
		i := 0
		for number := range n.Unpack() {
			p.separate(i)
			p.write(leaf(&number))
			i++
		}
		p.write("]")
	case value.Array, value.Delegates:
		p.children("[", v, "]")
	case value.Map:
		p.write("map{")
		i := 0
		for key, item := range v.Pairs() {
			p.separate(i)
			p.value(key)
			p.write(": ")
			p.value(item)
			i++
		}
		p.write("}")
	case value.Enum:
		p.enumValue(v)
	case value.Text:
		p.textValue(v)
	case value.Undecoded:
		p.write("?")
	default:
		if n.Kind >= value.Array {
			p.children("{", v, "}")
		} else {
			p.write(leaf(n))
		}
	}
}

func (p *printer) children(opening string, v value.Value, closing string) {
	p.write(opening)
	i := 0
	for child := range v.Children() {
		p.separate(i)
		if child[0].Name != "" {
			p.write(member(child[0].Name) + ": ")
		}
		p.value(child)
		i++
	}
	p.write(closing)
}

// enumValue writes a member by its label in the editor, its name, or its number.
func (p *printer) enumValue(v value.Value) {
	shown := &v[len(v)-1]
	if shown.Kind == value.String {
		p.write("enum(" + quote(shown.Text, '"') + ")")
		return
	}
	p.write(leaf(shown))
}

func (p *printer) textValue(v value.Value) {
	if v[0].Bits == value.TextEmpty {
		p.write(`text("")`)
		return
	}
	p.write("text(" + quote(v[value.TextSource].Text, '"'))
	if v[0].Bits != value.TextInvariant {
		p.write(", " + quote(v[value.TextNamespace].Text, '"') + ", " + quote(v[value.TextKey].Text, '"'))
	}
	p.write(")")
}

func leaf(n *value.Node) string {
	switch n.Kind {
	case value.Null:
		return "null"
	case value.Bool:
		return strconv.FormatBool(n.Bits != 0)
	case value.Int, value.DateTime, value.Timespan:
		return strconv.FormatInt(int64(n.Bits), 10)
	case value.Uint:
		return strconv.FormatUint(n.Bits, 10)
	case value.Float32, value.Float64:
		return formatReal(n.Float(), n.FloatSize())
	case value.Color:
		return fmt.Sprintf("{R: %d, G: %d, B: %d, A: %d}", uint8(n.Bits>>16), uint8(n.Bits>>8), uint8(n.Bits), uint8(n.Bits>>24))
	case value.Object:
		return quote(n.Text, '\'')
	case value.SoftPath:
		return "soft(" + quote(n.Text, '"') + ")"
	case value.Unresolved:
		return escape(n.Text, 0)
	}
	return quote(n.Text, '"')
}
