package convert

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// A maker gives random values of one random type, each with the JSON that it must
// become. An item of a container is not a field.
type maker func(isField bool) (assets.Value, string)

type generator struct {
	*rand.Rand
	structs int
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (g *generator) text() string {
	letters := []rune("aZ0_ \"\\\n/äß水🚀")
	text := make([]rune, g.IntN(6))
	for i := range text {
		text[i] = letters[g.IntN(len(letters))]
	}
	return string(text)
}

// bits are zero half the time, since unversioned properties store that in a mask.
func (g *generator) bits() uint64 { return g.Uint64() * g.Uint64N(2) }

func (g *generator) quarter() float64 { return float64(int16(g.bits())) / 4 }

func plainly[T assets.Value](v T) (assets.Value, string) { return v, fmt.Sprint(v) }

func (g *generator) scalar(kind int, isField bool) (assets.Value, string) {
	switch kind {
	case 0:
		return plainly(assets.Bool(g.bits() != 0))
	case 1:
		return plainly(assets.Byte(g.bits()))
	case 2:
		return plainly(assets.Int(g.bits()))
	case 3:
		return plainly(assets.Int64(g.bits()))
	case 4:
		return plainly(assets.UInt64(g.bits()))
	case 5:
		return plainly(assets.Float(g.quarter()))
	case 6:
		f := math.Ldexp(1+g.Float64(), g.IntN(60))
		return assets.Double(f), strconv.FormatFloat(f, 'f', -1, 64)
	case 7:
		text := g.text()
		return assets.Str(text), quote(text)
	case 8:
		name := [...]string{"None", "N" + g.text(), "N_" + strconv.Itoa(g.IntN(20))}[g.IntN(3)]
		return assets.Name(name), quote(name)
	case 9:
		if text := g.text(); text != "" {
			return assets.Text{Key: "K", Source: text}, `["", "K", ` + quote(text) + `]`
		}
		return assets.Text{}, "[]"
	case 10:
		number := g.IntN(3)
		member := assets.Enum{Type: "EKind", Member: fmt.Sprint("M", number), Number: uint8(number * 7)}
		if name := quote("EKind::" + member.Member); isField {
			return member, `{"class": "EKind", "value": ` + name + `}`
		}
		return member, quote("EKind::" + member.Member)
	case 11:
		if g.bits() == 0 {
			return assets.Object(""), "null"
		}
		return assets.Object("/Script/Engine.Actor"), `"/Script/Engine.Actor"`
	case 12:
		path := [...]string{"None", "/Game/A.A", "/Game/B.B_C:Part"}[g.IntN(3)]
		return assets.SoftPath(path), quote(path)
	case 13:
		v := assets.Vector{g.quarter(), g.quarter(), g.quarter()}
		return v, fmt.Sprintf(`{"X": %v, "Y": %v, "Z": %v}`, v[0], v[1], v[2])
	}
	argb := uint32(g.bits())
	return assets.Color(argb), fmt.Sprintf(`"#%06x%02x"`, argb&0xFFFFFF, argb>>24)
}

const (
	scalarKinds = 15
	// plainKinds are those that a map's old tag names in full.
	plainKinds = 13
)

func (g *generator) scalarType(kinds int) maker {
	kind := g.IntN(kinds)
	return func(isField bool) (assets.Value, string) { return g.scalar(kind, isField) }
}

func (g *generator) structType(depth int) maker {
	g.structs++
	name, makers := fmt.Sprint("S", g.structs), make([]maker, 1+g.IntN(5+20*g.IntN(2)/(depth+1)))
	for i := range makers {
		makers[i] = g.fieldType(depth + 1)
	}
	return func(bool) (assets.Value, string) {
		s, members := structOf(name), []string{}
		for i, next := range makers {
			v, text := next(true)
			s.Fields, members = append(s.Fields, field(fmt.Sprint("F", i), v)), append(members, fmt.Sprintf(`"F%d": %s`, i, text))
		}
		return s, "{" + strings.Join(members, ",") + "}"
	}
}

func (g *generator) itemType(depth, kinds int) maker {
	if depth < 3 && g.IntN(4) == 0 {
		return g.structType(depth)
	}
	return g.scalarType(kinds)
}

func some(item maker, count int, areFields bool) (array assets.Array, texts []string) {
	array.Of, _ = item(false)
	for range count {
		v, text := item(areFields)
		array.Items, texts = append(array.Items, v), append(texts, text)
	}
	return array, texts
}

func (g *generator) fieldType(depth int) maker {
	form := g.IntN(10)
	if form > 3 {
		return g.itemType(depth, scalarKinds)
	}
	item := g.itemType(depth, [...]int{scalarKinds, scalarKinds, plainKinds, plainKinds}[form])
	return func(bool) (assets.Value, string) {
		if form == 0 {
			array, texts := some(item, 2, true)
			return assets.Fixed(array.Items), "[" + strings.Join(texts, ",") + "]"
		}
		array, texts := some(item, g.IntN(4), false)
		if form < 3 {
			return [...]assets.Value{1: array, 2: assets.Set(array)}[form], "[" + strings.Join(texts, ",") + "]"
		}
		keys := assets.ArrayOf[assets.Int]()
		for i := range texts {
			keys.Items, texts[i] = append(keys.Items, assets.Int(i)), fmt.Sprintf(`"%d": %s`, i, texts[i])
		}
		return assets.Map{Keys: keys, Values: array}, "{" + strings.Join(texts, ",") + "}"
	}
}

func randomTable(seed uint64) (assets.Package, string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	next := g.structType(0)
	var rows []assets.Row
	var texts []string
	for i := range g.IntN(5) {
		v, text := next(true)
		rows, texts = append(rows, row(fmt.Sprint("R_", i), v.(assets.Struct).Fields...)), append(texts, fmt.Sprintf(`"R_%d": %s`, i, text))
	}
	return table(rows...), `{"RowStruct": {` + strings.Join(texts, ",") + `}}`
}

func TestRandomRowsComeBackEqualInBothEncodings(t *testing.T) {
	formats := assets.Formats()[1:] // the tags of 4.14 do not name the items of sets and maps
	for seed := range 4 * len(formats) {
		p, want := randomTable(uint64(seed))
		f := formats[seed%len(formats)]
		other := assets.Format{Release: max(f.Release, 425), Zen: f.Zen, Unversioned: !f.Unversioned}
		for _, f := range []assets.Format{f, other} {
			c, file := cook(t, f, Options{}, p)
			if wantJSON(t, decoded(t, c, file), want); t.Failed() {
				t.Fatalf("with the seed %d, as %v", seed, f)
			}
		}
	}
}
