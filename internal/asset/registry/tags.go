package registry

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
)

const (
	storeMagic = 0x12345679
	// textsLastMagic opens the store that has its texts after its paths.
	textsLastMagic = 0x12345678
	storeEndMagic  = 0x87654321
)

// The kinds of value, which are the low bits of one. The rest is its index.
const (
	narrowValue = iota
	wideValue
	plainNameValue
	nameValue
	plainPathValue
	pathValue
	textValue
	kindBits = 3
)

var (
	errStoreMagic = errors.New("a mark of the tag store is missing")
	errValue      = errors.New("a tag's value is out of range")
	errTags       = errors.New("an asset's tags are out of range")
)

// A tagStore locates what the tags of all assets share.
type tagStore struct {
	// places has, for each kind of value, where each one starts in the file.
	places [1 << kindBits][]int32
	// The strings of the first two kinds lie here, each ending in a NUL.
	narrowText, wideText []byte
	// These are where each key and its value start.
	plainPairs, pairs []int32
}

// A tag is a key, and where its value is stored.
type tag struct {
	key  string
	kind uint32
	at   int32
}

func (r *reader) readTagStore() {
	if r.Version < withTagStore {
		return
	}
	r.align()
	opening := r.U32()
	if opening != storeMagic && opening != textsLastMagic {
		r.Fail(errStoreMagic)
	}
	count := func() int { return int(r.I32()) }
	plainNames, names, plainPaths, paths, texts := count(), count(), count(), count(), count()
	narrows, wides, narrowSize, wideSize, plainPairs, pairs := count(), count(), count(), count(), count(), count()

	if opening == storeMagic {
		r.Skip(4) // the size of the texts
		r.checkValues(textValue, texts)
	}
	r.checkValues(plainNameValue, plainNames)
	r.checkValues(nameValue, names)
	r.checkValues(plainPathValue, plainPaths)
	r.checkValues(pathValue, paths)
	if opening == textsLastMagic {
		r.checkValues(textValue, texts)
	}
	r.store.places[narrowValue] = r.storeArray(narrows, func() { r.checkOffset(narrowSize) })
	r.store.places[wideValue] = r.storeArray(wides, func() { r.checkOffset(wideSize) })
	r.align()
	r.store.narrowText = r.Bytes(narrowSize)
	r.align()
	r.store.wideText = r.Bytes(2 * wideSize)
	r.store.plainPairs = r.storeArray(plainPairs, func() { r.pair((*reader).plainName) })
	r.store.pairs = r.storeArray(pairs, func() { r.pair((*reader).name) })
	if r.U32() != storeEndMagic {
		r.Fail(errStoreMagic)
	}
}

func (r *reader) align() {
	const unit = 16
	if r.Version >= withAlignment {
		r.Skip(-r.Pos() & (unit - 1))
	}
}

// storeArray returns where each item starts.
func (r *reader) storeArray(count int, checkItem func()) []int32 {
	const shortestItem = 4
	r.align()
	if count < 0 || count > r.Len()/shortestItem {
		r.Fail(errValue)
		return nil
	}
	places := make([]int32, count)
	for i := 0; i < count && r.Err() == nil; i++ {
		places[i] = int32(r.Pos())
		checkItem()
	}
	return places
}

func (r *reader) checkValues(kind uint32, count int) {
	r.store.places[kind] = r.storeArray(count, func() {
		switch kind {
		case plainPathValue:
			r.exportPath((*reader).plainName)
		case pathValue:
			r.exportPath((*reader).name)
		default:
			r.value(kind)
		}
	})
}

func (r *reader) checkOffset(size int) {
	if int64(r.U32()) >= int64(size) {
		r.Fail(errValue)
	}
}

func (r *reader) pair(readKey func(*reader) string) tag {
	key := readKey(r)
	value := r.U32()
	kind, index := value&(1<<kindBits-1), value>>kindBits
	if int(index) >= len(r.store.places[kind]) {
		r.Fail(errValue)
		return tag{}
	}
	return tag{key, kind, r.store.places[kind][index]}
}

// A tagList is an asset's tags: pairs of the store or, before there was one, a
// table of keys and strings.
type tagList struct {
	inline  table
	pairs   []int32
	isPlain bool
}

func (r *reader) tagList() tagList {
	if r.Version < withTagStore {
		const shortestTag = 12
		return tagList{inline: checkTable(r, shortestTag, readInlineTag)}
	}
	bits := r.U64()
	list := tagList{pairs: r.store.pairs, isPlain: bits>>63 != 0}
	if list.isPlain {
		list.pairs = r.store.plainPairs
	}
	first, count := int64(uint32(bits)), int64(uint16(bits>>32))
	switch {
	case count == 0:
		list.pairs = nil
	case first+count > int64(len(list.pairs)):
		r.Fail(errTags)
	default:
		list.pairs = list.pairs[first : first+count]
	}
	return list
}

func readInlineTag(r *reader, t *tag) {
	*t = tag{key: r.name(), kind: textValue}
	t.at = int32(r.Pos())
	r.StoredString()
}

// tags moves the reader about, and allows its caller to do so too.
func (r *reader) tags(list tagList) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for t := range records(r.Registry, list.inline, readInlineTag) {
			if !yield(*t) {
				return
			}
		}
		readKey := (*reader).name
		if list.isPlain {
			readKey = (*reader).plainName
		}
		for _, at := range list.pairs {
			r.SetPos(int(at))
			if !yield(r.pair(readKey)) {
				return
			}
		}
	}
}

func (r *reader) valueOf(t tag) string {
	r.SetPos(int(t.at))
	return r.value(t.kind)
}

func (r *reader) value(kind uint32) string {
	switch kind {
	case narrowValue:
		text, _, _ := bytes.Cut(r.store.narrowText[r.U32():], []byte{0})
		return decodeText(text, false)
	case wideValue:
		text := r.store.wideText[2*r.U32():]
		end := 0
		for end < len(text) && binary.LittleEndian.Uint16(text[end:]) != 0 {
			end += 2
		}
		return decodeText(text[:end], true)
	case plainNameValue:
		return r.plainName()
	case nameValue:
		return r.name()
	case plainPathValue:
		return r.exportPath((*reader).plainName).String()
	case pathValue:
		return r.exportPath((*reader).name).String()
	}
	return r.text()
}

// An exportPath names an object with its class.
type exportPath struct {
	class               class
	object, packageName string
}

func (r *reader) exportPath(readName func(*reader) string) exportPath {
	return exportPath{r.class(readName), readName(r), readName(r)}
}

func (p exportPath) String() string {
	path := join(p.packageName, ".", p.object)
	if p.class.name == none {
		return path
	}
	return p.class.String() + "'" + path + "'"
}
