package render

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/uefs/uefs/internal/asset/value"
)

func (w *fmodelWriter) value(v value.Value) {
	if w.full {
		return
	}
	switch n := &v[0]; n.Kind {
	case value.Array:
		w.array(v, w.value)
	case value.Struct:
		w.structure(v)
	case value.Carrier:
		w.carrier(v)
	case value.Vector:
		w.vector(v)
	case value.LinearColor:
		w.linearColor(v)
	case value.Map:
		w.pairs(v)
	case value.Enum:
		w.enum(v)
	case value.Delegates:
		w.wrap("InvocationList", func() { w.array(v, w.value) })
	case value.FieldPath:
		w.object(v[1:], w.value)
	case value.MissingText:
		w.missingText(v[1].Text, v[2].Text)
	case value.Text:
		w.text(v)
	case value.ComposedText:
		w.composedText(v)
	case value.Undecoded:
		w.undecoded(v)
	default:
		w.single(n)
	}
}

func (w *fmodelWriter) wrap(key string, write func()) {
	w.Open('{')
	w.key(key)
	write()
	w.Close('}')
}

func (w *fmodelWriter) structure(v value.Value) {
	if v[0].Bits != value.IsPerPlatform {
		w.object(v[1:], w.value)
		return
	}
	fallback, overrides := v[1:].Cut()
	w.Open('{')
	w.key("bCooked")
	w.Out = strconv.AppendBool(w.Out, len(overrides) == 0)
	w.key("Default")
	w.value(fallback)
	if w.key("PerPlatform"); len(overrides) == 0 {
		w.Raw("null")
	} else {
		w.plain(overrides)
	}
	w.key("Value")
	w.value(fallback)
	w.Close('}')
}

func (w *fmodelWriter) object(fields value.Value, write func(value.Value)) {
	w.Open('{')
	w.members(fields, write)
	w.Close('}')
}

func (w *fmodelWriter) members(fields value.Value, write func(value.Value)) {
	start := len(w.keys)
	for field, rest := value.Value(nil), fields; len(rest) > 0; {
		field, rest = rest.Cut()
		key := field[0].Name
		if slot := int(field[0].Slot); slot > 1 {
			key += "[" + strconv.Itoa(slot-1) + "]"
		}
		w.keys = append(w.keys, key)
	}
	Unique(w.keys[start:], exact)
	for field, i := value.Value(nil), start; len(fields) > 0; i++ {
		field, fields = fields.Cut()
		w.key(w.keys[i])
		write(field)
	}
	w.keys = w.keys[:start]
}

// carrier leaves out the type, as FModel does.
func (w *fmodelWriter) carrier(v value.Value) {
	if fields := v[2:]; len(fields) > 0 && fields[0].Name == value.CarriedKey {
		carried, _ := fields.Cut()
		w.value(carried)
	} else {
		w.object(fields, w.value)
	}
}

func (w *fmodelWriter) enum(v value.Value) {
	if member := v[value.EnumMember]; member.Kind == value.String {
		w.string(member.Text)
	} else {
		w.string(v[value.EnumClass].Text + "::" + strconv.FormatInt(int64(member.Bits), 10))
	}
}

func (w *fmodelWriter) pairs(v value.Value) {
	w.Open('[')
	for key, item := range v.Pairs() {
		w.item()
		w.Open('{')
		w.key("Key")
		w.mapKey(key)
		w.key("Value")
		w.value(item)
		w.Close('}')
	}
	w.Close(']')
}

// mapKey writes a struct as it is, and the rest as strings.
func (w *fmodelWriter) mapKey(key value.Value) {
	switch n := &key[0]; n.Kind {
	case value.Int, value.Uint:
		w.Raw(`"`)
		w.leaf(n)
		w.Raw(`"`)
	case value.Float32, value.Float64:
		w.string(string(appendDotNet(nil, n.Float(), n.FloatSize())))
	case value.Bool:
		w.string([...]string{"False", "True"}[n.Bits])
	case value.SoftPath:
		w.string(n.Text)
	case value.Object:
		t := w.Reader.Describe(int32(n.Bits))
		w.string(w.className(t) + "'" + n.Text + "'")
	default:
		w.value(key)
	}
}

