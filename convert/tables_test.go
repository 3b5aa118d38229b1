package convert

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

func TestSlotsOfAFixedArray(t *testing.T) {
	gap := assets.Unsaved{Value: assets.Int(0)}
	eachFormat(t, anyFormat, func(t *testing.T, f assets.Format) {
		wantJSON(t, rowJSON(t, f,
			field("Slots", assets.Fixed{assets.Int(10), assets.Int(0), gap, gap, gap, gap, gap, assets.Int(17)}),
			field("Late", assets.Fixed{gap, assets.Int(21)}), field("After", assets.Str("x"))),
			`{"Slots": [10, 0, null, null, null, null, null, 17], "Late": [null, 21], "After": "x"}`)
	})
}

func TestNamesOfRows(t *testing.T) {
	for _, names := range [][2]string{
		{"A A_0 A_1 A_01", "A A_0 A_1 A_01"},
		{"A A a A", "A A#2 a A#3"},
		{"A A A#2 A", "A A#3 A#2 A#4"},
		{"None Geschäft Привет \"\\", `None Geschäft Привет \"\\`},
		{strings.Repeat("B ", 18), "B B#2 B#3 B#4 B#5 B#6 B#7 B#8 B#9 B#10 B#11 B#12 B#13 B#14 B#15 B#16 B#17 B#18"},
	} {
		var rows []assets.Row
		var want []string
		for i, name := range strings.Fields(names[0]) {
			rows = append(rows, row(name, field("N", assets.Str(strings.Repeat("x", i)))))
			want = append(want, `"`+strings.Fields(names[1])[i]+`": {"N": "`+strings.Repeat("x", i)+`"}`)
		}
		for _, f := range []assets.Format{mk1Format, unversionedFormat, {Release: 418}} {
			c, file := cook(t, f, Options{}, table(rows...))
			wantJSON(t, decoded(t, c, file), `{"RowStruct": {`+strings.Join(want, ",")+`}}`)
		}
	}
}

func TestARepeatAmongManyRowsIsKept(t *testing.T) {
	var rows []assets.Row
	for i := range 1000 {
		rows = append(rows, row(fmt.Sprint("R", i%999), field("N", assets.Int(i))))
	}
	c, file := cook(t, mk1Format, Options{}, table(rows...))
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct", "R0#2"), `{"N": 999}`)
}

func TestNumbersAreExact(t *testing.T) {
	nan, inf, zero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	for _, f := range []assets.Format{mk1Format, unversionedFormat} {
		wantJSON(t, rowJSON(t, f,
			field("F", assets.ArrayOf(assets.Float(nan), assets.Float(inf), assets.Float(-inf), assets.Float(zero), 0.4, 16777216, 1e-7, math.MaxFloat32)),
			field("D", assets.ArrayOf(assets.Double(nan), assets.Double(-inf), 0.1, 1e21, 123456789012345680000)),
			field("Z", assets.Double(zero)), field("I", assets.Int64(1<<53+1)), field("M", assets.Int64(math.MinInt64)), field("U", assets.UInt64(math.MaxUint64))),
			`{"F": ["NaN", "Infinity", "-Infinity", -0, 0.4, 16777216, 1e-07, 3.4028235e+38], "D": ["NaN", "-Infinity", 0.1, 1e+21, 123456789012345680000],
			"Z": -0, "I": 9007199254740993, "M": -9223372036854775808, "U": 18446744073709551615}`)
	}
}

