package convert

import (
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

func authored(name string, guidDigit string) string {
	return name + "_" + strings.Repeat(guidDigit, 32)
}

// blueprintGame has a table whose row struct holds a struct that holds an enum.
func blueprintGame() []assets.Package {
	rarity := assets.ByteEnum{Type: "/Game/E_Rarity.E_Rarity", Member: "NewEnumerator1", Number: 1}
	// It has the name of a struct of the engine's, and is not that one.
	inner := structOf("/Game/Color.Color", field(authored("rarity_2", "A"), rarity), field(authored("all_4", "B"), assets.ArrayOf(rarity)))
	fields := assets.Fields{
		field(authored("unit price_32", "C"), assets.Int(200)), field(authored("inner_3", "D"), inner),
		field(authored("twin_5", "E"), assets.Bool(true)), field(authored("twin_7", "F"), assets.Bool(false)),
	}
	return []assets.Package{
		assets.DataTable("/Game/DT", "/Game/S_Item.S_Item", []assets.Row{row("A", fields...)}),
		assets.BlueprintStruct("/Game/S_Item", fields), assets.BlueprintStruct("/Game/Color", inner.Fields),
		assets.BlueprintEnum("/Game/E_Rarity", "Common", "Rare"),
	}
}

func TestBlueprintTypesNeedNoMappings(t *testing.T) {
	const rare = `{"class": "E_Rarity", "value": "E_Rarity::NewEnumerator1", "display": "Rare"}`
	eachFormat(t, func(f assets.Format) bool { return f.Release > 414 }, func(t *testing.T, f assets.Format) {
		g := assets.NewGame(f, blueprintGame()...)
		wantJSON(t, at(t, decoded(t, newConverter(t, g, Options{}), g.File("/Game/DT")), "RowStruct", "A"),
			`{"unit price": 200, "inner": {"rarity": `+rare+`, "all": [`+rare+`]}, "`+authored("twin_5", "E")+`": true, "`+authored("twin_7", "F")+`": false}`)
	})
}

func TestAnAbsentBlueprintStruct(t *testing.T) {
	for _, f := range []assets.Format{unversionedFormat, {Release: 427, Unversioned: true}} {
		c, file := cook(t, f, Options{}, blueprintGame()[0])
		wantParts(t, problemOf(t, c, file), "/Game/S_Item is absent", "whole folder")
	}
}

// The table is ours, since no fixture has one of a Blueprint struct.
func TestBlueprintTypesOfTheEngine(t *testing.T) {
	const folder = "/Game/Fixtures/Blueprints/"
	fields := assets.Fields{
		field("MemberVar_0_3EB8260349BFB562B7E76EAF98324AA4", assets.Bool(true)), field("Count_2_E856539A494C2F8996E8BA8D7485D64B", assets.Int(5)),
		field("Label_4_2411429D414DC216B045299AAF2DEF6B", assets.Str("x")), field("Offset_6_EE13655F478516862862DFBAA00CF12B", assets.Vector{}),
	}
	choice := assets.Fields{field("Pick", assets.ByteEnum{Type: folder + "E_Fixture.E_Fixture", Member: "NewEnumerator2", Number: 2})}
	for _, cook := range cooks {
		g, f := open58(t, cook), assets.Format{Release: 508, Zen: true, Unversioned: cook == "unversioned"}
		add := func(p assets.Package) File {
			file := assets.NewFile(p.Name+".uasset", p.Write(f).Main, nil)
			g.Add(file)
			return file
		}
		add(assets.BlueprintStruct("/Game/S_Choice", choice))
		byStruct := add(assets.DataTable("/Game/A", folder+"S_Fixture.S_Fixture", []assets.Row{row("A", fields...)}))
		byEnum := add(assets.DataTable("/Game/B", "/Game/S_Choice.S_Choice", []assets.Row{row("A", choice...)}))
		for _, options := range []Options{{}, optionsFor(t, cook)} {
			c := newConverter(t, g, options)
			wantJSON(t, decoded(t, c, byStruct), `{"RowStruct": {"A": {"MemberVar": true, "Count": 5, "Label": "x", "Offset": {"X": 0, "Y": 0, "Z": 0}}}}`)
			wantJSON(t, decoded(t, c, byEnum), `{"RowStruct": {"A": {"Pick": {"class": "E_Fixture", "value": "E_Fixture::NewEnumerator2", "display": "Third"}}}}`)
		}
	}
}
