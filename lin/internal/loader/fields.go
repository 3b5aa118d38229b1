package loader

const (
	propertyReplicated = 0x20
	propertyCommented  = 0x02000000
	functionReplicated = 0x40
)

func (l *loader) textBuffer(*object) {
	l.skip(8) // caret, scroll
	l.str()
}

func (l *loader) field(o *object) {
	o.super = l.ref()
	o.next = l.ref()
}

func (l *loader) constant(o *object) {
	l.field(o)
	l.str()
}

func (l *loader) enum(o *object) {
	l.field(o)
	l.names()
}

func (l *loader) property(o *object) {
	l.field(o)
	if l.linker.dialect.shortDimension {
		l.skip(2)
	} else {
		l.skip(4)
	}
	flags := l.u32()
	l.skipName() // category
	if flags&propertyReplicated != 0 {
		l.skip(2)
	}
	if flags&propertyCommented != 0 {
		l.str()
	}
}

// typedProperty is a property with an enum, a class, a struct or an item.
func (l *loader) typedProperty(o *object) {
	l.property(o)
	o.inner = l.ref()
}

func (l *loader) classProperty(o *object) {
	l.typedProperty(o)
	l.ref() // meta class
}

func (l *loader) structure(o *object) {
	l.field(o)
	l.ref() // script text
	o.child = l.ref()
	l.skipName() // friendly name
	if l.linker.dialect.structFlags {
		l.skip(4)
	}
	l.skip(8) // line, position
	l.bytecode(o, l.count32())
	l.link(o)
}

// link reads what the engine needs to lay a struct out in memory.
func (l *loader) link(o *object) {
	l.preload(o.super)
	for child := o.child; child != nil; child = child.next {
		l.spend(1)
		if l.preload(child); child.outer != o {
			return
		}
		property := child
		for ; property.is(kindArray); property = property.inner {
			l.spend(1)
			l.preload(property.inner)
		}
		if property.is(kindStructValue) {
			l.preload(property.inner)
		}
	}
}

func (l *loader) function(o *object) {
	l.structure(o)
	l.skip(2 + 1) // native number, precedence
	if l.u32()&functionReplicated != 0 {
		l.skip(2)
	}
}

func (l *loader) state(o *object) {
	l.structure(o)
	l.skip(8 + 8 + 2 + 4) // probe and ignore masks, label table, flags
}

func (l *loader) class(o *object) {
	l.state(o)
	l.skip(4 + 16)        // flags, GUID
	for range l.count() { // dependencies
		l.ref()
		l.skip(8)
	}
	l.names()    // packages
	l.ref()      // within
	l.skipName() // config
	if l.linker.dialect.hiddenCategories {
		l.names()
	}
	l.tags(o, &o.note().defaults)
}