func TestLayoutOfTheText(t *testing.T) {
	c, file := cook(t, mk1Format, Options{}, table(row("A", field("S", assets.Str("<é&\x1b\u009b\n🚀>")), field("E", assets.ArrayOf[assets.Int]()), field("L", assets.ArrayOf[assets.Int](1)))))
	const want = `{
  "RowStruct": {
    "A": {
      "S": "<é&\u001b\u009b\n🚀>",
      "E": [],
      "L": [
        1
      ]
    }
  }
}
`
	if got := string(decoded(t, c, file)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func mapOf[K, V assets.Value](keys []K, values ...V) assets.Map {
	return assets.Map{Keys: assets.ArrayOf(keys...), Values: assets.ArrayOf(values...)}
}

var mapsOfEveryKind = func() assets.Fields {
	rare := assets.Enum{Type: "ERarity", Member: "Rare", Number: 1}
	softStruct := func(path assets.SoftPath) assets.Native {
		return assets.Native{Type: "/Script/CoreUObject.SoftObjectPath", Parts: []assets.Value{path}}
	}
	point := assets.Native{Type: "/Script/CoreUObject.IntPoint", Parts: []assets.Value{assets.Int(3), assets.Int(-4)}}
	tag := structOf("/Script/GameplayTags.GameplayTag", field("TagName", assets.Name("A.B")))
	one := []assets.Name{"K"}
	return assets.Fields{
		field("ByVector", mapOf([]assets.Vector{{1, 2, 3}, {0, 0, 0.5}}, assets.Int(7), 8)),
		field("Sizes", mapOf(one, assets.Vector2D{1.5, 2})),
		field("Soft", mapOf(one, assets.SoftPath("/Game/A.A:Part"))),
		field("SoftStructs", mapOf(one, softStruct("/Game/B.B"))),
		field("ByGuid", mapOf([]assets.GUID{{0xDEADBEEF, 0x01234567, 0x89ABCDEF, 0x13579BDF}}, assets.Color(0xFF102030))),
		field("Points", mapOf([]assets.Int{-1}, point)),
		field("ByTag", mapOf([]assets.Struct{tag}, assets.Tags{"X.Y"})),
		field("ByEnum", mapOf([]assets.Enum{rare}, assets.ByteEnum(rare))),
		field("Bytes", mapOf([]assets.Byte{1, 2}, assets.Bool(true), false)),
		field("Repeats", mapOf([]assets.Str{"A", "A"}, assets.Object(""), "/Script/Engine.Actor")),
		field("Set", assets.Set(assets.ArrayOf(tag))),
		field("Empty", assets.Map{Keys: assets.ArrayOf[assets.Vector](), Values: assets.ArrayOf[assets.Int]()}),
	}
}()

// Before 5.4 a map's tag names neither the struct nor the enum of its items.
func TestMapsOfEveryKind(t *testing.T) {
	eachFormat(t, func(f assets.Format) bool { return f.Release > 414 }, func(t *testing.T, f assets.Format) {
		wantJSON(t, rowJSON(t, f, mapsOfEveryKind...), `{
			"ByVector": {"{\"X\":1,\"Y\":2,\"Z\":3}": 7, "{\"X\":0,\"Y\":0,\"Z\":0.5}": 8}, "Sizes": {"K": {"X": 1.5, "Y": 2}},
			"Soft": {"K": "/Game/A.A:Part"}, "SoftStructs": {"K": "/Game/B.B"}, "ByGuid": {"DEADBEEF0123456789ABCDEF13579BDF": "#102030ff"},
			"Points": {"-1": {"X": 3, "Y": -4}}, "ByTag": {"{\"TagName\":\"A.B\"}": ["X.Y"]}, "ByEnum": {"ERarity::Rare": "ERarity::Rare"},
			"Bytes": {"1": true, "2": false}, "Repeats": {"A": null, "A#2": "/Script/Engine.Actor"}, "Set": [{"TagName": "A.B"}], "Empty": {}}`)
	})
}

func TestMappingsSettleWhatAnOldTagLeavesOut(t *testing.T) {
	turn := assets.Native{Type: "/Script/CoreUObject.Rotator", Parts: []assets.Value{assets.Vector{10, 20, 30}}}
	p := table(row("A", field("M", mapOf([]assets.Int{1}, turn))))
	for _, f := range []assets.Format{{Release: 414}, mk1Format, {Release: 503}} {
		g := assets.NewGame(f, p)
		wantJSON(t, at(t, decoded(t, newConverter(t, g, Options{Mappings: &g.Mappings}), g.File(p.Name)), "RowStruct", "A"),
			`{"M": {"1": {"Pitch": 10, "Yaw": 20, "Roll": 30}}}`)
	}
	wantJSON(t, rowJSON(t, assets.Format{Release: 414}, field("M", mapOf([]assets.Byte{1}, assets.Byte(2)))),
		`{"M": {"$undecoded": "MapProperty", "hex": "00000000010000000102"}}`)
}

func TestAnUnknownTypeCostsOneCell(t *testing.T) {
	eachFormat(t, tagged, func(t *testing.T, f assets.Format) {
		wantJSON(t, rowJSON(t, f,
			field("Before", assets.Int(1)),
			field("Odd", assets.Raw{Type: "Novel", Data: []byte{0xAB, 0xCD, 0xEF}}),
			field("Own", structOf("Outer", field("Packed", assets.Raw{Struct: "Packed", Data: []byte{1, 2}}), field("Kept", assets.Bool(true)))),
			field("Short", assets.Raw{Type: "Int", Data: []byte{1, 2}}),
			field("Long", assets.Raw{Struct: "Color", Data: []byte{1, 2, 3, 4, 5}}),
			field("After", assets.Str("right"))),
			`{"Before": 1, "Odd": {"$undecoded": "NovelProperty", "hex": "abcdef"},
			"Own": {"Packed": {"$undecoded": "StructProperty", "$struct": "Packed", "hex": "0102"}, "Kept": true},
			"Short": {"$undecoded": "IntProperty", "hex": "0102"},
			"Long": {"$undecoded": "StructProperty", "$struct": "Color", "hex": "0102030405"}, "After": "right"}`)
	})
}

// The header of a shipped game does not say which of these layouts it has.
func TestLayoutsThatOnlyTrialTells(t *testing.T) {
	carried := assets.Instanced{Type: "Buff", Fields: assets.Fields{field("Power", assets.Int(3))}}
	eachFormat(t, anyFormat, func(t *testing.T, f assets.Format) {
		wantJSON(t, rowJSON(t, f,
			field("Texts", assets.ArrayOf(assets.Text{}, assets.Text{Namespace: "N", Key: "K", Source: "S"}, assets.Text{})),
			field("Paths", assets.ArrayOf[assets.SoftPath]("", "/Game/A.B")), field("Carriers", assets.ArrayOf(carried, assets.Instanced{}))),
			`{"Texts": [[], ["N", "K", "S"], []], "Paths": ["None", "/Game/A.B"], "Carriers": [{"$type": "/Script/Sample.Buff", "Power": 3}, null]}`)

		key := assets.Raw{Struct: "/Script/Engine.RichCurveKey", Data: append([]byte{2, 1, 0, 0, 0, 0x80, 0x3F}, make([]byte, 20)...)}
		c, file := cook(t, f, Options{}, assets.CurveTable("/Game/CT", []assets.Row{row("A", field("Keys", assets.ArrayOf(key)))}))
		wantJSON(t, decoded(t, c, file), `{"$mode": "RichCurves", "$curves": {"A": {"Keys": [`+richKey("Cubic", "User", 1, 0, 0, 0)+`]}}}`)
	})
}

func TestQuantizedVectorsInEitherForm(t *testing.T) {
	const name = "/Script/Engine.Vector_NetQuantize"
	list := structOf("/Script/CoreUObject.Vector", field("X", assets.Float(1)), field("Y", assets.Float(2)), field("Z", assets.Float(3)))
	types := assets.Asset("/Game/Types", "Types", assets.Fields{field("V", list)}, nil)
	for _, v := range []assets.Value{assets.Native{Type: name, Parts: []assets.Value{assets.Vector{1, 2, 3}}}, assets.Struct{Type: name, Fields: list.Fields}} {
		for _, f := range []assets.Format{mk1Format, {Release: 427, Unversioned: true}} {
			c, file := cook(t, f, Options{}, table(row("A", field("V", v))), types)
			wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"V": {"X": 1, "Y": 2, "Z": 3}}}}`)
		}
	}
}

func TestReferencesAcrossPackages(t *testing.T) {
	icon := assets.Asset("/Game/UI/Icon_2", "/Script/Engine.Texture2D", nil, []byte("pixels"))
	parent := assets.DataTable("/Game/Parent", "Row", nil)
	composite := assets.CompositeTable("/Game/DT", "Row", []string{"/Game/Parent.Parent"}, []assets.Row{
		row("A", field("Icon", assets.Object("/Game/UI/Icon_2.Icon_2")), field("Self", assets.Object("/Game/DT.DT")), field("Absent", assets.Object("/Game/DLC.Inner_7"))),
	})
	eachFormat(t, anyFormat, func(t *testing.T, f assets.Format) {
		c, file := cook(t, f, Options{}, composite, parent, icon)
		data := decoded(t, c, file)
		wantJSON(t, at(t, data, "ParentTables"), `["/Game/Parent.Parent"]`)
		wantJSON(t, at(t, data, "RowStruct", "A", "Icon"), `"/Game/UI/Icon_2.Icon_2"`)
		wantJSON(t, at(t, data, "RowStruct", "A", "Self"), `"/Game/DT.DT"`)
		if absent := at(t, data, "RowStruct", "A", "Absent"); f.Zen {
			wantParts(t, string(at(t, absent, "$unresolved")), `"0x`)
		} else {
			wantJSON(t, absent, `"/Game/DLC.Inner_7"`)
		}
	})
}

