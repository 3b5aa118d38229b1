package convert

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// CUE4Parse gives the same values for these fixtures.
func TestNativeStructsOfTheEngine(t *testing.T) {
	eachCook(t, func(t *testing.T, _ string, json func(string) []byte) {
		tree := at(t, json("LS_Nested"), "$exports", "CompiledData", "$properties", "Hierarchy", "Tree", "Data")
		wantJSON(t, at(t, tree, "Data", "Items"), `[{"SequenceID": 2130874191, "Flags": 0}, {"SequenceID": 1334059976, "Flags": 0}]`)
		wantJSON(t, at(t, tree, "RootNode", "Range", "UpperBound"), `{"Type": "Open", "Value": {"Value": 0}}`)
		wantParts(t, string(json("MIDI_Fixture")), `"MicsPerQuarterNoteH": 7`, `"MicsPerQuarterNoteL": 41248`)
	})
}

func native(name string, parts ...assets.Value) assets.Native {
	return assets.Native{Type: name, Parts: parts}
}

func zeroBytes(count int) assets.Raw { return assets.Raw{Data: make([]byte, count)} }

func floats(numbers ...assets.Float) []assets.Value { return assets.ArrayOf(numbers...).Items }

var reward = structOf("/Script/Game.Reward", field("Coins", assets.Int(5)))

// rareNatives are in no fixture.
func rareNatives(release int) assets.Fields {
	const coinsOnly = 2 + 4 // an unversioned list of one integer
	pin := []assets.Value{assets.Int(1), assets.Name("In"), zeroBytes(5 * 4)}
	if release < 501 {
		pin = append(pin, assets.Name("Node"))
	} else {
		pin = append([]assets.Value{assets.Object("")}, pin...)
	}
	return assets.Fields{
		field("Key", native("NameCurveKey", assets.Float(0.5), assets.Name("Step"))),
		field("Pose", native("Transform3f", floats(0, 0, 0, 1, 1, 2, 3, 4, 5, 6)...)),
		field("Spline", native("Spline", zeroBytes(1))),
		field("Pin", native("ScalarMaterialInput", append(pin, assets.Int(1), assets.Float(0.25))...)),
		field("Named", native("MovieSceneEvalTemplatePtr", assets.Str(reward.Type), reward)),
		field("Several", native("InstancedStructContainer", zeroBytes(1), assets.Int(2), assets.Object(reward.Type), assets.Object(""),
			assets.Int(coinsOnly), reward, assets.Int(0))),
		field("Last", reward),
	}
}

func TestNativeStructsWithNoTagToSkipBy(t *testing.T) {
	const carried = `{"$type": "/Script/Game.Reward", "Coins": 5}`
	const masks = `"OutputIndex": 1, "InputName": "In", "Mask": 0, "MaskR": 0, "MaskG": 0, "MaskB": 0, "MaskA": 0`
	for format, pin := range map[assets.Format]string{
		{Release: 427, Unversioned: true}: masks + `, "ExpressionName": "Node"`,
		unversionedFormat:                 `"Expression": null, ` + masks,
	} {
		wantJSON(t, rowJSON(t, format, rareNatives(int(format.Release))...), `{"Key": {"Time": 0.5, "Value": "Step"},
			"Pose": {"Rotation": {"X": 0, "Y": 0, "Z": 0, "W": 1}, "Translation": {"X": 1, "Y": 2, "Z": 3}, "Scale3D": {"X": 4, "Y": 5, "Z": 6}},
			"Spline": null, "Pin": {`+pin+`, "UseConstant": true, "Constant": 0.25},
			"Named": `+carried+`, "Several": [`+carried+`, null], "Last": {"Coins": 5}}`)
	}
}

func bagOf(size int, content assets.Value) assets.Field {
	const int32Type = 3
	return field("Bag", native("InstancedPropertyBag", assets.Int(1), assets.Int(1),
		zeroBytes(4+16), assets.Name("Coins"), assets.Raw{Data: []byte{int32Type, 0}}, assets.Int(0), assets.Int(size), content))
}

func TestPropertyBags(t *testing.T) {
	const oneTaggedInteger = 8 + 12 + 4 + 1 + 4 + 8
	after := field("After", assets.Int(7))
	wantJSON(t, rowJSON(t, assets.Format{Release: 505}, bagOf(oneTaggedInteger, reward), after), `{"Bag": {"Coins": 5}, "After": 7}`)

	got := rowJSON(t, unversionedFormat, bagOf(6, reward), after)
	wantJSON(t, at(t, got, "After"), `7`)
	wantJSON(t, at(t, got, "Bag", "$struct"), `"InstancedPropertyBag"`)
	wantParts(t, string(at(t, got, "Bag", "hex")), `"0100000001000000`, `06000000000305000000"`)
}
