package convert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// An itemKind makes random items of one type, like those that designers enter.
type itemKind struct {
	name string
	// numbers is set for a struct that is a run of integers or of coordinates.
	numbers string
	isKey   bool
	make    func(r *rand.Rand) assets.Value
}

func core(name string, parts ...assets.Value) assets.Native {
	return native("/Script/CoreUObject."+name, parts...)
}

// coordinate is zero, round or measured, and at most limit in size.
func coordinate(r *rand.Rand, limit float64) float64 {
	measured := (2*r.Float64() - 1) * limit
	return [...]float64{0, math.Round(measured), math.Round(measured*10) / 10, measured}[r.IntN(4)] + 0
}

func channel(r *rand.Rand) assets.Value {
	return assets.Float([...]float32{0, 1, r.Float32(), r.Float32()}[r.IntN(4)])
}

func cell(r *rand.Rand) assets.Value { return assets.Int(r.IntN(200) - 50) }

func tagName(r *rand.Rand) string { return fmt.Sprint("Item.Kind", r.IntN(40)) }

var itemKinds = []itemKind{
	{"Int", "", true, func(r *rand.Rand) assets.Value { return assets.Int(r.IntN(1000)) }},
	{"Name", "", true, func(r *rand.Rand) assets.Value { return assets.Name(fmt.Sprint("Name_", r.IntN(1000))) }},
	{"Str", "", true, func(r *rand.Rand) assets.Value { return assets.Str(fmt.Sprint(r.IntN(1000))) }},
	{"Float", "", false, func(r *rand.Rand) assets.Value { return assets.Float(coordinate(r, 100)) }},
	{"Byte", "", true, func(r *rand.Rand) assets.Value { return assets.Byte(r.IntN(256)) }},
	{"ByteEnum", "", true, func(r *rand.Rand) assets.Value {
		return assets.ByteEnum{Type: "EKind", Member: fmt.Sprint("M", r.IntN(30))}
	}},
	{"Guid", "", true, func(r *rand.Rand) assets.Value { return assets.GUID{r.Uint32(), r.Uint32(), r.Uint32(), r.Uint32()} }},
	{"GameplayTag", "", true, func(r *rand.Rand) assets.Value {
		return structOf("/Script/GameplayTags.GameplayTag", field("TagName", assets.Name(tagName(r))))
	}},
	{"Tags", "", false, func(r *rand.Rand) assets.Value { return assets.Tags{tagName(r), tagName(r), tagName(r)}[:r.IntN(4)] }},
	{"SoftObjectPath", "", true, func(r *rand.Rand) assets.Value {
		return core("SoftObjectPath", assets.SoftPath(assets.PathOf(fmt.Sprint("/Game/A", r.IntN(100)))))
	}},
	{"Vector", "real", true, func(r *rand.Rand) assets.Value {
		return assets.Vector{coordinate(r, 5000), coordinate(r, 5000), coordinate(r, 5000)}
	}},
	{"Vector2D", "real", false, func(r *rand.Rand) assets.Value { return assets.Vector2D{coordinate(r, 2000), coordinate(r, 2000)} }},
	{"IntPoint", "integer", true, func(r *rand.Rand) assets.Value { return core("IntPoint", cell(r), cell(r)) }},
	{"IntVector", "integer", true, func(r *rand.Rand) assets.Value { return core("IntVector", cell(r), cell(r), cell(r)) }},
	{"Color", "", false, func(r *rand.Rand) assets.Value { return assets.Color(0xFF000000 | r.Uint32()) }},
	{"LinearColor", "", false, func(r *rand.Rand) assets.Value {
		return core("LinearColor", channel(r), channel(r), channel(r), assets.Float(1))
	}},
	{"DateTime", "", true, func(r *rand.Rand) assets.Value {
		return core("DateTime", assets.Int64(638_000_000_000_000_000+r.Int64N(1e8)*1e7))
	}},
	{"Timespan", "", false, func(r *rand.Rand) assets.Value { return core("Timespan", assets.Int64(r.Int64N(1e5)*1e7)) }},
	{"Rotator", "angles", false, func(r *rand.Rand) assets.Value {
		return core("Rotator", assets.Vector{coordinate(r, 90), coordinate(r, 180), coordinate(r, 180)})
	}},
}