// single writes a value that has no children.
func (w *fmodelWriter) single(n *value.Node) {
	switch n.Kind {
	case value.Float32, value.Float64:
		w.real(n.Float(), n.FloatSize())
	case value.Ordinal:
		w.Int(int64(n.Bits))
	case value.Object:
		w.reference(int32(n.Bits))
	case value.SoftPath:
		w.softPath(n)
	case value.GUID:
		w.guid(n.Text)
	case value.LazyObject:
		w.wrap("Guid", func() { w.guid(n.Text) })
	case value.DateTime, value.Timespan:
		w.wrap("Ticks", func() { w.Int(int64(n.Bits)) })
	case value.Color:
		w.color(uint32(n.Bits))
	case value.Numbers:
		w.numbers(n, w.single)
	default:
		w.leaf(n)
	}
}

func (w *fmodelWriter) softPath(n *value.Node) {
	path, subpath := n.Text[:n.Bits], n.Text[min(int(n.Bits)+1, len(n.Text)):]
	const firstPathOfTwoNames = 1007 // before it, an empty path is the name None
	if path == "None" && w.Header.Version.Number >= firstPathOfTwoNames {
		path = ""
	}
	w.Open('{')
	w.member("AssetPathName", path)
	w.member("SubPathString", subpath)
	w.Close('}')
}

func (w *fmodelWriter) guid(digits string) {
	w.string(digits[:8] + "-" + digits[8:16] + "-" + digits[16:24] + "-" + digits[24:])
}

func (w *fmodelWriter) real(f float64, size int) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		w.float(f, size)
		return
	}
	start := len(w.Out)
	if w.Out = appendDotNet(w.Out, f, size); !bytes.ContainsAny(w.Out[start:], ".E") {
		w.Raw(".0")
	}
}

// appendDotNet uses an exponent where .NET does.
func appendDotNet(out []byte, f float64, size int) []byte {
	least, most := 1e-4, 1e17
	if size == 32 {
		least, most = float64(float32(least)), 1e9
	}
	if abs := math.Abs(f); abs != 0 && (abs < least || abs >= most) {
		return strconv.AppendFloat(out, f, 'E', -1, size)
	}
	return strconv.AppendFloat(out, f, 'f', -1, size)
}

// vector narrows its parts to 32 bits, as FModel does.
func (w *fmodelWriter) vector(v value.Value) {
	var squared float32
	w.Open('{')
	for _, part := range v[1:] {
		if w.key(part.Name); part.Kind == value.Int || part.Kind == value.Uint {
			w.leaf(&part)
			continue
		}
		narrow := float32(part.Float())
		squared += float32(narrow * narrow)
		w.real(float64(narrow), 32)
	}
	if v[0].Bits == value.IsQuaternion {
		w.key("IsNormalized")
		w.Out = strconv.AppendBool(w.Out, math.Abs(float64(1-squared)) < 0.01)
		w.key("Size")
		w.real(float64(float32(math.Sqrt(float64(squared)))), 32)
		w.key("SizeSquared")
		w.real(float64(squared), 32)
	}
	w.Close('}')
}

func (w *fmodelWriter) color(argb uint32) {
	w.Open('{')
	for i, channel := range [...]string{"B", "G", "R", "A"} {
		w.key(channel)
		w.Int(int64(argb >> (8 * i) & 0xFF))
	}
	w.hex(argb)
	w.Close('}')
}

func (w *fmodelWriter) hex(argb uint32) {
	digits := fmt.Sprintf("%08X", argb)
	if alpha := argb >> 24; alpha == 0 || alpha == 0xFF {
		digits = digits[2:]
	}
	w.member("Hex", digits)
}

func (w *fmodelWriter) linearColor(v value.Value) {
	var argb uint32
	for i, shift := range [...]int{16, 8, 0, 24} {
		level := v[1+i].Float()
		if !(level > 0) { // NaN too
			continue
		}
		if isAlpha := shift == 24; !isAlpha {
			level = toSRGB(level)
		}
		argb |= uint32(min(level, 1)*255.999) << shift
	}
	w.Open('{')
	w.members(v[1:], w.value)
	w.hex(argb)
	w.Close('}')
}

func toSRGB(linear float64) float64 {
	if linear <= 0.0031308 {
		return linear * 12.92
	}
	return math.Pow(linear, 1/2.4)*1.055 - 0.055
}
