package linear

import (
	"encoding/binary"
	"slices"
)

const (
	replicatedProperty = 0x20
	commentedProperty  = 0x02000000
	replicatedFunction = 0x40
)

// code writes a struct's bytecode.
type code func(*writer)

// field adds a child to a struct.
func (g *generator) field(owner *thing, class, name string, rest func(*writer)) *thing {
	t := owner.home.add(&thing{name: name, class: g.builtIn(g.core, class), outer: owner, flags: fieldFlags})
	owner.children = append(owner.children, t)
	t.write = func(w *writer) {
		w.tags(nil)
		w.ref(t.super)
		var next *thing
		if i := slices.Index(owner.children, t); i+1 < len(owner.children) {
			next = owner.children[i+1]
		}
		w.ref(next)
		rest(w)
	}
	return t
}

// property takes the objects that its class refers to: an enum, a class or a struct.
func (g *generator) property(owner *thing, kind, name string, types ...*thing) *thing {
	return g.flaggedProperty(owner, kind, name, 0, types...)
}

func (g *generator) flaggedProperty(owner *thing, kind, name string, flags int, types ...*thing) *thing {
	return g.field(owner, kind+"Property", name, func(w *writer) {
		w.u16(1)
		w.u32(flags)
		w.name("None")
		if flags&replicatedProperty != 0 {
			w.u16(0)
		}
		if flags&commentedProperty != 0 {
			w.str("a comment")
		}
		for _, t := range types {
			w.ref(t)
		}
	})
}

func (g *generator) array(owner *thing, name, kind string, types ...*thing) {
	inner := make([]*thing, 1)
	inner[0] = g.property(g.property(owner, "Array", name, inner...), kind, name, types...)
}

// structBody follows the part that all fields have.
func (w *writer) structBody(source *thing, body code) {
	w.ref(source)
	var first *thing
	if len(w.thing.children) > 0 {
		first = w.thing.children[0]
	}
	w.ref(first)
	w.name(w.thing.name)
	w.u32(1, 1, 0)
	start := len(w.buffer)
	if w.widened = 0; body != nil {
		body(w)
	}
	binary.LittleEndian.PutUint32(w.buffer[start-4:], uint32(len(w.buffer)-start+w.widened))
}

func (g *generator) structure(owner *thing, name string, floats ...string) *thing {
	t := g.field(owner, "Struct", name, func(w *writer) { w.structBody(nil, nil) })
	for _, member := range floats {
		g.property(t, "Float", member)
	}
	return t
}

func (g *generator) function(owner *thing, name string, flags int, body code) *thing {
	return g.field(owner, "Function", name, func(w *writer) {
		w.structBody(nil, body)
		w.u8(0, 0, 0)
		if w.u32(flags | 2); flags&replicatedFunction != 0 {
			w.u16(0)
		}
	})
}

func (w *writer) stateBody(source *thing, body code) {
	w.structBody(source, body)
	w.u32(0, 0, -1, -1)
	w.u16(0xFFFF)
	w.u32(0)
}

func (g *generator) state(owner *thing, name string, body code) *thing {
	return g.field(owner, "State", name, func(w *writer) { w.stateBody(nil, body) })
}

// class has its source text beside it, which the game never loads.
func (g *generator) class(home *draft, name string, super *thing) *thing {
	t := home.add(&thing{name: name, super: super, flags: classFlags})
	source := home.add(&thing{name: "ScriptText", class: g.builtIn(g.core, "TextBuffer"), outer: t, flags: editorFlags, write: func(w *writer) {
		w.tags(nil)
		w.u32(0, 0)
		w.str("class " + name + ";")
	}})
	t.write = func(w *writer) {
		w.ref(super)
		w.ref(nil)
		w.stateBody(source, nil)
		w.u32(0, 0, 0, 0, 0)
		w.ci(1)
		w.ref(t)
		w.u32(1, 0)
		w.ci(1)
		w.name(stemOf(home.path))
		w.ref(g.object)
		w.name("System")
		w.ci(1)
		w.name("Advanced")
		w.tags(g.defaults[t])
	}
	return t
}

// statements is code that begins with some tokens, and goes on with those of a vocabulary.
func (g *generator) statements(first, vocabulary []int) code {
	return func(w *writer) {
		w.links, w.tokens = g.operands, vocabulary
		for _, token := range first {
			w.expression(token)
		}
		w.u8(0x04, 0x0B) // return
	}
}

// loading is code that calls DynamicLoadObject. With a guard, it does so only if
// that variable has no default.
func (g *generator) loading(name string, class, guard *thing) code {
	return func(w *writer) {
		start := len(w.buffer)
		if guard != nil {
			w.u8(0x07, 0, 0, 0x77, 0x01)
			w.ref(guard)
			w.u8(0x2A, endOfArgs)
		}
		w.u8(0x1C)
		w.ref(g.dynamicLoad)
		w.u8(append([]byte("\x1F"+name), 0, 0x20)...)
		w.ref(class)
		if w.u8(endOfArgs); guard != nil {
			binary.LittleEndian.PutUint16(w.buffer[start+1:], uint16(len(w.buffer)-start+w.widened))
		}
		w.u8(0x04, 0x0B)
	}
}