// randomContainers returns a table with a set or a map in each row. No bytes can decide
// it if it holds angles, which are also a vector, or if its keys and items are runs of
// the same numbers, which could be divided elsewhere.
func randomContainers(r *rand.Rand, rowCount int) (p assets.Package, description string, decidable bool) {
	key, item := itemKinds[r.IntN(len(itemKinds))], itemKinds[r.IntN(len(itemKinds))]
	for !key.isKey {
		key = itemKinds[r.IntN(len(itemKinds))]
	}
	isSet, most := r.IntN(5) == 0, 1+r.IntN(6)
	rows := make([]assets.Row, rowCount)
	for i := range rows {
		keys, items := assets.Array{Of: key.make(r)}, assets.Array{Of: item.make(r)}
		taken := map[string]bool{}
		for range 1 + r.IntN(most) {
			if next := key.make(r); !taken[fmt.Sprint(next)] {
				taken[fmt.Sprint(next)] = true
				keys.Items = append(keys.Items, next)
				items.Items = append(items.Items, item.make(r))
			}
		}
		rows[i] = row(fmt.Sprint("R", i), field("C", assets.Map{Keys: keys, Values: items}))
		if isSet {
			rows[i].Fields[0].Value = assets.Set(keys)
		}
	}
	if isSet {
		return table(rows...), "a set of " + key.name, true
	}
	return table(rows...), key.name + " to " + item.name, item.numbers != "angles" && (key.numbers == "" || key.numbers != item.numbers)
}

// guessed converts a table with no mappings, and compares it with what they give.
func guessed(t *testing.T, f assets.Format, p assets.Package) (isRight bool, warning string) {
	t.Helper()
	g := assets.NewGame(f, p)
	var got, want struct {
		Warning   string `json:"$warning"`
		RowStruct json.RawMessage
	}
	must(t, json.Unmarshal(decoded(t, newConverter(t, g, Options{}), g.File(p.Name)), &got))
	must(t, json.Unmarshal(decoded(t, newConverter(t, g, Options{Mappings: &g.Mappings}), g.File(p.Name)), &want))
	if want.Warning != "" || bytes.Contains(want.RowStruct, []byte("$undecoded")) {
		t.Fatalf("mappings do not settle it: %s %.500s", want.Warning, want.RowStruct)
	}
	return bytes.Equal(got.RowStruct, want.RowStruct), got.Warning
}

func TestRandomContainersAreRightOrCarryAWarning(t *testing.T) {
	formats := slices.DeleteFunc(assets.Formats(), func(f assets.Format) bool { return f.Unversioned || f.Release < 415 || f.Release > 503 })
	const tables = 1500
	decidableTables, clean := 0, 0
	for seed := range tables {
		r := rand.New(rand.NewPCG(uint64(seed), 13))
		f, rowCount := formats[seed%len(formats)], [...]int{1, 3, 10, 10, 16}[r.IntN(5)]
		p, description, decidable := randomContainers(r, rowCount)
		isRight, warning := guessed(t, f, p)
		if !isRight && !strings.Contains(warning, "Row.C") {
			t.Errorf("seed %d, %v: %d rows of %s are wrong, with no warning", seed, f, rowCount, description)
		}
		if rowCount < 10 || !decidable {
			continue
		}
		decidableTables++
		if isRight && warning == "" {
			clean++
		} else {
			t.Logf("seed %d, %v: %d rows of %s carry a warning", seed, f, rowCount, description)
		}
	}
	t.Logf("%d of %d tables of ten rows or more are right with no warning", clean, decidableTables)
	if decidableTables < tables/3 || clean*100 < decidableTables*99 {
		t.Error("that is less than 99%")
	}
}