func subclass(class string, p assets.Package) assets.Package {
	e := &p.Exports[0]
	e.Class, e.Parent = class, "DataTable"
	e.Properties = append(assets.Fields{field("Order", assets.Int(4))}, append(e.Properties, field("ImportKeyField", assets.Str("Id")))...)
	return p
}

func TestSubclassesOfAnyName(t *testing.T) {
	p := subclass("Ledger", table(row("A", field("N", assets.Int(1)))))
	p.Exports[0].Parent = ""
	impostor := assets.Asset("/Game/Impostor", "Importer", assets.Fields{field("RowStruct", assets.Object("Row"))}, []byte("other data"))
	eachFormat(t, tagged, func(t *testing.T, f assets.Format) {
		g := assets.NewGame(f, p, impostor)
		c := newConverter(t, g, Options{})
		wantKind(t, c, g.File(p.Name), KindDataTable)
		wantKind(t, c, g.File(impostor.Name), KindOther)
		wantJSON(t, decoded(t, c, g.File(p.Name)), `{"Order": 4, "RowStruct": {"A": {"N": 1}}, "ImportKeyField": "Id"}`)
		wantJSON(t, at(t, decoded(t, c, g.File(impostor.Name)), "$exports", "Impostor", "$nativeBytes"), "10")
	})
	c, file := cook(t, unversionedFormat, Options{}, subclass("Ledger", table(row("A", field("N", assets.Int(1))))))
	wantKind(t, c, file, KindDataTable)
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct"), `{"A": {"N": 1}}`)
}

