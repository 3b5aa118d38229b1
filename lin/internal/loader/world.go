package loader

func (l *loader) convexVolume(o *object) {
	l.primitive(o)
	for range l.count() { // faces
		l.skip(16)
		l.array(12)
	}
	l.array(16)
	l.skip(boxSize)
}

func (l *loader) polys(*object) {
	l.skip(4)
	for range l.count32() {
		vertices := l.count()
		l.skip(48) // base, normal, texture axes
		l.skipItems(vertices, 12)
		l.skip(4) // flags
		l.ref()   // actor
		l.ref()   // material
		l.skipName()
		l.compacts(2)
	}
}

func (l *loader) model(o *object) {
	l.primitive(o)
	l.arrays(12, 12)      // vectors, points
	for range l.count() { // nodes
		l.skip(25)
		l.compacts(7)
		l.skip(51)
	}
	for range l.count() { // surfaces
		l.ref() // material
		l.skip(4)
		l.compacts(6)
		l.ref() // actor
		l.skip(16)
	}
	for range l.count() { // vertices
		l.compacts(2)
	}
	l.skip(4)
	for range l.count32() { // zones
		l.ref()
		l.skip(20)
	}
	l.preload(l.ref()) // polygons
	l.lighting()
	l.arrays(boxSize, 4)  // bounds, hulls
	for range l.count() { // leaves
		l.compacts(3)
		l.skip(8)
	}
	l.refs() // lights
	l.skip(8)
	for range l.count() { // vertex streams
		l.array(28)
		l.skip(4)
	}
}

func (l *loader) lighting() {
	for range l.count() { // light maps
		l.skip(174)
		l.compacts(4)
	}
	for range l.count() { // their bitmaps
		l.ref()
		l.array(1)
		l.skip(12)
	}
}

func (l *loader) levelBase(o *object) {
	count, notes := l.count32(), o.note()
	l.skip(4) // capacity
	for range count {
		if actor := l.ref(); actor != nil {
			l.hold()
			notes.actors = append(notes.actors, actor)
		}
	}
	for range 4 { // the URL: protocol, host, map, portal
		l.str()
	}
	l.strs()
	l.skip(8)
}

func (l *loader) level(o *object) {
	l.levelBase(o)
	model := l.ref()
	l.skip(4)
	for range 1 + 16 {
		l.ref()
	}
	l.str()
	l.preload(model)
	l.partition()
}

func (l *loader) partition() {
	l.skip(28)
	for range l.count() { // shapes
		switch l.u32() {
		case 1, 2, 4, 8, 64:
			l.skip(28)
		case 16, 32:
			l.skip(40)
		}
	}
	l.array(4)
	for nodes := 1; nodes > 0; nodes-- {
		switch l.u32() {
		case 2, 4, 8:
			l.skip(4)
			nodes += 2
		case 16:
			l.skip(8)
		}
	}
}
