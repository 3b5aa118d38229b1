package linear

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
)

// A writer invents the bytes of a package's objects.
type writer struct {
	buffer
	tables *tables
	random *rand.Rand
	// lazyEnds are the places of numbers that must become positions in the file.
	lazyEnds []int

	thing *thing
	// links are what the references of each role may point at.
	links map[string][]*thing
	// bulk is about how many bytes each of the object's plain arrays has.
	bulk    int
	values  []tag
	lipSync string
	// widened is how much longer the code is in memory than in the file.
	widened, depth int
	tokens         []int
}

// raw gives bytes that deflate to about half, as the game's do.
func (w *writer) raw(n int) {
	for range n {
		bits := w.random.Uint32()
		if bits&3 != 0 && len(w.buffer) >= 4 && n > 64 {
			w.u8(w.buffer[len(w.buffer)-4])
		} else {
			w.u8(byte(bits >> 8 & (bits >> 16)))
		}
	}
}

func (w *writer) count(itemSize int) int {
	n := w.random.IntN(4)
	if itemSize > 0 {
		n += w.bulk / itemSize
	}
	w.ci(n)
	return n
}

func (w *writer) number(choices ...int) int {
	n := pick(w.random, choices)
	w.u32(n)
	return n
}

func pick[T any](random *rand.Rand, from []T) (one T) {
	if len(from) > 0 {
		one = from[random.IntN(len(from))]
	}
	return one
}

// pointer writes what takes four bytes in memory.
func (w *writer) pointer(index int) {
	before := len(w.buffer)
	w.ci(index)
	w.widened += 4 - (len(w.buffer) - before)
}

func (w *writer) name(text string) { w.pointer(w.tables.name(text)) }
func (w *writer) ref(to *thing)    { w.pointer(w.tables.ref(to)) }

func (w *writer) word(word, role string) {
	switch word {
	case "ref":
		w.ref(pick(w.random, w.links[role]))
	case "name":
		w.name(pick(w.random, []string{"Root", "Idle", "Épaule"}))
	case "str":
		w.str(pick(w.random, []string{"", "unreal", "Déjà vu", "Тбилиси"}))
	case "ci":
		w.ci(pick(w.random, []int{0, -1, 63, 64, -9000, 1 << 21, 1 << 30}))
	case "frame":
		w.frame()
	case "tags":
		w.tags(w.values)
	case "mip":
		w.lazy(1)
	case "triangles":
		w.lazy(60)
	case "lipsync":
		w.u32(min(len(w.lipSync), 1))
		w.str(w.lipSync)
	case "actors":
		w.u32(len(w.links["actors"]), len(w.links["actors"]))
		for _, actor := range w.links["actors"] {
			w.ref(actor)
		}
	case "preload":
	default:
		w.operand(word)
	}
}

func (w *writer) frame() {
	if w.thing.flags&flagFrame == 0 {
		return
	}
	node := pick(w.random, w.links["node"])
	w.ref(node)
	w.ref(node)
	w.raw(12)
	if node != nil {
		w.ci(-1)
	}
}

func (w *writer) lazy(itemSize int) {
	at := len(w.buffer)
	w.u32(0)
	w.raw(itemSize * w.count(itemSize))
	binary.LittleEndian.PutUint32(w.buffer[at:], uint32(len(w.buffer)))
	w.lazyEnds = append(w.lazyEnds, at)
}

// everyToken leaves out only the end of arguments.
var everyToken = append(slices.DeleteFunc(slices.Sorted(maps.Keys(gameTokens)), func(t int) bool { return t == endOfArgs }), 0x60, 0x6F, 0x70, 0xFF)

// usualTokens are what most code is made of.
var usualTokens = []int{0x00, 0x01, 0x01, 0x0F, 0x19, 0x1B, 0x1C, 0x1E, 0x25, 0x2A, 0x82, 0x9A}

func (w *writer) expression(token int) {
	w.u8(byte(token))
	w.depth++
	run(w, operandsOf(token, gameVersion))
	w.depth--
}

func (w *writer) operand(word string) {
	switch word {
	case "expr":
		if w.depth > 2 {
			w.expression(pick(w.random, []int{0x00, 0x17, 0x26}))
		} else {
			w.expression(pick(w.random, w.tokens))
		}
	case "args":
		for range w.random.IntN(3) {
			w.operand("expr")
		}
		w.u8(endOfArgs)
		// Debug information after a call belongs to the call.
		if slices.Contains(w.tokens, debugToken) && w.random.IntN(4) == 0 {
			w.u8(debugToken)
			w.u32(100)
			w.raw(9)
		}
	case "case":
		next := pick(w.random, []int{0xFFFF, 7})
		if w.u16(next); next != 0xFFFF {
			w.operand("expr")
		}
	case "labels":
		for _, label := range []string{"Begin", "None"} {
			w.name(label)
			w.u32(0)
		}
	case "text":
		w.u8([]byte("Sam\x00")...)
	case "widetext":
		w.u8(0, 1, 'S', 0, 0, 0)
	default:
		panic("no way to write " + word)
	}
}

// A tag is one stored property.
type tag struct {
	name  string
	kind  byte
	of    string
	index int
	value func(*writer)
}

const (
	kindByte = iota + 1
	kindInt
	kindBool
	kindFloat
	kindObject
	kindName
	_
	kindClass
	kindArray
	kindStruct
	kindStr = 13
)

func filler(n int) func(*writer)        { return func(w *writer) { w.raw(n) } }
func reference(to *thing) func(*writer) { return func(w *writer) { w.ref(to) } }
func fields(tags ...tag) func(*writer)  { return func(w *writer) { w.tags(tags) } }

func items(values ...func(*writer)) func(*writer) {
	return func(w *writer) {
		w.ci(len(values))
		for _, value := range values {
			value(w)
		}
	}
}

func objectTag(name string, to *thing) tag {
	return tag{name: name, kind: kindObject, value: reference(to)}
}

func listTag(name string, to ...*thing) tag {
	var values []func(*writer)
	for _, t := range to {
		values = append(values, reference(t))
	}
	return tag{name: name, kind: kindArray, value: items(values...)}
}

func (w *writer) tags(tags []tag) {
	for _, t := range tags {
		value := &writer{tables: w.tables, random: w.random}
		if t.value != nil {
			t.value(value)
		}
		var size buffer
		code := slices.Index([]int{1, 2, 4, 12, 16}, len(value.buffer))
		switch n := len(value.buffer); {
		case code >= 0:
		case n < 1<<8:
			code, size = 5, buffer{byte(n)}
		case n < 1<<9: // sooner than need be, so that small files have all the codes
			code = 6
			size.u16(n)
		default:
			code = 7
			size.u32(n)
		}
		w.name(t.name)
		w.u8(t.kind | byte(code<<4) | byte(min(t.index, 1)<<7))
		if t.kind == kindStruct {
			w.name(t.of)
		}
		w.u8(size...)
		switch i := t.index; {
		case i == 0 || t.kind == kindBool:
		case i < 1<<7:
			w.u8(byte(i))
		case i < 1<<14:
			w.u8(0x80|byte(i>>8), byte(i))
		default:
			w.buffer = binary.BigEndian.AppendUint32(w.buffer, 0xC0<<24|uint32(i))
		}
		w.u8(value.buffer...)
	}
	w.name("None")
}
