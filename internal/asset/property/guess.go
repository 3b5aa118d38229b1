package property

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// isVague reports whether an old tag leaves out part of a container's item type:
// it names neither the struct nor the enum.
func isVague(t *schema.Type) bool {
	return t != nil && (t.Kind == schema.Struct || t.Kind == schema.Byte)
}

// isVagueContainer includes the sets and maps whose tag has no item types at all.
func isVagueContainer(t *schema.Type) bool {
	return isVague(t.Key) || isVague(t.Item) || t.Item == nil && (t.Kind == schema.Set || t.Kind == schema.Map)
}

// vagueContainer reads all the bytes left as a container whose tag is vague.
func (d *decoder) vagueContainer(g *tag, owner *schema.Type) {
	t := g.t
	switch {
	case t.Kind == schema.Array && t.Item.Kind == schema.Byte:
		if rest := d.Rest(); len(rest) > 4 && len(rest) == 4+8*int(binary.LittleEndian.Uint32(rest)) {
			t.Item.Kind = schema.Enum
		}
		d.element(t)
	case t.Kind == schema.Array && d.has(tagInsideArrays):
		d.structArray()
	default:
		d.guessContainer(t, d.declared(owner, g.name))
	}
}

// structArray reads an array whose struct is named by a tag after the count.
func (d *decoder) structArray() {
	count := d.Count(1)
	inner := tag{name: d.FName()}
	if d.oldTag(&inner); inner.t.Kind != schema.Struct {
		d.Fail(errUnknownType)
	}
	start := d.mark()
	if d.items(inner.t, count); d.native(inner.t) != nil && !d.keep(&start) {
		d.items(&anyList, count)
	}
}

// A guess is a type that a vague item may have. Types of one size would all fit
// the bytes, so the values must look right too.
type guess struct {
	t         *schema.Type
	plausible func(value.Value) bool
}

func structNamed(name string) *schema.Type { return &schema.Type{Kind: schema.Struct, Name: name} }

var (
	byteGuesses   = []guess{{t: &schema.Type{Kind: schema.Enum}}, {t: &schema.Type{Kind: schema.Byte}}}
	structGuesses = []guess{
		{t: &anyList},
		{structNamed("Guid"), looksRandom},
		{structNamed("SoftObjectPath"), looksLikePath},
		{structNamed("Vector"), looksLikeNumbers},
		{structNamed("Vector2D"), looksLikeNumbers},
		{structNamed("IntPoint"), looksLikeNumbers},
		{structNamed("GameplayTagContainer"), looksLikeTags},
		{structNamed("IntVector"), looksLikeNumbers},
		{structNamed("LinearColor"), looksLikeNumbers},
		{t: structNamed("Color")},
		{t: structNamed(mk1StructPointer)},
	}
)

func guessesFor(t *schema.Type) []guess {
	switch {
	case !isVague(t):
		return []guess{{t: t}}
	case t.Kind == schema.Byte:
		return byteGuesses
	}
	return structGuesses
}

// guessContainer keeps the first item types that use exactly the bytes left. It
// starts with the declared type, if that is known.
func (d *decoder) guessContainer(t, declared *schema.Type) {
	start := d.mark()
	if declared != nil && declared.Kind == t.Kind {
		if d.composite(declared); d.keep(&start) {
			return
		}
	}
	trial := d.newType(t.Kind)
	for _, key := range guessesFor(t.Key) {
		for _, item := range guessesFor(t.Item) {
			trial.Key, trial.Item = key.t, item.t
			if d.composite(trial); d.ok() && !plausible(d.tape[start.nodes:], key, item) {
				d.Fail(errBadValue)
			}
			if d.keep(&start) {
				return
			}
		}
	}
	d.Fail(errUnknownType)
	d.open(value.Null)
}

func plausible(container value.Value, key, item guess) bool {
	if container[0].Kind != value.Map {
		key = item
	}
	for child := range container.Children() {
		if key.plausible != nil && !key.plausible(child) {
			return false
		}
		key, item = item, key
	}
	return true
}

// looksLikeNumbers tells integers from floats: small integers read as floats are
// tiny or NaN, and everyday floats read as integers are huge.
func looksLikeNumbers(v value.Value) bool {
	const largestInteger = 1 << 24
	for _, n := range v {
		switch {
		case (n.Kind == value.Float32 || n.Kind == value.Float64) && !isEveryday(n.Float()),
			n.Kind == value.Int && (int64(n.Bits) > largestInteger || int64(n.Bits) < -largestInteger):
			return false
		}
	}
	return true
}

func isEveryday(f float64) bool { return f == 0 || math.Abs(f) > 1e-9 && math.Abs(f) < 1e9 }

// looksRandom rejects a GUID that reads as four floats or two doubles, unless it
// is all zeros.
func looksRandom(v value.Value) bool {
	if v[0].Kind != value.GUID || strings.Trim(v[0].Text, "0") == "" {
		return true
	}
	floats, doubles := true, true
	for digits := v[0].Text; digits != ""; digits = digits[16:] {
		pair, _ := strconv.ParseUint(digits[:16], 16, 64)
		doubles = doubles && isEveryday(math.Float64frombits(pair<<32|pair>>32))
		floats = floats && isEveryday(float64(math.Float32frombits(uint32(pair)))) &&
			isEveryday(float64(math.Float32frombits(uint32(pair>>32))))
	}
	return !floats && !doubles
}

func looksLikeTags(v value.Value) bool {
	return !slices.ContainsFunc(v[1:], func(tag value.Node) bool {
		return isNone(tag.Text) || strings.HasPrefix(tag.Text, "/") || schema.KindOf(tag.Text) != schema.Unknown
	})
}

func looksLikePath(v value.Value) bool {
	path := v[0].Text
	return v[0].Kind != value.SoftPath || isNone(path) || strings.HasPrefix(path, "/") && strings.Contains(path, ".")
}