func wantKind(t *testing.T, c *Converter, f File, want Kind) {
	t.Helper()
	if got, err := c.Classify(f); got != want || err != nil {
		t.Errorf("%s is of kind %d (%v), want %d", f.Path, got, err, want)
	}
}

func TestBytesAfterTheRows(t *testing.T) {
	p := table(row("A", field("N", assets.Int(1))))
	p.Exports[0].Native = []byte{1, 2, 3}
	c, file := cook(t, mk1Format, Options{}, p)
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct"), `{"A": {"N": 1}}`)
	wantParts(t, string(at(t, decoded(t, c, file), "$warning")), "3 bytes follow the rows")

	empty := table()
	empty.Exports[0].Native = []byte{1, 2, 3}
	c, file = cook(t, mk1Format, Options{}, empty)
	wantParts(t, problemOf(t, c, file), "3 bytes are left over", "uefs verify")

	c, file = cook(t, mk1Format, Options{}, subclass("LootDataTable", p))
	wantJSON(t, decoded(t, c, file), `{"Order": 4, "RowStruct": {"A": {"N": 1}}, "ImportKeyField": "Id", "$nativeBytes": 3}`)
}

func TestObjectsThatRowsOwn(t *testing.T) {
	p := table(row("A", field("Effect", assets.Object("/Game/DT.Burn"))))
	p.Exports = append(p.Exports, assets.Export{Name: "Burn", Class: "Effect", Outer: "DT", Properties: assets.Fields{field("Damage", assets.Int(9))}})
	for _, f := range []assets.Format{mk1Format, unversionedFormat, {Release: 420}} {
		c, file := cook(t, f, Options{}, p)
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"Effect": "/Game/DT.DT:Burn"}}, "$exports": {
			"Burn": {"$class": "/Script/Sample.Effect", "$outer": "/Game/DT.DT", "$properties": {"Damage": 9}, "$nativeBytes": 0}}}`)
	}
}

func TestLegacyTableWithNoUexp(t *testing.T) {
	cooked := table(row("A", field("N", assets.Int(1)))).Write(assets.Format{Release: 416})
	c := newConverter(t, assets.NewGame(mk1Format), Options{})
	wantJSON(t, decoded(t, c, assets.NewFile("DT.uasset", append(cooked.Main, cooked.Exports...), nil)), `{"RowStruct": {"A": {"N": 1}}}`)
	alone := assets.NewFile("DT.uasset", cooked.Main, nil)
	wantKind(t, c, alone, KindDataTable)
	wantParts(t, problemOf(t, c, alone), ".uexp is missing")
}

func TestSetsAndMapsThatRemoveFromTheirDefaults(t *testing.T) {
	raw := func(container assets.Value, parts ...assets.Int) assets.Field {
		return field("C", assets.Retyped{As: container, Value: assets.Native{Parts: assets.ArrayOf(parts...).Items}})
	}
	set, pairs := assets.Set(assets.ArrayOf[assets.Int]()), mapOf[assets.Int, assets.Int](nil)
	wantJSON(t, rowJSON(t, mk1Format, raw(set, 1, 7, 1, 8)), `{"C": [{"$removed": [7]}, 8]}`)
	wantJSON(t, rowJSON(t, mk1Format, raw(pairs, 1, 7, 1, 8, 9)), `{"C": {"$removed": [7], "8": 9}}`)
	wantJSON(t, rowJSON(t, mk1Format, raw(pairs, -1, 1, 8, 9)), `{"C": {"8": 9}}`)
}

func TestDatesOutsideTheCalendar(t *testing.T) {
	date := func(ticks assets.Int64) assets.Native {
		return assets.Native{Type: "/Script/CoreUObject.DateTime", Parts: []assets.Value{ticks}}
	}
	wantJSON(t, rowJSON(t, mk1Format, field("D", assets.ArrayOf(date(0), date(1), date(-1), date(math.MaxInt64)))),
		`{"D": ["0001-01-01T00:00:00", "0001-01-01T00:00:00.0000001", {"$ticks": -1}, {"$ticks": 9223372036854775807}]}`)
}
