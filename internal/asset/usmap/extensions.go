package usmap

import (
	"bytes"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
)

// extensions reads those that may follow the types. Each starts with a version and
// the number of enums, and lists the types in stored order.
func (p *parser) extensions() {
	const start = "CEXT\x00"
	if !bytes.HasPrefix(p.Rest(), []byte(start)) {
		return
	}
	p.Skip(len(start))
	for n := p.Count(8); n > 0 && p.more(); n-- {
		id := string(p.Bytes(4))
		inside := p.Sub(p.Count(1))
		if inside.U8() != 0 || int(inside.U32()) != len(p.enums) || inside.Err() != nil {
			continue
		}
		after := p.Cursor
		p.Cursor = inside
		switch id {
		case "ENVP":
			p.enumValues()
			if p.Err() != nil {
				return // without them, members would be misnamed
			}
		case "PPTH":
			p.modulePaths()
		case "EATR":
			p.structFlags()
		}
		p.Cursor = after
	}
}

func (p *parser) enumValues() {
	for _, e := range p.enums {
		clear(e.members)
		for n := p.Count(12); n > 0 && p.more(); n-- {
			p.addMember(e, p.name(), p.I64())
		}
	}
}

// eachLayout reads one record for each struct and class, after a word for each enum.
func (p *parser) eachLayout(read func(*schema.Layout)) {
	p.Skip(4 * len(p.enums))
	if int(p.U32()) != len(p.layouts) {
		return
	}
	for i := 0; i < len(p.layouts) && p.Err() == nil; i++ {
		read(p.layouts[i])
	}
}

func (p *parser) modulePaths() {
	p.eachLayout(func(layout *schema.Layout) { layout.Package, _, _ = strings.Cut(p.name(), ".") })
}

func (p *parser) structFlags() {
	const ofStruct, serializeNative = 1, 0x800
	p.eachLayout(func(layout *schema.Layout) {
		isStruct := p.U8() == ofStruct
		flags := p.U32()
		p.Array(8) // the flags of its fields
		layout.HasSerialiser = isStruct && flags&serializeNative != 0
	})
}
