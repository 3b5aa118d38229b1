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
		w.Open('{')
		w.fields(v)
		w.Close('}')
	case value.Map:
		w.Open('{')
		w.pairs(v)
		w.Close('}')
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
	w.Open('[')
	for _, v := range f.several {
		if w.item(); v == nil {
			w.Raw("null")
		} else {
			w.value(v)
		}
	}
	w.Close(']')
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
	start, compact, opened := len(w.Out), w.Compact, w.Opened
	w.Compact = true
	w.value(key)
	w.Compact, w.Opened = compact, opened
	if w.full = w.full || len(w.Out)-start > maxStructKey; w.full {
		return ""
	}
	text := w.Out[start:]
	if w.Out = w.Out[:start]; text[0] == '"' {
		text = text[1 : len(text)-1]
	}
	return string(text)
}

// isText reports whether a kind is written as its Text in quotes.
func isText(kind value.Kind) bool {
	return kind == value.String || kind == value.Object || kind == value.SoftPath || kind == value.GUID || kind == value.LazyObject
}

func (w *rowsWriter) text(v value.Value) {
	w.Open('[')
	if v[0].Bits != value.TextEmpty {
		for _, part := range [...]int{value.TextNamespace, value.TextKey, value.TextShown} {
			w.item()
			w.string(v[part].Text)
		}
	}
	w.Close(']')
}

func (w *writer) undecoded(v value.Value) {
	w.Open('{')
	w.member("$undecoded", v[0].Text)
	if len(v) > 2 {
		w.member("$struct", v[2].Text)
	}
	w.key("hex")
	w.Out = append(hex.AppendEncode(append(w.Out, '"'), []byte(v[1].Text)), '"')
	w.Close('}')
}

// leaf writes a value that has no children.
func (w *writer) leaf(n *value.Node) {
	switch n.Kind {
	case value.Null:
		w.Raw("null")
	case value.Bool:
		w.Out = strconv.AppendBool(w.Out, n.Bits != 0)
	case value.Int, value.Timespan:
		w.Int(int64(n.Bits))
	case value.Uint:
		w.Out = strconv.AppendUint(w.Out, n.Bits, 10)
	case value.Float32, value.Float64:
		w.float(n.Float(), n.FloatSize())
	case value.Color:
		w.Raw(`"#`)
		for rgba, i := bits.RotateLeft32(uint32(n.Bits), 8), 28; i >= 0; i -= 4 {
			w.Out = append(w.Out, hexDigits[rgba>>i&15])
		}
		w.Raw(`"`)
	case value.DateTime:
		w.dateTime(int64(n.Bits))
	case value.Unresolved:
		w.Open('{')
		w.member("$unresolved", n.Text)
		w.Close('}')
	case value.Numbers:
		w.numbers(n, w.leaf)
	default:
		w.string(n.Text)
	}
}

func (w *writer) array(v value.Value, write func(value.Value)) {
	w.Open('[')
	for child := range v.Children() {
		w.item()
		write(child)
	}
	w.Close(']')
}

func (w *writer) numbers(n *value.Node, write func(*value.Node)) {
	w.Open('[')
	for w.number = range n.Unpack() {
		if w.item(); w.full {
			break
		}
		write(&w.number)
	}
	w.Close(']')
}

// dateTime writes ISO 8601 without a zone, since the engine stores none.
func (w *writer) dateTime(ticks int64) {
	const (
		ticksPerSecond = 10_000_000
		firstSecond    = -62_135_596_800           // of the year 1, in Unix time
		lastTick       = 3_155_378_975_999_999_999 // of the year 9999
	)
	if ticks < 0 || ticks > lastTick {
		w.Open('{')
		w.key("$ticks")
		w.Int(ticks)
		w.Close('}')
		return
	}
	moment := time.Unix(firstSecond+ticks/ticksPerSecond, ticks%ticksPerSecond*100).UTC()
	w.Out = moment.AppendFormat(w.Out, `"2006-01-02T15:04:05.9999999"`)
}
