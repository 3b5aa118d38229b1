package loader

// The types of a tag that matter here.
const (
	tagByte = iota + 1
	tagInt
	tagBool
	tagFloat
	tagObject
	tagName
	tagOtherReference
	tagClass
	tagArray
	tagStruct
)

// strayRefs says whether to follow a reference in a tag that no script declares.
// The engine does if the property is declared in native code, and does not if
// the property is gone. The stream does not say which.
type strayRefs uint8

const (
	// ofBuiltInClass is a tag of a class that has no script, so it is likely native.
	ofBuiltInClass strayRefs = 1 << iota
	// ofScriptClass is a tag of a class that has one, so it is likely gone.
	ofScriptClass
)

// tags reads properties as far as the one named None. Arrays and structs are
// entered, because their references decide the order of the queue.
func (l *loader) tags(owner *object, names *[]string) {
	for key := l.key(); key != "none"; key = l.key() {
		if names != nil {
			l.hold()
			*names = append(*names, key)
		}
		info := l.u8()
		tagType, hasIndex := info&0x0F, info&0x80 != 0
		if tagType == tagStruct {
			l.skipName()
		}
		size := l.tagSize(info >> 4 & 7)
		if hasIndex && tagType != tagBool {
			l.tagIndex()
		}
		l.tagValue(owner, key, tagType, size)
	}
}

func (l *loader) tagSize(code int) int {
	switch code {
	case 5:
		return l.u8()
	case 6:
		return l.u16()
	case 7:
		return l.count32()
	}
	return [...]int{1, 2, 4, 12, 16}[code]
}

func (l *loader) tagIndex() {
	switch first := l.u8(); {
	case first >= 0xC0:
		l.skip(3)
	case first >= 0x80:
		l.skip(1)
	}
}

func (l *loader) tagValue(owner *object, key string, tagType, size int) {
	switch tagType {
	case tagBool:
		return
	case tagObject, tagClass, tagOtherReference:
		property := l.findProperty(owner, key)
		if property.is(kindReference) || property == nil && l.followsStray(owner) {
			l.withinTag(size, tagType == tagOtherReference)
			return
		}
	case tagArray, tagStruct:
		want := kindArray
		if tagType == tagStruct {
			want = kindStructValue
		}
		if property := l.findProperty(owner, key); property.is(want) && l.isEnterable(property) && l.linker.dialect.taggedValues {
			l.item(property)
			return
		}
	}
	l.skip(size)
}

// withinTag reads a reference. A delegate's tag has a name after it.
func (l *loader) withinTag(size int, mayHaveMore bool) {
	end := l.position() + size
	if l.ref(); mayHaveMore {
		l.skip(max(0, end-l.position()))
	}
}

func (l *loader) followsStray(owner *object) bool {
	stray := ofScriptClass
	if owner == nil {
		stray = ofBuiltInClass
	}
	l.metStrayRefs |= stray
	return l.strayRefs&stray != 0
}

// isEnterable reports whether the type of a property's items is known.
func (l *loader) isEnterable(property *object) bool {
	for ; property.is(kindArray); property = property.inner {
		l.spend(1)
	}
	if property.is(kindStructValue) {
		return property.inner != nil
	}
	return property != nil && property.layout.kind.isProperty() && !property.is(kindOtherProperty)
}

// findProperty looks among a struct's children, then its supers'. Only a find is
// remembered, as a struct that is still being read may gain children.
func (l *loader) findProperty(owner *object, key string) *object {
	if owner == nil {
		return nil
	}
	notes := owner.note()
	if property := notes.properties[key]; property != nil {
		return property
	}
	for s := owner; s != nil; s = s.super {
		l.spend(1)
		for child := s.child; child != nil; child = child.next {
			if l.spend(1); child.layout.kind.isProperty() && child.key() == key {
				if notes.properties == nil {
					notes.properties = map[string]*object{}
				}
				notes.properties[key] = child
				return child
			}
		}
	}
	return nil
}

// item reads one value of a property that isEnterable.
func (l *loader) item(property *object) {
	l.descend()
	switch property.layout.kind {
	case kindByte:
		l.skip(1)
	case kindWord:
		l.skip(4)
	case kindName:
		l.skipName()
	case kindString:
		l.str()
	case kindReference:
		l.ref()
	case kindArray:
		for range l.count() {
			l.item(property.inner)
		}
	default:
		l.structValue(property.inner)
	}
	l.depth--
}

func (l *loader) structValue(of *object) {
	switch of.key() {
	case "vector", "rotator":
		l.skip(12)
	case "color":
		l.skip(4)
	default:
		l.tags(of, nil)
	}
}