func TestTwoReadingsGiveAWarning(t *testing.T) {
	one := []assets.Name{"K"}
	angles := core("Rotator", assets.Vector{10, 20, 30})
	c, file := cook(t, mk1Format, Options{}, table(repeated(20,
		field("Sockets", mapOf(one, angles)), field("Rotations", mapOf(one, angles)), field("Sure", mapOf(one, assets.Color(0xFFFF0000))))...))
	data := decoded(t, c, file)
	wantJSON(t, at(t, data, "RowStruct", "A"),
		`{"Sockets": {"K": {"X": 10, "Y": 20, "Z": 30}}, "Rotations": {"K": {"Pitch": 10, "Yaw": 20, "Roll": 30}}, "Sure": {"K": "#ff0000ff"}}`)
	wantParts(t, string(at(t, data, "$warning")), "bytes of Row.Sockets, Row.Rotations have", "mappings would settle it")

	var warnings []error
	c, file = cook(t, mk1Format, Options{Warn: func(err error) { warnings = append(warnings, err) }}, table(row("A", field("M", mapOf(one, angles)))))
	_, err := c.CSV(file)
	must(t, err)
	wantParts(t, fmt.Sprint(warnings), "DT.uasset", "Row.M")
}

func TestAnUnknownNativeStructIsNeverShownAsFact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, parts := range map[string]func() []assets.Value{
		"a hash":                 func() []assets.Value { return []assets.Value{assets.Int(r.Uint32())} },
		"a long hash":            func() []assets.Value { return []assets.Value{assets.UInt64(r.Uint64())} },
		"an integer and a float": func() []assets.Value { return []assets.Value{cell(r), assets.Float(1 + r.Float32())} },
		"four integers":          func() []assets.Value { return []assets.Value{cell(r), cell(r), cell(r), cell(r)} },
	} {
		var rows []assets.Row
		for range 30 {
			rows = append(rows, row("A", field("M", mapOf([]assets.Int{1}, native("Own", parts()...)))))
		}
		c, file := cook(t, mk1Format, Options{}, table(rows...))
		if data := string(decoded(t, c, file)); !strings.Contains(data, "$warning") && strings.Count(data, "$undecoded") != len(rows) {
			t.Errorf("%s gives %.300s", name, data)
		}
	}
}

func TestOtherRowsSettleAGuidThatReadsAsFloats(t *testing.T) {
	byID := func(id assets.GUID) assets.Row { return row("A", field("M", mapOf([]assets.GUID{id}, assets.Int(1)))) }
	rows := slices.Repeat([]assets.Row{byID(assets.GUID{0x3F123456, 0x3E789ABC, 0x3F345678, 0x3F2BCDEF})}, 50)
	rows = append(rows, byID(assets.GUID{0xDEADBEEF, 0x01234567, 0x89ABCDEF, 0x13579BDF}))
	if isRight, warning := guessed(t, mk1Format, table(rows...)); !isRight || warning != "" {
		t.Errorf("right: %v; warning: %q", isRight, warning)
	}
}

func TestContainersWithinContainersAreWeighedApart(t *testing.T) {
	one := []assets.Name{"K"}
	holding := func(name string, v assets.Value) assets.Map {
		return mapOf(one, structOf(name, field("Inner", mapOf(one, v))))
	}
	p := table(row("A", field("Ids", holding("First", assets.GUID{0xDEADBEEF, 0x01234567, 0x89ABCDEF, 0x13579BDF})),
		field("Tints", holding("Second", core("LinearColor", floats(0.5, 0.25, 0.75, 1)...)))))
	if isRight, _ := guessed(t, mk1Format, p); !isRight {
		t.Error("the rows are wrong")
	}
}

func TestTheEnginesMapsOfIdentifiers(t *testing.T) {
	ids := []assets.Native{native("MovieSceneSequenceID", assets.Int(0x7F010203))}
	node := structOf("Node", field("N", assets.Int(1)))
	wantJSON(t, rowJSON(t, mk1Format, field("H", structOf("MovieSceneSequenceHierarchy", field("SubSequences", mapOf(ids, node)), field("Hierarchy", mapOf(ids, node))))),
		`{"H": {"SubSequences": {"2130772483": {"N": 1}}, "Hierarchy": {"2130772483": {"N": 1}}}}`)
	// A game's own property of such a name is not the engine's.
	wantJSON(t, rowJSON(t, mk1Format, field("Tracks", mapOf([]assets.Color{0xFFFF0000}, node))), `{"Tracks": {"#ff0000ff": {"N": 1}}}`)
}

func TestATagNeedsTheNameOfAType(t *testing.T) {
	notTag := native("Own", assets.Name("A"), assets.Name("B"), zeroBytes(9), assets.Name("None"))
	wantJSON(t, at(t, rowJSON(t, mk1Format, field("S", notTag)), "S", "$struct"), `"Own"`)
}
