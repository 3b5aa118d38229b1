package convert

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// These follow the published description of Mortal Kombat 1's structs, not its files.

var mk1Fields = func() assets.Fields {
	const formula = "/Script/MK12.Formula"
	inner := structOf(formula, field("Scale", assets.Float(1.5)))
	head := func(name string, target assets.Object) assets.Struct { return structOf("", field(name, target)) }
	pointer := native("MKFormulaDataPtr", head("ScriptStruct", formula), assets.Object(formula), inner)
	null := native("MKFormulaDataPtr", head("ScriptStruct", ""), assets.Object(""))
	return assets.Fields{
		field("One", pointer), field("Many", assets.ArrayOf(null, pointer)), field("Mapped", mapOf([]assets.Name{"K"}, pointer)),
		field("Item", native("MK12GearItemConstPtr", structOf(""), assets.Object(formula), inner)),
		field("Loot", assets.ArrayOf(native("MKLootDropItemPicker", head("mLootStruct", formula), inner), native("MKLootDropItemPicker", head("mLootStruct", "")))),
		field("Needs", native("MKLootDropItemPrerequisitePicker", head("mPreReqStruct", formula), inner)),
		field("Parameter", native("FloatGameParameter", assets.Name("float"), assets.Float(2.5), assets.Raw{Data: make([]byte, 6)}, assets.Name("Speed"))),
		field("AnyName", assets.ArrayOf(native("Target", assets.Name("int32"), assets.Int(3), zeroBytes(6), assets.Name("Hits")))),
		field("Predicate", native("CompiledTimelinePredicate", assets.ArrayOf[assets.Byte](7), assets.Int(1), assets.Name("bool"), assets.Int(1))),
		field("State", native("TimelinePredicateState", assets.ArrayOf[assets.UInt64](9))),
		field("Track", native("CompressedFloatTrackData", assets.Byte(1), assets.Int(4), assets.ArrayOf[assets.Int](5), assets.Int(1), assets.ArrayOf[assets.Byte](6))),
		field("Plain", structOf("OtherGameParameter", field("N", assets.Int(1)))),
		field("Slots", native("MKInventoryItemSlots", assets.Int(-2))),
	}
}()

func TestMK1Carriers(t *testing.T) {
	const carried = `{"$type": "/Script/MK12.Formula", "Scale": 1.5}`
	wantJSON(t, rowJSON(t, mk1Format, mk1Fields...),
		`{"One": `+carried+`, "Many": [null, `+carried+`], "Mapped": {"K": `+carried+`}, "Item": `+carried+`, "Loot": [`+carried+`, null], "Needs": `+carried+`,
		"Parameter": {"Type": "float", "Value": 2.5, "Name": "Speed"}, "AnyName": [{"Type": "int32", "Value": 3, "Name": "Hits"}],
		"Predicate": {"Data": [7], "Parameters": [{"Type": "bool", "Value": true}]}, "State": {"Data": [9]},
		"Track": {"Format": 1, "Keys": [{"Value": 5}], "DataBuffer": [6]}, "Plain": {"N": 1},
		"Slots": {"$undecoded": "StructProperty", "$struct": "MKInventoryItemSlots", "hex": "feffffff"}}`)
}

func TestMK1DialogueTables(t *testing.T) {
	const class = "/Script/MK12.MKDialogueTable"
	line := row("A", field("N", assets.Int(1)))
	unnamed := table(line)
	unnamed.Exports[0].Class, unnamed.Exports[0].Properties = class, nil

	second := table()
	second.Exports[0].Class = class
	second.Exports[0].Tail = []assets.Value{assets.Int(1), assets.Name(line.Name), assets.Struct{Fields: line.Fields}}
	for _, p := range []assets.Package{unnamed, second} {
		c, file := cook(t, mk1Format, Options{}, p)
		wantKind(t, c, file, KindDataTable)
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"N": 1}}}`)
	}
}
