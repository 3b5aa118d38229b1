package blueprint

import (
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/blueprint/class"
)

// The flags of fields and functions that decide how something is printed.
const (
	flagParameter    = 0x80
	flagOutput       = 0x100
	flagResult       = 0x400
	flagReference    = 0x8000000
	flagConst        = 0x2
	functionDelegate = 0x100000
	functionPure     = 0x10000000
)

// A modifier is a word that is printed for a flag.
type modifier struct {
	flag uint64
	word string
}

var (
	classModifiers    = []modifier{{0x1, "abstract"}, {0x10000, "const"}}
	variableModifiers = []modifier{
		{0x10, "readonly"}, {0x20, "replicated"}, {0x2000, "transient"}, {0x4000, "config"},
		{0x1000000, "savegame"}, {0x1000000000000, "spawn"},
	}
	functionModifiers = []modifier{
		{0x20000, "public"}, {0x80000, "protected"}, {0x40000, "private"}, {0x2000, "static"},
		{functionPure, "pure"}, {0x40000000, "const"}, {0x200, "exec"}, {0x4, "authority"}, {0x8, "cosmetic"},
		{0x200000, "server"}, {0x1000000, "client"}, {0x4000, "multicast"}, {0x80, "reliable"},
	}
)

func (p *printer) modifiers(flags uint64, known []modifier) {
	for _, m := range known {
		if flags&m.flag != 0 {
			p.write(m.word + " ")
		}
	}
}

func (p *printer) setOwner(c *class.Class) {
	p.owner = c
	p.functions = map[string]*class.Function{}
	p.overriders = map[int32]*class.Function{}
	for _, f := range c.Functions {
		p.functions[f.Name] = f
		if f.Overrides != 0 {
			p.overriders[f.Overrides] = f
		}
	}
}

func (p *printer) class(c *class.Class) {
	const classInterface = 0x4000
	p.setOwner(c)
	if len(p.out) > 0 {
		p.write("\n")
	}
	p.modifiers(uint64(c.Flags), classModifiers)
	if c.Flags&classInterface != 0 {
		p.write("interface ")
	} else {
		p.write("class ")
	}
	p.write(identifier(c.Name) + " extends ")
	p.path(c.Parent)
	p.write("\n")
	for _, implemented := range c.Interfaces {
		p.write("  implements ")
		p.path(implemented)
		p.write("\n")
	}
	p.indent++
	if c.Err != nil {
		p.notDecoded("the class "+strconv.Quote(c.Name), c.Err)
	} else {
		p.variables()
	}
	p.indent--
	p.code()
}

func (p *printer) variables() {
	defaults := p.readDefaults()
	for i := range p.owner.Variables {
		v := &p.owner.Variables[i]
		if v.Name == "UberGraphFrame" { // where the event graph's locals lie
			continue
		}
		p.startLine()
		p.modifiers(v.Flags, variableModifiers)
		p.write("var ")
		p.declaration(v)
		p.defaultOf(v, defaults)
		if v.Callback != "" {
			p.write(" notifies " + identifier(v.Callback))
		}
		p.write("\n")
	}
}

func (p *printer) declaration(f *class.Field) {
	p.write(identifier(f.Name) + ": ")
	p.fieldType(f.Type)
	if f.Count > 1 {
		p.write("[" + strconv.Itoa(f.Count) + "]")
	}
}

func (p *printer) signature(f *class.Function, keyword string) {
	p.modifiers(uint64(f.Flags), functionModifiers)
	if f.Overrides != 0 {
		p.write("override ")
	}
	p.write(keyword + " " + identifier(f.Name) + "(")
	if !f.HasSignature {
		p.write("?")
	}
	var result *class.Field
	separator := ""
	for i := range f.Fields {
		field := &f.Fields[i]
		if field.Flags&flagParameter == 0 {
			continue
		}
		if field.Flags&flagResult != 0 && result == nil {
			result = field
			continue
		}
		p.write(separator)
		separator = ", "
		p.modifiers(field.Flags, []modifier{{flagConst, "const"}, {flagReference, "ref"}})
		if field.Flags&(flagOutput|flagReference) == flagOutput {
			p.write("out ")
		}
		p.declaration(field)
	}
	p.write(")")
	if result != nil {
		p.write(": ")
		p.fieldType(result.Type)
	}
}

// typeNames are those that differ from the kind's own name in lower case.
var typeNames = map[schema.Kind]string{
	schema.Str: "string", schema.WeakObject: "weak", schema.LazyObject: "lazy", schema.SoftObject: "soft",
	schema.AssetObject: "soft", schema.SoftClass: "softClass", schema.FieldPath: "fieldPath",
	schema.MulticastDelegate: "dispatcher", schema.MulticastInlineDelegate: "dispatcher",
}

func (p *printer) fieldType(t *class.Type) {
	word := typeNames[t.Kind]
	if word == "" {
		word = strings.ToLower(strings.TrimSuffix(t.Kind.String(), "Property"))
	}
	isNamed := t.Kind == schema.Object || t.Kind == schema.Struct || t.Kind == schema.Enum || t.Kind == schema.Byte
	switch {
	case t.Target != 0 && isNamed:
		p.name(t.Target)
	case t.Target != 0:
		p.write(word + "<")
		p.name(t.Target)
		p.write(">")
	case t.Item != nil:
		p.write(word + "<")
		if t.Key != nil {
			p.fieldType(t.Key)
			p.write(", ")
		}
		p.fieldType(t.Item)
		p.write(">")
	default:
		p.write(word)
	}
}
