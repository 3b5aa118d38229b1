package render

import (
	"encoding/hex"
	"math/bits"
	"strconv"
	"time"

	"github.com/uefs/uefs/internal/asset/value"
)

// A rowsWriter writes values in the rows style.
type rowsWriter struct {
	writer
	grouper
	plain bool
}

// asRead returns a text as its string, and an enum as its label or else its member.
func asRead(v value.Value) value.Value {
	switch kind := v[0].Kind; {
	case kind == value.Enum:
		return v[len(v)-1:]
	case kind == value.Text && v[0].Bits == value.TextEmpty:
		return emptyString
	case kind == value.Text:
		return v[value.TextShown:][:1]
	}
	return v
}

var emptyString = value.Value{{Kind: value.String}}

func (w *rowsWriter) value(v value.Value) {
	if w.full {
		return
	}
	if w.plain {
		v = asRead(v)
	}
	switch n := &v[0]; n.Kind {
	case value.Array, value.LinearColor, value.Delegates:
		w.array(v, w.value)
	case value.Struct, value.Carrier, value.Vector, value.Enum, value.ComposedText, value.MissingText:
		w.open('{')
		w.fields(v)
		w.close('}')
	case value.Map:
		w.open('{')
		w.pairs(v)
		w.close('}')
	case value.Text:
		w.text(v)
	case value.FieldPath:
		names, _ := v[1:].Cut()
		w.value(names)
	case value.Undecoded:
		w.undecoded(v)
	default:
		w.leaf(n)
	}
}

// fields writes the fields of a struct into the open object.
func (w *rowsWriter) fields(v value.Value) {
	fields := w.push(v[1:])
	for i := range fields {
		w.key(fields[i].key)
		w.field(&fields[i])
	}
	w.pop(fields)
}

func (w *rowsWriter) field(f *field) {
	if f.several == nil {
		w.value(f.first)
		return
	}
	w.open('[')
	for _, v := range f.several {
		if w.item(); v == nil {
			w.raw("null")
		} else {
			w.value(v)
		}
	}
	w.close(']')
}

func (w *rowsWriter) pairs(v value.Value) {
	var keys []string
	limit := w.limit
	for key := range v.Pairs() {
		keys = append(keys, w.keyText(key))
		w.limit -= len(keys[len(keys)-1]) // they are held until they are written
	}
	w.limit = limit
	Unique(keys, exact)
	for _, item := range v.Pairs() {
		w.key(keys[0])
		w.value(item)
		keys = keys[1:]
	}
}

// maxStructKey bounds a struct as a map's key. Keys within keys are escaped again,
// and so double in size at each level.
const maxStructKey = 1 << 20

// keyText returns a map's key as text: a string as it is, else compact JSON.
func (w *rowsWriter) keyText(key value.Value) string {
	if w.plain {
		key = asRead(key)
	} else if key[0].Kind == value.Enum {
		key = key[value.EnumMember:][:1]
	}
	if isText(key[0].Kind) {
		return key[0].Text
	}
	start, compact, opened := len(w.out), w.compact, w.opened
	w.compact = true
	w.value(key)
	w.compact, w.opened = compact, opened
	if w.full = w.full || len(w.out)-start > maxStructKey; w.full {
		return ""
	}
	text := w.out[start:]
	if w.out = w.out[:start]; text[0] == '"' {
		text = text[1 : len(text)-1]
	}
	return string(text)
}

// isText reports whether a kind is written as its Text in quotes.
func isText(kind value.Kind) bool {
	return kind == value.String || kind == value.Object || kind == value.SoftPath || kind == value.GUID || kind == value.LazyObject
}

func (w *rowsWriter) text(v value.Value) {
	w.open('[')
	if v[0].Bits != value.TextEmpty {
		for _, part := range [...]int{value.TextNamespace, value.TextKey, value.TextShown} {
			w.item()
			w.string(v[part].Text)
		}
	}
	w.close(']')
}

func (w *writer) undecoded(v value.Value) {
	w.open('{')
	w.member("$undecoded", v[0].Text)
	if len(v) > 2 {
		w.member("$struct", v[2].Text)
	}
	w.key("hex")
	w.out = append(hex.AppendEncode(append(w.out, '"'), []byte(v[1].Text)), '"')
	w.close('}')
}

// leaf writes a value that has no children.
func (w *writer) leaf(n *value.Node) {
	switch n.Kind {
	case value.Null:
		w.raw("null")
	case value.Bool:
		w.out = strconv.AppendBool(w.out, n.Bits != 0)
	case value.Int, value.Timespan:
		w.int(int64(n.Bits))
	case value.Uint:
		w.out = strconv.AppendUint(w.out, n.Bits, 10)
	case value.Float32, value.Float64:
		w.float(n.Float(), n.FloatSize())
	case value.Color:
		w.raw(`"#`)
		for rgba, i := bits.RotateLeft32(uint32(n.Bits), 8), 28; i >= 0; i -= 4 {
			w.out = append(w.out, hexDigits[rgba>>i&15])
		}
		w.raw(`"`)
	case value.DateTime:
		w.dateTime(int64(n.Bits))
	case value.Unresolved:
		w.open('{')
		w.member("$unresolved", n.Text)
		w.close('}')
	case value.Numbers:
		w.numbers(n, w.leaf)
	default:
		w.string(n.Text)
	}
}

func (w *writer) array(v value.Value, write func(value.Value)) {
	w.open('[')
	for child := range v.Children() {
		w.item()
		write(child)
	}
	w.close(']')
}

func (w *writer) numbers(n *value.Node, write func(*value.Node)) {
	w.open('[')
	for w.number = range n.Unpack() {
		if w.item(); w.full {
			break
		}
		write(&w.number)
	}
	w.close(']')
}

// dateTime writes ISO 8601 without a zone, since the engine stores none.
func (w *writer) dateTime(ticks int64) {
	const (
		ticksPerSecond = 10_000_000
		firstSecond    = -62_135_596_800           // of the year 1, in Unix time
		lastTick       = 3_155_378_975_999_999_999 // of the year 9999
	)
	if ticks < 0 || ticks > lastTick {
		w.open('{')
		w.key("$ticks")
		w.int(ticks)
		w.close('}')
		return
	}
	moment := time.Unix(firstSecond+ticks/ticksPerSecond, ticks%ticksPerSecond*100).UTC()
	w.out = moment.AppendFormat(w.out, `"2006-01-02T15:04:05.9999999"`)
}
